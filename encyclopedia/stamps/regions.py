"""Where two versions of a file differ.

`git diff` hashes every line of both versions. Comparing bytes costs a tenth of that on a long
ledger, needs no parsing of hunks, and no git setting or text encoding can change its answer.
"""

from typing import NamedTuple

_MOST_REGIONS = 64


class Region(NamedTuple):
    """Whole lines, as offsets, that stand in one version in place of the other's."""

    new_start: int
    new_end: int
    old_start: int
    old_end: int


def changed_regions(new: bytes, old: bytes) -> list[Region] | None:
    """Both end in a line feed. None if they differ in too many places to be worth listing."""
    regions: list[Region] = []
    i = j = 0
    while len(regions) <= _MOST_REGIONS:
        same = _common_length(new, i, old, j)
        same = max(new.rfind(b"\n", i, i + same) + 1 - i, 0)
        i, j = i + same, j + same
        if i == len(new) and j == len(old):
            return regions
        next_i, next_j = _next_shared_line(new, i, old, j)
        regions.append(Region(i, next_i, j, next_j))
        i, j = next_i, next_j
    return None


def _common_length(new: bytes, i: int, old: bytes, j: int) -> int:
    view, most = memoryview(new), min(len(new) - i, len(old) - j)
    length, step = 0, 1 << 16
    while step:
        end = length + step
        if end <= most and old.startswith(view[i + length : i + end], j + length):
            length = end
        else:
            step //= 2
    return length


def _next_shared_line(new: bytes, i: int, old: bytes, j: int) -> tuple[int, int]:
    window = 1 << 10
    while True:
        offsets: dict[bytes, int] = {}
        offset = j
        for line in old[j : j + window].split(b"\n")[:-1]:
            offsets.setdefault(line, offset)
            offset += len(line) + 1
        offset = i
        for line in new[i : i + window].split(b"\n")[:-1]:
            if line.strip() and line in offsets:
                return offset, offsets[line]
            offset += len(line) + 1
        if i + window >= len(new) and j + window >= len(old):
            return len(new), len(old)
        window *= 4
