"""Which copy of a text is which, where a file holds it more than once."""

from collections.abc import Sequence

from encyclopedia.history.file_version import Version

# How many lines before and after two copies must agree, from the surest pairing to the last resort.
_SURROUNDINGS = ((8, 8), (3, 3), (3, 0), (0, 3), (1, 1), (1, 0), (0, 1), (0, 0))


def paired(
    new: Version, new_places: Sequence[int], old: Version, old_places: Sequence[int], size: int
) -> dict[int, int]:
    """Map each new copy's offset to its old one. Copies in like surroundings pair up in order."""
    pairs: dict[int, int] = {}

    def around(version: Version, at: int, before: int, after: int) -> bytes:
        start, end = version.lines_before(at, before), version.lines_after(at + size, after)
        return version.data[start:end]

    for lines in _SURROUNDINGS:
        taken = set(pairs.values())
        free: dict[bytes, list[int]] = {}
        for at in reversed(old_places):
            if at not in taken:
                free.setdefault(around(old, at, *lines), []).append(at)
        for at in new_places if free else ():
            if at not in pairs and (alike := free.get(around(new, at, *lines))):
                pairs[at] = alike.pop()
    return pairs
