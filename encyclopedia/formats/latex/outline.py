"""The line structure of a LaTeX source: its sections, list items and paragraphs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from encyclopedia.formats.latex.macros import typeset_text
from encyclopedia.formats.markdown.outline import Section, nested_sections, trimmed
from encyclopedia.model import Span

SUFFIXES = (".tex", ".ltx", ".latex", ".rnw")
_LEVELS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph")
_HEADING = re.compile(
    rf"\s*\\({'|'.join(_LEVELS)})\*?\s*(?:\[[^\[\]]*\])?\{{((?:[^{{}}]|\{{[^{{}}]*\}})*+)"
)
_BOUNDARY = re.compile(
    r"\s*\\(?:(?:begin|end)\{document\}|begin\{thebibliography\}"
    r"|appendix\b|bibliography(?:style)?\b|printbibliography\b)"
)
_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{(?!document\})")
_ITEM = re.compile(r"\s*\\item(?![a-zA-Z])")


def typeset_lines(lines: Sequence[str]) -> list[str]:
    return typeset_text("\n".join(lines)).split("\n") if lines else []


def sections(lines: Sequence[str]) -> list[Section]:
    headings = []
    for index, line in enumerate(typeset_lines(lines)):
        if found := _HEADING.match(line):
            headings.append((_LEVELS.index(found[1]) + 1, found[2].strip(), index, 1))
        elif _BOUNDARY.match(line):
            headings.append((0, "", index, 1))
    return [section for section in nested_sections(lines, headings) if section.level]


def passages(lines: Sequence[str]) -> list[Span]:
    """Every paragraph and list item, outer before inner."""
    typeset = typeset_lines(lines)
    spans = [*_paragraphs(lines, typeset), *_items(typeset)]
    return sorted((trimmed(lines, *span) for span in spans), key=lambda span: (span[0], -span[1]))


def blocks(lines: Sequence[str]) -> list[Span]:
    return [*(section.span for section in sections(lines)), *passages(lines)]


def _depth_change(line: str) -> int:
    return sum(1 if word == "begin" else -1 for word in _ENVIRONMENT.findall(line))


def _paragraphs(lines: Sequence[str], typeset: Sequence[str]) -> Iterator[Span]:
    """A blank line inside an environment ends none, since half of one cannot be typeset."""
    first = depth = 0
    for number, (line, shown) in enumerate(zip(lines, typeset, strict=True), 1):
        boundary = _BOUNDARY.match(shown)
        if first and (boundary or _HEADING.match(shown) or not (line.strip() or depth)):
            yield first, number - 1
            first = depth = 0
        if line.strip() and not boundary:
            first, depth = first or number, max(0, depth + _depth_change(shown))
    if first:
        yield first, len(lines)


def _items(typeset: Sequence[str]) -> Iterator[Span]:
    starts: dict[int, int] = {}  # of the open item, by depth
    depth = 0
    for number, line in enumerate(typeset, 1):
        if _ITEM.match(line):
            if depth in starts:
                yield starts[depth], number - 1
            starts[depth] = number
        depth += _depth_change(line)
        while starts and next(reversed(starts)) > depth:
            # An item that shares a line with the end of its list is read with the whole list.
            _, first = starts.popitem()
            if line.lstrip().startswith("\\end"):
                yield first, number - 1
