"""Errata: the sections, paragraphs and list items around matching lines."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Literal, NamedTuple

from encyclopedia.formats.latex import outline as latex_outline
from encyclopedia.formats.markdown import glossary as chapters
from encyclopedia.formats.markdown import outline
from encyclopedia.model import Span

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

Shape = Literal["section", "passage", "paragraph", "latex-block"]

_MARKDOWN = {".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd"}
_PLAIN = {"", ".txt", ".text", ".rst"}
_LEAVES = {"paragraph_open", "heading_open", "table_open"}
_SHAPES: dict[str, tuple[Shape, Shape]] = {  # of a section, and of any other block
    "markdown": ("section", "passage"),
    "text": ("section", "passage"),
    "latex": ("latex-block", "latex-block"),
}
_BOLD_LEAD = re.compile(r"\*\*(.+?)\*\*")
_LEADING_MARKS = re.compile(r"^\s*(?:[-*+>]\s+|\d+[.)]\s+|#+|//+|%+|\\item\b|\"\"\"|''')?\s*")


class Erratum(NamedTuple):
    name: str
    shape: Shape
    span: Span


@lru_cache(maxsize=256)
def syntax_of(path: str) -> str:
    suffix = PurePosixPath(path).suffix.lower()
    if suffix in _MARKDOWN:
        return "markdown"
    if suffix in _PLAIN:
        return "text"
    if suffix in latex_outline.SUFFIXES:
        return "latex"
    return "python" if suffix == ".py" else "code"


class ErrataFile:
    def __init__(self, lines: Sequence[str], syntax: str) -> None:
        self.lines, self.syntax = lines, syntax
        # In source code `#` starts a comment, not a heading.
        self.structured = syntax in ("markdown", "text")
        self.visible = outline.visible_lines(lines) if self.structured else list(lines)

    @cached_property
    def sections(self) -> dict[int, outline.Section]:
        if self.syntax == "latex":
            found = latex_outline.sections(self.lines)
        else:
            found = outline.sections(self.lines, self.visible) if self.structured else []
        return {section.span[0]: section for section in found}

    @cached_property
    def passages(self) -> list[Span]:
        if self.structured:
            return passages(self.lines, self.visible)
        if self.syntax == "latex":
            return latex_outline.passages(self.lines)
        return outline.paragraphs(self.lines)

    def around(self, numbers: Sequence[int]) -> list[Erratum]:
        """The block of each line, leaving out a block that another one contains."""
        found = {block for number in numbers if (block := self._block_at(number))}
        outermost: list[Erratum] = []
        for block in sorted(found, key=lambda block: (block.span[0], -block.span[1])):
            if not outermost or block.span[1] > outermost[-1].span[1]:
                outermost.append(block)
        return outermost

    def _block_at(self, number: int) -> Erratum | None:
        whole, part = _SHAPES.get(self.syntax, ("section", "paragraph"))
        if section := self.sections.get(number):
            return Erratum(section.title, whole, section.span)
        holding = [span for span in self.passages if span[0] <= number <= span[1]]
        if not holding:
            return None
        name = first_words(outline.cut(self.lines, holding[-1]))
        return Erratum(name, part, holding[-1])


def first_words(text: str) -> str:
    words = " ".join(" ".join(_LEADING_MARKS.sub("", line, 1) for line in text.split("\n")).split())
    if lead := _BOLD_LEAD.match(words):
        return lead[1]
    return textwrap.shorten(words[:200], 72, placeholder=" …")


def passages(lines: Sequence[str], visible: Sequence[str]) -> list[Span]:
    """Every list item, outer before inner, and every paragraph or table outside a list."""
    source = [
        # The parser needs the fences, but must not see comments.
        shown or ("" if comment else line)
        for line, shown, comment in zip(lines, visible, _in_comment(lines, visible), strict=True)
    ]
    # In a formula, a line that starts with + or holds only = starts no list and no heading.
    for _, (first, last) in chapters.displays("\n".join(visible)):
        indent = len(source[first - 1]) - len(source[first - 1].lstrip())
        source[first:last] = [" " * indent + "formula"] * (last - first)
    spans: list[Span] = []
    depth = 0
    for token in _block_parser().parse("\n".join(source).replace("\r", " ")):
        if token.type == "list_item_close":
            depth -= 1
        elif token.type == "code_block" and token.map and not depth:
            # Plain text often indents its paragraphs.
            start, end = token.map
            spans += [(start + a, start + b) for a, b in outline.paragraphs(lines[start:end])]
        elif token.map and (
            token.type == "list_item_open" or (token.type in _LEAVES and not depth)
        ):
            depth += token.type == "list_item_open"
            spans.append(outline.trimmed(lines, token.map[0] + 1, token.map[1]))
    return spans


def _in_comment(lines: Sequence[str], visible: Sequence[str]) -> list[bool]:
    """Lines of a comment that stands between blocks. One inside a paragraph is part of it."""
    flags: list[bool] = []
    inside = False
    for index, (line, shown) in enumerate(zip(lines, visible, strict=True)):
        after_blank = index == 0 or flags[-1] or not lines[index - 1].strip()
        inside = inside or (not shown and after_blank and line.lstrip().startswith("<!--"))
        flags.append(inside and not shown)
        inside = inside and not shown and "-->" not in line
    return flags


@cache
def _block_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 200}).enable("table")
    return parser.disable(["inline", "text_join", "reference"])
