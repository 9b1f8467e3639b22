"""Where two versions of a file differ.

`git diff` hashes every line of both versions. Comparing bytes costs a tenth of that on a long
ledger, needs no parsing of hunks, and no git setting or text encoding can change its answer.
"""

from collections.abc import Iterator
from typing import NamedTuple

_MOST_REGIONS = 256  # then the rest is one
_AGREEMENT = 48  # bytes that end a region: a line such as \end{proof} agrees by chance


class Region(NamedTuple):
    """A run of lines that differs between two versions of a file, as offsets in each."""

    new_start: int
    new_end: int
    old_start: int
    old_end: int


def changed_regions(new: bytes, old: bytes) -> list[Region]:
    """Return where two texts that end in a line feed differ. A region may hold equal lines too."""
    regions: list[Region] = []
    i = j = 0
    while True:
        same = _common_length(new, i, old, j)
        same = max(new.rfind(b"\n", i, i + same) + 1 - i, 0)
        i, j = i + same, j + same
        if i == len(new) and j == len(old):
            return regions
        if len(regions) == _MOST_REGIONS:
            return [*regions, Region(i, len(new), j, len(old))]
        next_i, next_j = _next_agreement(new, i, old, j)
        regions.append(Region(i, next_i, j, next_j))
        i, j = next_i, next_j


def _common_length(new: bytes, i: int, old: bytes, j: int) -> int:
    view, most = memoryview(new), min(len(new) - i, len(old) - j)
    if len(new) - i == len(old) - j and old.endswith(view[i:]):
        return most
    length, step = 0, 1 << 16
    while step:
        end = length + step
        if end <= most and old.startswith(view[i + length : i + end], j + length):
            length = end
        else:
            step //= 2
    return length


def _next_agreement(new: bytes, i: int, old: bytes, j: int) -> tuple[int, int]:
    window = 1 << 9
    while True:
        offsets = dict(reversed(list(_openings(old, j, window))))
        for opening, offset in _openings(new, i, window):
            if opening in offsets:
                return offset, offsets[opening]
        if i + window >= len(new) and j + window >= len(old):
            return len(new), len(old)
        window *= 4


def _openings(data: bytes, offset: int, window: int) -> Iterator[tuple[bytes, int]]:
    """Yield each line in the window with its offset. A short line is extended by what follows."""
    for line in data[offset : offset + window].split(b"\n")[:-1]:
        yield line if len(line) >= _AGREEMENT else data[offset : offset + _AGREEMENT], offset
        offset += len(line) + 1
