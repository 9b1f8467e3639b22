"""Sorts the releases under an entry's ids into histories: one across renames, two for a merger."""

from collections.abc import Callable, Mapping, Sequence
from heapq import merge

from encyclopedia.revisions.lockfile import LockedEntry, Released

Lineage = list[tuple[str, Released]]
"""Releases, oldest first, each with the id that it was released under."""


def lineages(
    entry_id: str,
    entries: Mapping[str, LockedEntry],
    aliases_then: Callable[[str, str], Sequence[str]],
) -> list[Lineage]:
    """Return the lineages of an entry, its own first.

    An id continues another if its first release had that one as an alias.
    """

    def age(step: tuple[str, Released]) -> tuple[str, int, int, bool]:
        name, one = step
        renames = len(entries.keys() & aliases_then(name, one.revision))
        return one.date, one.place, renames, not entries[name].removed

    found: list[Lineage] = []
    for name in sorted(entries, key=lambda name: (age((name, entries[name].revisions[0])), name)):
        own = [(name, one) for one in entries[name].revisions]
        first = own[0][1].revision
        former = set(aliases_then(name, first))
        earlier = [one for one in found if not former.isdisjoint(dict(one))]
        if earlier:
            best = max(earlier, key=lambda one: (one[-1][1].revision == first, age(one[-1])))
            best[:] = merge(best, own, key=age)
        else:
            found.append(own)
    return sorted(found, key=lambda one: (entry_id in dict(one), age(one[-1])), reverse=True)
