"""The kinds of block that a stamp can follow, and how to find each in any version of a file."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from encyclopedia.formats import toml
from encyclopedia.formats.latex import macros as latex
from encyclopedia.formats.latex import outline as latex_outline
from encyclopedia.formats.markdown import glossary as chapters
from encyclopedia.formats.markdown import outline
from encyclopedia.formats.markdown import passages as errata
from encyclopedia.formats.markdown import pipe_tables as rows
from encyclopedia.model import Span

Shape = Literal[
    "file",
    "lines",
    "row",
    "section",
    "passage",
    "paragraph",
    "equation",
    "latex-equation",
    "latex-block",
    "labelled",
    "definition",
    "test",
    "transformation",
]

# Lines that can change how distant lines are read: fences, comments, rules and underlines.
RESTRUCTURES = re.compile(rb"```|~~~|<!--|-->|^[ \t|:]*[-=][-=|: \t]*$", re.MULTILINE)


def _seconds(pairs: Iterable[tuple[str, Span]]) -> list[Span]:
    return [span for _, span in pairs]


BLOCKS: dict[Shape, Callable[[list[str]], Iterable[Span]]] = {
    "row": lambda lines: [span for row in rows.read_tables(lines).rows for span in row.spans],
    "section": lambda lines: [
        s.span for s in outline.sections(lines, outline.visible_lines(lines))
    ],
    "passage": lambda lines: errata.passages(lines, outline.visible_lines(lines)),
    "paragraph": outline.paragraphs,
    "equation": lambda lines: _seconds(chapters.tagged_equations(lines)),
    "latex-equation": lambda lines: _seconds(chapters.tagged_equations(lines, latex=True)),
    "latex-block": latex_outline.blocks,
    "labelled": lambda lines: latex.labelled_blocks(lines).values(),
    "definition": lambda lines: _seconds(chapters.definitions(lines)),
    "test": lambda lines: toml.table_spans(lines, "test"),
    "transformation": lambda lines: toml.table_spans(lines, "transformation"),
}


def first_spans(shape: Shape, lines: list[str]) -> dict[str, Span]:
    """Each block's text, with where it first stands."""
    return {outline.cut(lines, span): span for span in sorted(BLOCKS[shape](lines), reverse=True)}


def nearest_run(lines: Sequence[str], text: str, near: int) -> Span | None:
    """For lines that are no block of any kind: the same lines, closest to line `near`."""
    run = text.split("\n")
    starts = [
        i for i, line in enumerate(lines) if line == run[0] and lines[i : i + len(run)] == run
    ]
    if not starts:
        return None
    first = min(starts, key=lambda start: abs(start + 1 - near)) + 1
    return first, first + len(run) - 1


def is_self_contained(shape: Shape, text: str) -> bool:
    """Whether only its own lines, the next line and RESTRUCTURES decide that it is a block."""
    if shape == "row":
        return "\n" not in text and rows.is_whole_row(text)
    if shape != "section" or not outline.heading_level(text.partition("\n")[0]):
        return False
    # A fence that it leaves open would hide the heading that seems to end it.
    return bool(outline.visible_lines([*text.split("\n"), "# next"])[-1])


def ends_section(text: str, next_line: str) -> bool:
    level = outline.heading_level(text.partition("\n")[0])
    return not next_line or 0 < outline.heading_level(next_line) <= level
