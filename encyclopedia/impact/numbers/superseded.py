"""The numbers that a change takes out of an entry, or that an erratum withdraws."""

import re
from collections.abc import Iterator, Sequence, Set
from difflib import SequenceMatcher
from typing import NamedTuple

from encyclopedia.impact.numbers.numerals import Numeral, numerals, words_of
from encyclopedia.impact.numbers.setting import Setting, neighbours, setting_in
from encyclopedia.impact.numbers.withdrawn import Replacement, withdrawn
from encyclopedia.kinds import kind_of
from encyclopedia.model import Change, Content, Difference

_TOPIC_REACH = 300  # characters
_LONGEST_ALIGNED = 400  # numbers; aligning more would take too long


class Superseded(NamedTuple):
    old: Numeral
    new: Numeral | None
    setting: Setting
    in_data: bool = False  # where 85.8 may be a share or a percentage
    row_name: frozenset[str] = frozenset()  # its words


def by_erratum(text: str, *, outright: bool) -> list[Superseded]:
    return [_in_text(text, *pair) for pair in withdrawn(text, outright=outright)]


def by_changes(changes: Sequence[Change], now: Content) -> list[list[Superseded]]:
    """Return the numbers that each change to one entry supersedes."""
    lost_a_file = any((one.kind, one.change) == ("measurement", "removed") for one in changes)
    files = (record for record in now.records if lost_a_file and record.kind == "measurement")
    held = {part for record in files for part in kind_of(record).compared(record).items()}
    return [_by_change(change, now, held) for change in changes]


def _by_change(change: Change, now: Content, held: Set[tuple[str, str]]) -> list[Superseded]:
    """Return the numbers that a change supersedes. Editing an erratum supersedes none."""
    if change.severity == "editorial" or change.kind in ("curated", "entry", "erratum", "lean"):
        return []
    topic = words_of(now.curated.title)
    if change.kind == "measurement":
        found = list(_in_data(change, now, held))
    else:
        found = [one for part in change.differences for one in _in_field(part, change)]
        records = (record for record in now.records if record.name == change.record)
        kept = {one.value for record in records for one in numerals(record.text)}
        found = [one for one in found if one.old.value not in kept]
    return [one._replace(setting=one.setting.with_topic(topic)) for one in found]


def _in_text(text: str, old: Numeral, new: Numeral | None) -> Superseded:
    around = text[max(old.start - _TOPIC_REACH, 0) : old.end + _TOPIC_REACH]
    return Superseded(old, new, setting_in(text, old.start, old.end).with_topic(words_of(around)))


def _in_field(part: Difference, change: Change) -> Iterator[Superseded]:
    # A cell that holds only a number is known by its header and its row.
    names = words_of(f"{part.field} {change.record}") if len(part.old or "") < 40 else []
    for pair in _taken_out(part.old or "", part.new or ""):
        one = _in_text(part.old or "", *pair)
        yield one._replace(setting=one.setting.with_names(names))


def _taken_out(old: str, new: str) -> Iterator[Replacement]:
    before, after = list(numerals(old)), list(numerals(new))
    values = [one.value for one in before], [one.value for one in after]
    successors: dict[int, Numeral] = {}
    if len(before) + len(after) <= _LONGEST_ALIGNED:
        for how, a, b, c, d in SequenceMatcher(None, *values, autojunk=False).get_opcodes():
            if how == "replace" and b - a == d - c:
                successors.update(zip(range(a, b), after[c:d], strict=True))
    kept = set(values[1])
    return ((one, successors.get(at)) for at, one in enumerate(before) if one.value not in kept)


def _in_data(change: Change, now: Content, held: Set[tuple[str, str]]) -> Iterator[Superseded]:
    own = _about(change.record, now)
    changed = [(one, old) for one in change.differences if (old := _alone(one.old))]
    changed = [(one, old) for one, old in changed if one.field != "printed as"]
    if change.change == "removed":  # the file may go on under another name
        changed = [(one, old) for one, old in changed if (one.field, one.old) not in held]
    rows: dict[tuple[str, ...], list[Numeral]] = {}
    for part, old in changed:
        rows.setdefault(part.row, []).append(old)
    for part, old in changed:
        names = words_of(" ".join([*part.row, part.column or part.field]).replace("_", " "))
        beside = neighbours(rows[part.row] if len(rows[part.row]) < 20 else ())
        setting = own._replace(neighbours=beside).with_names(names)
        row_name = frozenset(words_of(" ".join(part.row[:1])))
        yield Superseded(old, _alone(part.new), setting, True, row_name)


def _about(name: str, now: Content) -> Setting:
    """Return the author's words around a printed value, or those of a data file's note."""
    records = [record for record in now.records if record.name == name]
    if name not in now.values:
        return Setting().with_topic(words_of(" ".join(record.note for record in records)))
    paths = [cell for record in records for _, cell in record.fields]
    setting = Setting().with_names(words_of(" ".join([name, *paths])))
    mark = re.compile(rf"\{{\{{\s*{re.escape(name)}\s*\}}\}}")
    curated = now.curated
    for text in (curated.definition, *curated.conditions, curated.standing, curated.example):
        for found in mark.finditer(text):
            around = setting_in(text, *found.span())
            setting = setting.with_names(around.close).with_topic(around.near)
    return setting


def _alone(value: str | None) -> Numeral | None:
    """Return the number that a value of data is, or None if it is anything else."""
    text = (value or "").strip('"')
    first = next(numerals(text), None) if len(text) < 40 else None
    return first if first and first.start <= 1 and first.end == len(text) else None
