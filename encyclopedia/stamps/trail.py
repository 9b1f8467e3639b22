"""One file followed back in time, with the blocks that it has held in every version so far."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from encyclopedia.formats import format_of
from encyclopedia.formats.document import Document
from encyclopedia.model import Span
from encyclopedia.stamps import shapes
from encyclopedia.stamps.regions import Region, changed_regions
from encyclopedia.support.text import plain_utf8, split_lines

# Past this many, one reading of the whole file is quicker than a search for each block.
_MOST_SEARCHES = 48
_NEXT_TWO_LINES = re.compile(rb"(?:.*\n){0,2}")


class Block(NamedTuple):
    shape: str  # "file", "lines", or one that `Document.spans` takes
    text: str  # "" for a whole file
    near: int = 0  # for "lines" only: where they were asked for


class Version:
    def __init__(self, data: bytes, path: str) -> None:
        """`path` is the file's name today, so that all its versions are read in one format."""
        self._format = format_of(path)
        data = plain_utf8(data)
        self.data = data if data.endswith(b"\n") or not data else data + b"\n"
        self._spans: dict[str, dict[str, Span]] = {}

    @cached_property
    def _document(self) -> Document:
        return self._format.scan(split_lines(self.data.decode(errors="replace")))

    def span(self, block: Block) -> Span | None:
        """Where it holds the block, by reading the whole file."""
        if block.shape == "lines":
            return shapes.nearest_run(self._document.lines, block.text, block.near)
        if block.shape not in self._spans:
            self._spans[block.shape] = shapes.first_spans(block.shape, self._document)
        return self._spans[block.shape].get(block.text)

    def known_span(self, block: Block) -> Span | None:
        """The same, for a block that it is known to hold."""
        if block.shape != "lines" and block.shape not in self._spans:
            offsets = self.offsets(block)
            if len(offsets) == 1:
                first = self.data.count(b"\n", 0, offsets[0]) + 1
                return first, first + block.text.count("\n")
        return self.span(block)

    def offsets(self, block: Block) -> list[int]:
        """Up to two places where its text stands as whole lines, as a block or not."""
        needle = block.text.encode() + b"\n"
        found = [0] if self.data.startswith(needle) else []
        at = -1
        while len(found) < 2 and (at := self.data.find(b"\n" + needle, at + 1)) >= 0:
            found.append(at + 1)
        return found

    def line_after(self, offset: int) -> str:
        """The first line from `offset` on that is not blank, or ""."""
        while offset < len(self.data):
            end = self.data.index(b"\n", offset)
            if (line := self.data[offset:end].decode(errors="replace")).strip():
                return line
            offset = end + 1
        return ""

    def line_before(self, offset: int) -> str:
        while offset > 0:
            start = self.data.rfind(b"\n", 0, offset - 1) + 1
            if (line := self.data[start : offset - 1].decode(errors="replace")).strip():
                return line
            offset = start
        return ""


class Trail:
    def __init__(self, blocks: Iterable[Block], version: Version) -> None:
        self.blocks, self.version = set(blocks), version
        self._delicate = {b for b in self.blocks if not shapes.is_self_contained(b.shape, b.text)}

    def step_back(self, older: Version | None) -> dict[Block, Span | None]:
        """Move to the version before. Gives the blocks that it lacks, for the caller to drop."""
        if older is None:
            lost = list(self.blocks)
        else:
            doubted = self._in_doubt(older)
            few = len(doubted) < _MOST_SEARCHES
            lost = [b for b in doubted if (few and not older.offsets(b)) or not older.span(b)]
        find = self.version.known_span if len(lost) < _MOST_SEARCHES else self.version.span
        self.version = older or self.version
        return {block: find(block) for block in lost}

    def drop(self, block: Block) -> None:
        self.blocks.discard(block)
        self._delicate.discard(block)

    def _in_doubt(self, older: Version) -> set[Block]:
        """The blocks that the change between the versions may have touched."""
        regions = changed_regions(self.version.data, older.data)
        if regions is None or any(self._restructures(older, region) for region in regions):
            return self.blocks
        touched = {block for region in regions for block in self._touched(older, region)}
        return (touched & self.blocks) | self._delicate

    def _restructures(self, older: Version, region: Region) -> bool:
        new, old = self.version.data, older.data
        # A rule just below a change may turn the changed lines into a heading or a header.
        below = _NEXT_TWO_LINES.match(new, region.new_end)
        end = below.end() if below else region.new_end
        search = shapes.RESTRUCTURES.search
        return bool(
            search(new, region.new_start, end) or search(old, region.old_start, region.old_end)
        )

    def _touched(self, older: Version, region: Region) -> Iterator[Block]:
        added = self.version.data[region.new_start : region.new_end].decode(errors="replace")
        for line in added.split("\n"):
            yield from self._by_line.get(line, ())
        before = self.version.line_before(region.new_start)
        for block in self._by_line.get(before, ()):
            if block.shape == "section" and not self._ends_alike(older, block, region):
                yield block

    def _ends_alike(self, older: Version, block: Block, region: Region) -> bool:
        """Whether a section stands wholly before the change, and ends there in both versions."""
        offsets = self.version.offsets(block) if block in self.blocks else []
        if len(offsets) != 1:
            return False
        end = offsets[0] + len(block.text.encode()) + 1
        between = self.version.data[end : region.new_start]
        if end > region.new_start or between.strip():
            return False
        return shapes.ends_section(block.text, older.line_after(region.old_start))

    @cached_property
    def _by_line(self) -> dict[str, list[Block]]:
        index: dict[str, list[Block]] = {}
        for block in self.blocks - self._delicate:
            for line in set(block.text.split("\n")):
                if line.strip():
                    index.setdefault(line, []).append(block)
        return index
