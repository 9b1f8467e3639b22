"""The paragraphs and list items of a Markdown file."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from encyclopedia.formats.displays import displays
from encyclopedia.formats.lines import paragraphs, trimmed
from encyclopedia.model import Span

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


_LEAVES = {"paragraph_open", "heading_open", "table_open"}


def passages(lines: Sequence[str], visible: Sequence[str]) -> list[Span]:
    """Return every list item, outer before inner, and each paragraph or table outside a list."""
    source = [
        # The parser needs the fences, but must not see comments.
        shown or ("" if comment else line)
        for line, shown, comment in zip(lines, visible, _in_comment(lines, visible), strict=True)
    ]
    # In a formula, a line that starts with + or holds only = starts no list and no heading.
    for _, (first, last) in displays("\n".join(visible)):
        indent = len(source[first - 1]) - len(source[first - 1].lstrip())
        source[first:last] = [" " * indent + "formula"] * (last - first)
    spans: list[Span] = []
    depth = 0
    for token in block_parser().parse("\n".join(source).replace("\r", " ")):
        is_item = token.type == "list_item_open"
        if token.type == "list_item_close":
            depth -= 1
        elif token.type == "code_block" and token.map and not depth:
            # Plain text often indents its paragraphs.
            start, end = token.map
            spans += [(start + a, start + b) for a, b in paragraphs(lines[start:end])]
        elif token.map and (is_item or (token.type in _LEAVES and not depth)):
            depth += is_item
            spans.append(trimmed(lines, token.map[0] + 1, token.map[1]))
    return spans


def _in_comment(lines: Sequence[str], visible: Sequence[str]) -> list[bool]:
    """Flag the lines of comments between blocks. One inside a paragraph is part of it."""
    flags: list[bool] = []
    inside = False
    for index, (line, shown) in enumerate(zip(lines, visible, strict=True)):
        after_blank = index == 0 or flags[-1] or not lines[index - 1].strip()
        inside = inside or (not shown and after_blank and line.lstrip().startswith("<!--"))
        flags.append(inside and not shown)
        inside = inside and not shown and "-->" not in line
    return flags


@cache
def block_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 200}).enable("table")
    return parser.disable(["inline", "text_join", "reference"])
