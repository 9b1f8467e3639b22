"""A record before it has its stamps, and what a selector needs to find one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from encyclopedia.errors import ReadError
from encyclopedia.model import Record, Span
from encyclopedia.sources.snapshot import File
from encyclopedia.stamps.trail import Block
from encyclopedia.stamps.walk import Excerpt


class Found(NamedTuple):
    record: Record
    file: File | None  # None for a reference that leads nowhere
    blocks: tuple[Block, ...] = ()  # what to stamp
    spans: tuple[Span, ...] = ()  # where they stand now
    also: tuple[Excerpt, ...] = ()  # further text that it draws on, stamped after its own

    @property
    def excerpts(self) -> list[Excerpt]:
        own = [Excerpt(self.file, block) for block in self.blocks] if self.file else []
        return [*own, *self.also]


def row_blocks(text: str, spans: Sequence[Span]) -> tuple[Block, ...]:
    """A row's text, as one block for each run of lines."""
    if len(spans) == 1:
        return (Block("row", text),)
    lines = iter(text.split("\n"))
    return tuple(Block("row", "\n".join(islice(lines, last - first + 1))) for first, last in spans)


class FileError(ReadError):
    """A fault inside a file, as opposed to one in the catalogue's selector."""

    def __init__(self, file: File, error: ReadError) -> None:
        super().__init__(error.cause, error.fix, error.line)
        self.file = file


class Selector(NamedTuple):
    """One item of an entry that names records."""

    key: tuple[str | int, ...]  # its place in the entry
    find: Callable[[], list[Found]]


Selectors = Iterable[Selector]
