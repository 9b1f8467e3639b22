"""The lines of prose that print a superseded number, and not its digits by chance."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from encyclopedia.impact.numbers.numerals import Numeral, numerals, words_of
from encyclopedia.impact.numbers.setting import REACH, Setting, Vocabulary, agreement, setting_in
from encyclopedia.impact.numbers.superseded import Superseded
from encyclopedia.impact.numbers.withdrawn import is_disowned
from encyclopedia.text.sentences import SENTENCE_END

_ROW = re.compile(r"[ \t>]*\||[^&\n]*+(?<!\\)&(?!\w+;)")
_RULE = re.compile(r"rule|\\hline")
_BREAK = re.compile(
    rf"{SENTENCE_END}|\.\n"
    r"|\n[ \t>]*(?:\n|[-*+#]+ |\d+[.)] |\||\\(?:item|begin|end)\b)"
)
_FEW = 4  # changed values, among which a word of their column is enough
_MANY = 500


class Printing(NamedTuple):
    line: int
    printed: Numeral
    number: Superseded
    batch: int  # which of the given lists holds it


class SupersededIndex:
    """Superseded numbers, in one list for each change or erratum, found by their size."""

    def __init__(self, batches: Sequence[Sequence[Superseded]], vocabulary: Vocabulary) -> None:
        self._batches, self._vocabulary = batches, vocabulary
        numbers = ((one, batch) for batch, own in enumerate(batches) for one in own)
        self._numbers = sorted(numbers, key=lambda pair: abs(pair[0].old.value))
        self._sizes = [abs(one.old.value) for one, _ in self._numbers]

    def find(self, prose: str, is_named: Callable[[int, int], bool]) -> Iterator[Printing]:
        """Yield where the prose prints a superseded number.

        `is_named` says whether a line relies on the entry of a list.
        """
        lines, offset = prose.split("\n"), 0
        for index, line in enumerate(lines):
            printed = list(numerals(line))
            for one in printed:
                candidates = list(self._candidates(one, printed))
                if not candidates or is_disowned(one, line, lines[index - 1] if index else ""):
                    continue
                setting = _setting(prose, lines, index, offset, one)
                best = (
                    Printing(index + 1, one, number, batch)
                    for number, batch in candidates
                    if not _sentence_gives_new_value(one, setting, number)
                    and self._agrees(one, setting, number, batch, is_named(index + 1, batch))
                )
                yield from {found.batch: found for found in best}.values()
            offset += len(line) + 1

    def _candidates(
        self, printed: Numeral, line: list[Numeral]
    ) -> Iterator[tuple[Superseded, int]]:
        for low, high in {*printed.range_in(percent=False), *printed.range_in(percent=True)}:
            within = slice(bisect_left(self._sizes, low), bisect_right(self._sizes, high))
            for number, batch in self._numbers[within]:
                if _is_spelling(printed, number) and not _gives_new_value(printed, line, number):
                    yield number, batch

    def _agrees(
        self, printed: Numeral, setting: Setting, number: Superseded, batch: int, named: bool
    ) -> bool:
        """Return whether enough agrees. Fewer digits, or more changed values, need more."""
        apart = {abs(one.value) for one in (printed, number.old, number.new) if one}
        points = agreement(setting, number.setting, self._vocabulary, apart) + 2 * named
        if points < _needed(printed, number, self._vocabulary.is_large):
            return False
        others = self._batches[batch]
        if not number.in_data or len(others) <= _FEW:
            return True
        if len(others) > _MANY:
            # Nearly every short number is then the rounding of some value.
            digits = printed.digits if _is_exact(printed, number.old) else printed.digits - 1
            if digits < 3 or (digits < 5 and not number.row_name <= setting.near):
                return False
        return _singles_out(setting, number, others, apart)


def _needed(printed: Numeral, number: Superseded, is_large: bool) -> int:
    needed = {0: 5, 1: 4, 2: 2}.get(printed.digits, 1) + (printed.is_count and printed.digits < 4)
    if number.in_data:
        return needed + (printed.digits < 3 and not _is_exact(printed, number.old)) + is_large
    # A text is seldom quoted in another form than its own.
    is_respelled = abs(printed.value) != abs(number.old.value)
    return needed + is_large * ((printed.digits < 4) + 2 * is_respelled)


def _singles_out(
    setting: Setting, number: Superseded, others: Sequence[Superseded], apart: set[Decimal]
) -> bool:
    """Return whether what agrees belongs to few values, as a row's name does."""
    words = setting.near & number.setting.near
    beside = (setting.neighbours & number.setting.neighbours) - apart
    alike = sum(words <= one.setting.near and beside <= one.setting.neighbours for one in others)
    return alike <= max(_FEW, len(others) // 10)


def _is_exact(printed: Numeral, old: Numeral) -> bool:
    return abs(old.value) in (abs(printed.value).scaleb(by) for by in (0, 2, -2))


def _is_spelling(printed: Numeral, number: Superseded) -> bool:
    old = number.old
    if printed.value < 0 <= old.value or not printed.rounds(old):
        return False
    # In prose, 57% and 57 are two quantities. A table may leave the sign to its header.
    if not number.in_data and old.percent != printed.percent and old.is_count != printed.is_count:
        return printed.digits > 1 and abs(printed.value) != abs(old.value)
    return printed.digits > 1 or _is_exact(printed, old)


def _gives_new_value(printed: Numeral, line: list[Numeral], number: Superseded) -> bool:
    if not (new := number.new):
        return False
    if printed.rounds(new) and (printed.value < 0) == (new.value < 0) == (number.old.value < 0):
        return True
    # Data has more digits than any text would print.
    enough = min(new.digits, max(printed.digits, 3)) if number.in_data else new.digits
    others = (one for one in line if one is not printed)
    return any(n.value == new.value or (n.digits >= enough and n.rounds(new)) for n in others)


def _sentence_gives_new_value(printed: Numeral, setting: Setting, number: Superseded) -> bool:
    """Return whether the number's sentence gives the new value, perhaps on another line."""
    others = setting.neighbours - {abs(printed.value)}
    return number.new is not None and abs(number.new.value) in others


def _setting(prose: str, lines: list[str], index: int, offset: int, one: Numeral) -> Setting:
    """Return a number's setting: its sentence, or its row with the row's name and the header."""
    if _ROW.match(line := lines[index]):
        setting, top = setting_in(line, one.start, one.end), index
        while top and (_ROW.match(lines[top - 1]) or _RULE.search(lines[top - 1])):
            top -= 1
        header = next(text for text in lines[top : index + 1] if _ROW.match(text))
        if len(line) <= 2 * REACH:
            setting = setting.with_names(words_of(re.split(r"(?<=\S)\s*[|&]", line)[0]))
            setting = setting.with_topic(words_of(header))
        return setting
    start, end = offset + one.start, offset + one.end
    first = max(start - 2 * REACH, 0)
    first = max([first, *(found.end() for found in _BREAK.finditer(prose, first, end))])
    stop = _BREAK.search(prose, end, end + 2 * REACH)
    first = min(first, start)
    sentence = prose[first : stop.start() if stop else end + 2 * REACH]
    return setting_in(sentence, start - first, end - first)
