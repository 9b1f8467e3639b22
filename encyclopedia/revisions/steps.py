"""An entry's past, as steps from each release to the next."""

from typing import NamedTuple

from encyclopedia.model import Change, Content, Link, Release
from encyclopedia.revisions.archive import Archive
from encyclopedia.revisions.lineage import Lineage


class Step(NamedTuple):
    old: Content
    new: Content
    changes: list[Change]
    date: str  # of the release of `new`; "" if there is none
    is_return: bool = False  # `new` was frozen for an earlier release, and has the stamps of then


def steps(archive: Archive, content: Content) -> list[Step]:
    """Return an entry's own steps, oldest first. The last may not be released yet."""
    own = next(iter(archive.lineages(content.curated.id, content.curated.aliases)), [])
    return steps_of(archive, own, content)


def steps_of(archive: Archive, lineage: Lineage, now: Content | None = None) -> list[Step]:
    if len({one.revision for _, one in lineage}.union([now.revision] if now else ())) < 2:
        return []
    states = [(archive.content(name, one.revision), name, one.date) for name, one in lineage]
    found, old, frozen = [], None, set()
    for new, name, date in [*states, *([(now, now.curated.id, "")] if now else ())]:
        if old and new and old.revision != new.revision:
            is_return = bool(date) and (name, new.revision) in frozen
            found.append(Step(old, new, archive.changes(old, new), date, is_return))
        frozen.add((name, new and new.revision))
        old = new or old
    return found


def releases_of(archive: Archive, lineage: Lineage, past: list[Step]) -> tuple[Release, ...]:
    """Return the releases of a lineage, each with the changes that led to it in `past`."""
    changes = {(step.old.revision, step.new.revision): step.changes for step in past if step.date}
    found: list[Release] = []
    for name, one in lineage:
        if file := archive.file(name, one.revision):
            since = changes.get((found[-1].revision, one.revision), []) if found else []
            entry = Link(name, file.content.curated.title)
            found.append(Release(entry, one.revision, one.date, tuple(since)))
    return tuple(found)
