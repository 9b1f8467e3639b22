"""What stands around a number, and how far two such settings agree."""

import re
from collections.abc import Iterable, Set
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from encyclopedia.impact.numbers.numerals import Numeral, numerals, words_of

REACH = 120  # characters on either side
_CLOSE = 3  # words on either side
_SMALL = 50_000  # characters of prose; in less, digits seldom agree by chance
_COMMON = 4_000  # characters for each use


class Setting(NamedTuple):
    close: frozenset[str] = frozenset()
    near: frozenset[str] = frozenset()  # these include the close ones
    neighbours: frozenset[Decimal] = frozenset()

    def with_names(self, words: Iterable[str]) -> "Setting":
        """Return the setting with the words of a row's or a column's name as close words."""
        names = frozenset(words)
        return Setting(self.close | names, self.near | names, self.neighbours)

    def with_topic(self, words: Iterable[str]) -> "Setting":
        return self._replace(near=self.near.union(words))


def setting_in(text: str, start: int, end: int) -> Setting:
    """Return the words and numbers around the number that stands between two offsets."""
    before, after = text[max(start - REACH, 0) : start], text[end : end + REACH]
    if start > REACH:
        before = before.partition(" ")[2]
    if end + REACH < len(text):
        after = after.rpartition(" ")[0]
    left, right = words_of(before), words_of(after)
    others = neighbours([*numerals(before), *numerals(after)])
    return Setting(frozenset(left[-_CLOSE:] + right[:_CLOSE]), frozenset(left + right), others)


def neighbours(numbers: Iterable[Numeral]) -> frozenset[Decimal]:
    """Return the sizes of the numbers that have enough digits to be evidence."""
    return frozenset(abs(one.value) for one in numbers if one.digits >= 2)


class Vocabulary:
    """Knows which words are so common in the prose that they agree by chance."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._text = "\n".join(texts).casefold()
        self.is_large = len(self._text) > _SMALL
        self.is_common = cache(self._is_common)

    def _is_common(self, word: str) -> bool:
        if not self.is_large:
            return False
        start = re.compile(rf"{re.escape(word)}(?<![^\W_]{re.escape(word)})")
        return len(start.findall(self._text)) > len(self._text) // _COMMON


def agreement(one: Setting, other: Setting, vocabulary: Vocabulary, apart: Set[Decimal]) -> int:
    """Return the points for what two settings share.

    A close word or a neighbouring number earns two, any other word one, and a common one a
    point less.
    """
    close = one.close & other.close
    points = dict.fromkeys(map(str, (one.neighbours & other.neighbours).difference(apart)), 2)
    points |= {word: 1 + (word in close) for word in one.near & other.near}
    return sum(own - vocabulary.is_common(word) for word, own in points.items())
