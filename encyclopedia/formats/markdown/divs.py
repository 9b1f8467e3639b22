"""The blocks that stand between lines of colons, in Pandoc, Quarto and MyST."""

from collections.abc import Iterator, Sequence

from encyclopedia.formats.lines import Section, trimmed
from encyclopedia.formats.markdown import dialects, outline
from encyclopedia.model import Span
from encyclopedia.support import limits

MARGIN = " \t>"
_BELOW_EVERY_HEADING = 7


def divs(shown: Sequence[str], *, with_unclosed: bool = False) -> Iterator[tuple[str, Span]]:
    """Yield what follows each div's opening colons, and its lines, as the div ends.

    One that is never closed ends with the text.
    """
    stack: list[tuple[str, int]] = []
    for number, line in enumerate(shown, 1):
        if ":::" not in line or not (found := dialects.COLON_FENCE.match(line.lstrip(MARGIN))):
            continue
        if info := found[2].rstrip(": \t\x1f"):
            stack.append((info, number))
            del stack[: -limits.NESTING]
        elif stack:
            info, first = stack.pop()
            yield info, (first, number)
    if with_unclosed:
        yield from ((info, (first, len(shown))) for info, first in stack)


def title_of(lines: Sequence[str], span: Span) -> tuple[str, int]:
    """Return the heading that opens a div and its line, or "" and 0."""
    below = range(span[0] + 1, min(span[0] + 4, span[1]))
    number = next((at for at in below if lines[at - 1].strip()), 0)
    found = next(outline.headings([lines[number - 1].strip()]), None) if number else None
    return (found[1], number) if found else ("", 0)


def boxes(shown: Sequence[str]) -> Iterator[Section]:
    """Yield a section for each theorem or callout with a heading. It ends no other section."""
    for info, span in divs(shown):
        title, number = title_of(shown, span)
        fenced = dialects.fenced(info) if number else None
        if fenced and (fenced.statement or fenced.name.startswith("callout")):
            yield Section(_BELOW_EVERY_HEADING, title, trimmed(shown, number, span[1] - 1))
