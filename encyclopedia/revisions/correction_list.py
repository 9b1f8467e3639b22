"""Every correction that an entry shows or has shown, dated by the commit that made it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from encyclopedia.grading.compare import differing_records
from encyclopedia.grading.severity import brings_correction
from encyclopedia.model import Change, Content, Correction, FrozenPage, Link, Record
from encyclopedia.revisions.change_dates import ChangeDates
from encyclopedia.revisions.steps import Step
from encyclopedia.revisions.verdict_dates import Dated, VerdictDates

Past = tuple[Link, Sequence[Step]]  # an entry as it is named now, and its steps


def all_corrections(
    verdicts: VerdictDates,
    changes: ChangeDates,
    heads: Mapping[str, str],
    contents: Iterable[Content],
    frozen: Sequence[FrozenPage],
    pasts: Sequence[Past],
) -> tuple[Correction, ...]:
    """Return all corrections, newest first. `heads` maps each released id to its entry's last."""
    current = [(record, _link(content)) for content in contents for record in _verdicts_in(content)]
    # Records of one commit read the same version of their file.
    current.sort(key=lambda pair: pair[0].stamps[0].age)
    found = [_item(record, verdicts.of(record, is_current=True), link) for record, link in current]
    steps = [(link, step) for link, own in pasts for step in own]
    known = {_identity(one.record) for one in found} | _reworded(step for _, step in steps)
    found += _of_frozen(verdicts, frozen, heads, known)
    found += _of_steps(changes, steps)
    return _once_each(found)


def _verdicts_in(content: Content) -> Iterator[Record]:
    """Yield an entry's errata and refuted rows, also those under See also."""
    for record in content.records:
        if (record.kind == "erratum" or "corrects" in record.roles) and record.stamps:
            yield record


def _reworded(steps: Iterable[Step]) -> set[object]:
    """Return the errata that a later revision has in other words."""
    pairs = (pair for step in steps for pair in differing_records(step.old, step.new))
    return {_identity(old) for old, new in pairs if old and new and old.kind == "erratum"}


def _of_frozen(
    dates: VerdictDates, frozen: Sequence[FrozenPage], heads: Mapping[str, str], known: set[object]
) -> Iterator[Correction]:
    """Yield the errata and refutations that only a frozen page still shows."""

    def head(page: FrozenPage) -> str:
        return heads.get(page.content.curated.id, page.content.curated.id)

    listed = set()
    pages = [page for page in frozen if page.superseded or not page.current]
    pages.sort(key=lambda page: (head(page) == page.content.curated.id, page.date))
    for page in reversed(pages):
        for record in (*_verdicts_in(page.content), *page.refuted):
            place = _identity(record)
            if place not in known and (place, head(page)) not in listed:
                listed.add((place, head(page)))
                item = _item(record, dates.of(record, is_current=False), _link(page.content))
                yield replace(item, frozen_in=page.content.revision)


def _of_steps(dates: ChangeDates, steps: Iterable[tuple[Link, Step]]) -> Iterator[Correction]:
    changed = [(link, step, *one) for link, step in steps for one in _changed_records(step)]
    # Records of one commit read the same version of their file.
    changed.sort(key=lambda one: one[3].stamps[0].age)
    for link, step, old, new, change in changed:
        yield replace(_item(new, dates.of(link.id, step, old, new, change), link), change=change)


def _changed_records(step: Step) -> Iterator[tuple[Record, Record, Change]]:
    """Yield the records whose numbers or formulas changed, as they were and as they are."""
    changes = {(c.kind, c.record): c for c in step.changes if c.severity == "correction"}
    for old, new in differing_records(step.old, step.new) if changes else ():
        if not (old and new and new.stamps and (change := changes.get((new.kind, new.name)))):
            continue
        if new.kind == "test" or not brings_correction(old, new):
            yield old, new, change


def _once_each(found: Iterable[Correction]) -> tuple[Correction, ...]:
    items: dict[object, Correction] = {}
    entries: dict[object, dict[str, Link]] = {}
    for one in found:
        at = one.landed
        key = one.record.kind, one.first_name, at.repo, at.path, at.commit, at.time, at.lines
        first = items.setdefault(key, one)
        if first.frozen_in or not one.frozen_in:
            entries.setdefault(key, {}).setdefault(one.entries[0].id, one.entries[0])
    merged = [replace(one, entries=tuple(entries[key].values())) for key, one in items.items()]
    merged.sort(key=lambda one: (one.landed.age, one.first_name))
    return tuple(sorted(merged, key=lambda one: one.landed.age[:2], reverse=True))


def _item(record: Record, dated: Dated, entry: Link) -> Correction:
    return Correction(record, dated.stamp, dated.name, (entry,))


def _link(content: Content) -> Link:
    return Link(content.curated.id, content.curated.title)


def _identity(record: Record) -> object:
    """Return a key that stays the same when a row is reworded, or an erratum is moved."""
    words = (record.name, record.classes) if record.kind == "ledger" else record.text
    return record.kind, record.stamps[0].repo if record.stamps else "", words
