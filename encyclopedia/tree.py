"""What every text is read into, and every output is written from."""

from __future__ import annotations

from typing import Literal, get_args

from msgspec import Struct

Block = Literal[
    "paragraph",
    "line",  # a paragraph of a tight list
    "heading",  # `number` is its level
    "quote",
    "bullets",  # `text` is the marker
    "numbers",  # `number` is the first, `text` follows each, `title` is "a", "i" or ""
    "item",
    "listing",  # `text` in the language `title`
    "rule",
    "table",  # its first row is the header
    "row",
    "cell",  # `text` is its alignment
    "formula",  # `text` is TeX
]
Inline = Literal[
    "strong",
    "em",
    "s",
    "code",
    "math",
    "display",  # a formula where no block can stand
    "break",
    "footnote",  # its mark
    "link",  # to `text`
    "image",
    "entry",  # a link to the id `text`. Until it is resolved, `title` is the mark as written
    "value",  # likewise, by its name
    "hint",  # words with a `title`
    "reference",  # a path, then its commit
]
Kind = Block | Inline
BLOCKS = frozenset(get_args(Block))


class Node(Struct):
    kind: Kind
    children: list[Node | str] = []
    text: str = ""
    title: str = ""
    number: int = 0


Nodes = list[Node | str]

DEEPEST = 60
"""Readers refuse to nest further, so that writers may recurse."""


def append(nodes: Nodes, piece: Node | str) -> None:
    """Add a piece, keeping adjacent text in one string."""
    if isinstance(piece, str) and nodes and isinstance(nodes[-1], str):
        nodes[-1] += piece
    elif piece != "":
        nodes.append(piece)


def words(nodes: Nodes) -> str:
    return "".join(n if isinstance(n, str) else words(n.children) or n.text for n in nodes)


def paragraphs(inline: Nodes, kind: Kind = "paragraph") -> Nodes:
    """A paragraph, cut where a displayed formula stands in it."""
    blocks: Nodes = []
    start = 0
    for index, piece in enumerate(inline):
        if not isinstance(piece, str) and piece.kind == "display":
            blocks += [*_paragraph(inline[start:index], kind), Node("formula", text=piece.text)]
            start = index + 1
    return blocks + _paragraph(inline[start:], kind)


def _paragraph(inline: Nodes, kind: Kind) -> Nodes:
    return [Node(kind, inline)] if (inline := stripped(inline)) else []


def stripped(inline: Nodes) -> Nodes:
    """Without space or line breaks at either end."""
    inline = inline[:]
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while inline:
            piece = inline[end]
            if isinstance(piece, str) and (piece := strip(piece)):
                inline[end] = piece
                break
            if not isinstance(piece, str) and piece.kind != "break":
                break
            del inline[end]
    return inline


class Outline:
    """Gives the headings of an excerpt levels that start at `top` and skip none."""

    def __init__(self, top: int) -> None:
        self._top = top
        self._above: list[int] = []

    def level(self, written: int) -> int:
        self._above = [level for level in self._above if level < written] + [written]
        return min(self._top + len(self._above) - 1, 6)
