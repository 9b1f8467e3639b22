"""The differences between two states of an entry."""

from collections.abc import Callable, Iterator
from typing import Literal

from encyclopedia.identity import CURATED_FIELDS, curated_text, without_references
from encyclopedia.kinds import kind_of
from encyclopedia.model import Change, Content, Difference, Record

_Pair = tuple[Record | None, Record | None]


def compare(old: Content, new: Content) -> list[Change]:
    """Refutations first. Empty just when the revisions are equal."""
    if old.revision == new.revision:
        return []
    entry = new.curated.id
    changes = [_change(entry, *pair) for pair in _pairs(old, new)]
    if differences := tuple(_curated_differences(old, new)):
        changes.append(Change(entry, "curated", "curated text", "changed", differences))
    return sorted(changes, key=lambda change: not change.corrects)


def _curated_differences(old: Content, new: Content) -> Iterator[Difference]:
    for name in CURATED_FIELDS:
        before, after = curated_text(old.curated, name), curated_text(new.curated, name)
        if without_references(before, old.references) != without_references(after, new.references):
            if name == "figure":
                before, after = before and "a figure", after and "a new figure"
            yield Difference(name, before or None, after or None)


def _pairs(old: Content, new: Content) -> list[_Pair]:
    """Each record that differs, beside its former or later self if it has one."""
    before = [record for record in old.records if record.kind != "reference"]
    after = [record for record in new.records if record.kind != "reference"]
    references = [*old.references, *new.references]

    def is_same(a: Record, b: Record) -> bool:
        notes = without_references(a.note, references), without_references(b.note, references)
        return a.digest == b.digest and notes[0] == notes[1]

    _take_pairs(before, after, is_same)
    pairs: list[_Pair] = []
    for is_match in (_is_namesake_and_alike, lambda a, b: a.name == b.name, _is_alike):
        pairs += _take_pairs(before, after, is_match)
    return [*pairs, *((None, record) for record in after), *((record, None) for record in before)]


def _take_pairs(
    before: list[Record], after: list[Record], is_match: Callable[[Record, Record], bool]
) -> list[tuple[Record, Record]]:
    pairs = []
    for new in list(after):
        same_kind = (old for old in before if kind_of(old) is kind_of(new))
        if old := next((old for old in same_kind if is_match(old, new)), None):
            before.remove(old)
            after.remove(new)
            pairs.append((old, new))
    return pairs


def _is_namesake_and_alike(old: Record, new: Record) -> bool:
    """Tests of one transformation share a name, and differ in their claim."""
    claims = dict(old.fields).get("claim"), dict(new.fields).get("claim")
    return old.name == new.name and claims[0] == claims[1]


def _is_alike(old: Record, new: Record) -> bool:
    return kind_of(new).is_alike(old, new)


def _change(entry: str, old: Record | None, new: Record | None) -> Change:
    record = new or old
    assert record
    before, after = (kind_of(one).compared(one) if one else {} for one in (old, new))
    differences = [
        Difference(name, before.get(name), after.get(name))
        for name in before | after
        if before.get(name) != after.get(name)
    ]
    if old and new and not differences and old.text != new.text:
        differences = [Difference("text", old.text, new.text)]
    how: Literal["added", "changed", "removed"] = (
        "changed" if old and new else "added" if new else "removed"
    )
    stamp = max(new.stamps, key=lambda stamp: stamp.time, default=None) if new else None
    corrects = bool(new and new.corrects and not (old and old.corrects and old.kind == "ledger"))
    return Change(entry, record.kind, record.name, how, tuple(differences), stamp, corrects)
