"""What a book offers as records: tagged equations, definitions and tables of sources."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from encyclopedia.formats.latex.outline import typeset_lines
from encyclopedia.formats.markdown import outline
from encyclopedia.formats.markdown.pipe_tables import Row, read_tables
from encyclopedia.model import Span
from encyclopedia.support.text import composed

_IN_PARAGRAPH = r"(?:[^\n]|\n(?![ \t]*\n))"
_DISPLAY = re.compile(
    rf"""
      `[^`\n]*` | \\[\\$]
    | (?P<display>
          \$\$ {_IN_PARAGRAPH}+? \$\$
        | \$\$ [ \t]* \n (?:\\text\w*\{{[^{{}}]*\}}|[^$])++ \$\$
        | \\\[ (?:(?!\\\[(?!\d)){_IN_PARAGRAPH})+? \\\]
        | \\begin\{{(?P<name>(?:equation|align|alignat|flalign|gather|multline|eqnarray)\*?)\}}
          (?:(?!\\begin\{{(?P=name)\}}){_IN_PARAGRAPH})+? \\end\{{(?P=name)\}}
      )
    """,
    re.VERBOSE,
)
_TAG = re.compile(r"\\tag\*?\s*\{([^{}]*)\}")
_HEADWORD = re.compile(
    r"\s*(?P<item>(?:[-*+]|\d+[.)]) +)?(?P<mark>\*\*|__)(?P<word>.+?)(?P=mark)"
    r"(?P<stop>[.:]|\s+[-\u2013\u2014]+\s)?"
)
_SOURCES = re.compile(r"(?:[A-Z\d]+(?:\.\d+)*\.? +)?(?i:sources for every number)")


def tagged_equations(lines: Sequence[str], *, latex: bool = False) -> list[tuple[str, Span]]:
    if latex:
        # A line that held only a comment is no blank line, and ends no paragraph.
        pairs = zip(lines, typeset_lines(lines), strict=False)
        text = "\n".join(shown + "%" * (shown != line) for line, shown in pairs)
    else:
        text = "\n".join(outline.visible_lines(lines))
    found = displays(text) if "\\tag" in text else ()
    return [(tag.strip(), span) for source, span in found for tag in _TAG.findall(source)]


def displays(text: str) -> Iterator[tuple[str, Span]]:
    """Each displayed formula, with its lines."""
    line, position = 1, 0
    for match in _DISPLAY.finditer(text):
        if match["display"]:
            line += text.count("\n", position, match.start())
            position = match.start()
            yield match[0], (line, line + match[0].count("\n"))


def with_neighbours(lines: Sequence[str], span: Span) -> str:
    """A block with the paragraph before it and the one after."""
    before = outline.paragraphs(lines[: span[0] - 1])
    after = outline.paragraphs(lines[span[1] :])
    first = before[-1][0] if before else span[0]
    return outline.cut(lines, (first, span[1] + (after[0][1] if after else 0)))


def definitions(lines: Sequence[str]) -> list[tuple[str, Span]]:
    """Each `**Headword.** text`, to the end of its paragraph or the next headword."""
    visible = outline.visible_lines(lines)
    found: list[tuple[str, Span]] = []
    running = bare = False  # bare: nothing but the headword so far
    above = ""
    for number, line in enumerate(visible, 1):
        head, is_heading = _HEADWORD.match(line), outline.heading_level(line)
        if head and _starts_definition(head, above):
            found.append((headword(head["word"]), (number, number)))
            running, bare = True, not line[head.end() :].strip()
        elif running and line.strip() and not is_heading:
            found[-1], bare = (found[-1][0], (found[-1][1][0], number)), False
        elif is_heading or not bare:
            running = False
        above = "" if is_heading else line.strip()
    return found


def _starts_definition(head: re.Match[str], above: str) -> bool:
    """Bold words may also start a line because a sentence was wrapped there."""
    if not above.strip("=-") or head["item"] or head["word"].endswith((".", ":")):
        return True
    if head["stop"] == ".":
        return above.endswith(".")
    return bool(head["stop"])


def headword(written: str) -> str:
    return composed(" ".join(written.split()).rstrip(".:"))


def source_rows(lines: Sequence[str]) -> list[tuple[str, Row]]:
    """The rows under "Sources for every number", each with its Source cell."""
    spans = [
        section.span
        for section in outline.sections(lines, outline.visible_lines(lines))
        if _SOURCES.match(outline.without_emphasis(section.title))
    ]
    found = []
    for row in read_tables(lines).rows if spans else ():
        if any(first <= row.numbers[0] <= last for first, last in spans):
            fields = row.fields()
            named = (cell for header, cell in fields if "source" in header.casefold())
            found.append((next(named, fields[-1][1]), row))
    return found
