"""Blocks as stamps follow them, and what their own text says of where they end."""

import re
from typing import NamedTuple

from encyclopedia.formats.markdown.pipe_tables import is_whole_row
from encyclopedia.model import Span

_OPENS = re.compile(r"(?!\s*\.\. ).*?(?:\\begin\s*\{|\\\[|\$\$|```|~~~|:::)")
_CLOSES = re.compile(r"\\end\s*\{|\\\]|\$\$|```|~~~|:::")
_FENCE_LINE = re.compile(rb"^[ \t>]*+(?:[-*+] ++)?(?:`{3,}+[^`\n]*+$|~~~)", re.MULTILINE)


class Block(NamedTuple):
    shape: str  # "file", "lines", or one that `Document.spans` takes
    text: str  # "" for a whole file
    near: int = 0  # its first line, if that is known


WHOLE_FILE = Block("file", "")


def bytes_of(block: Block) -> bytes:
    return block.text.encode() + b"\n"


def lines_of(block: Block, first: int) -> Span:
    return first, first + block.text.count("\n")


def is_only_text(block: Block) -> bool:
    """Whether it is held wherever its text stands: it has a name, and opens and closes itself."""
    if block.shape in ("label", "tag"):
        return bool(_OPENS.match(block.text) and _CLOSES.search(block.text.rpartition("\n")[2]))
    return block.shape == "lines"


def is_pipe_row(block: Block) -> bool:
    """Whether it is one whole row, whatever stands around it."""
    return block.shape == "row" and "\n" not in block.text and is_whole_row(block.text)


def has_fence_or_comment(text: bytes) -> bool:
    return any(mark in text for mark in (b"```", b"~~~", b"<!--", b"-->"))


def leaves_one_open(data: bytes) -> bool:
    """Whether a fence or a comment lacks its end, so that it hides what it was not meant to."""
    return len(_FENCE_LINE.findall(data)) % 2 == 1 or data.count(b"<!--") > data.count(b"-->")
