"""A block of text, as a stamp follows it through the versions of its file."""

from typing import NamedTuple

from encyclopedia.model import Span
from encyclopedia.sources.snapshot import File


class Block(NamedTuple):
    shape: str  # "file", "lines", or one that `Document.spans` takes
    text: str  # "" for a whole file
    near: int = 0  # its first line, if that is known


class Excerpt(NamedTuple):
    file: File
    block: Block


WHOLE_FILE = Block("file", "")


def bytes_of(block: Block) -> bytes:
    return block.text.encode() + b"\n"


def lines_of(block: Block, first: int) -> Span:
    return first, first + block.text.count("\n")
