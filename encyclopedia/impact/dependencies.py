"""What rests on what, and so which entries a correction reaches."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from encyclopedia.impact.usage import Usage
from encyclopedia.revisions.archive import Archive
from encyclopedia.revisions.lockfile import Lock, LockedEntry
from encyclopedia.revisions.steps import Step, steps

Graph = Mapping[str, Sequence[str]]


class Affected(NamedTuple):
    entry: str
    through: tuple[str, ...]  # each rests on the next, and the last was corrected


def bases(usage: Usage) -> dict[str, list[str]]:
    """Return what each entry rests on: its `depends`, and what its statements and proofs cite."""
    catalog, found = usage.files.catalog, {}
    for entry, (_, locations) in usage.entries.items():
        depends = catalog.listings[entry].entry.depends
        own = [catalog.links[name].id for name in depends if name in catalog.links]
        for at in locations if usage.references.holders else ():
            for referral in usage.references.from_statement(at) if at.kind == "equation" else ():
                own += referral.entries if entry not in referral.entries else ()
        if others := [name for name in dict.fromkeys(own) if name != entry]:
            found[entry] = others
    return found


def dependants(graph: Graph) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for entry, own in graph.items():
        for base in own:
            found.setdefault(base, []).append(entry)
    return found


def reached(
    graph: Graph, corrected: Sequence[str], is_settled: Callable[[str, str], bool]
) -> list[Affected]:
    """Return each pair of an entry and a corrected entry under it, shortest chains first."""
    above = dependants(graph)
    found = (one for base in corrected for one in _chains(above, base))
    unsettled = (one for one in found if not is_settled(one.entry, one.through[-1]))
    return sorted(unsettled, key=lambda one: (len(one.through), one))


def _chains(above: Graph, base: str) -> Iterator[Affected]:
    chains: dict[str, tuple[str, ...]] = {base: ()}
    queue = [base]
    for below in queue:
        for entry in above.get(below, ()):
            if entry not in chains:
                chains[entry] = (below, *chains[below])
                queue.append(entry)
                yield Affected(entry, chains[entry])


def nearest_of_each(affected: Sequence[Affected]) -> list[Affected]:
    first: dict[str, Affected] = {}
    for one in affected:
        first.setdefault(one.entry, one)
    return list(first.values())


def unacknowledged(
    usage: Usage, graph: Graph, archive: Archive, steps_of: Callable[[str], Sequence[Step]]
) -> list[Affected]:
    """Return the released entries that rest on a correction which `ack` has not seen for them."""
    since = _corrected_bases(graph, steps_of)

    def is_settled(entry: str, base: str) -> bool:
        curated = usage.entries[entry].content.curated
        if not archive.last_release(entry, curated.aliases):
            return True
        corrected = usage.entries[base].content.curated
        names = corrected.id, *corrected.aliases
        seen = (one.rests_on.get(name) for one in archive.locked(curated) for name in names)
        return not since[base].isdisjoint(seen)

    return reached(graph, list(since), is_settled)


def settle(lock: Lock, usage: Usage, affected: Iterable[Affected]) -> None:
    """Record that these entries stand with their bases as they are now."""
    for entry, (*_, base) in affected:
        locked = lock.entries.get(entry, LockedEntry())
        seen = {base: usage.entries[base].content.revision}
        lock.entries[entry] = replace(locked, rests_on=locked.rests_on | seen)


def settle_new_entries(lock: Lock, usage: Usage, archive: Archive) -> None:
    """Record that an entry's first release takes in the corrections under it so far."""

    def is_released(entry: str, _base: str) -> bool:
        return bool(archive.last_release(entry, usage.entries[entry].content.curated.aliases))

    graph = bases(usage)
    corrected = _corrected_bases(graph, lambda name: steps(archive, usage.entries[name].content))
    settle(lock, usage, reached(graph, list(corrected), is_released))


def _corrected_bases(
    graph: Graph, steps_of: Callable[[str], Sequence[Step]]
) -> dict[str, set[str]]:
    found = ((base, revisions_since_correction(steps_of(base))) for base in dependants(graph))
    return {base: later for base, later in found if later}


def revisions_since_correction(steps: Sequence[Step]) -> set[str]:
    """Return an entry's revisions from its last correction on, or none if it has had none."""
    later: set[str] = set()
    for step in reversed(steps):
        later.add(step.new.revision)
        if any(change.severity == "correction" for change in step.changes):
            return later
    return set()
