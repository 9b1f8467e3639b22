"""Finding a block in any version of a file, and knowing when a change cannot have touched it."""

import re
from collections.abc import Sequence

from encyclopedia.formats.document import Document
from encyclopedia.formats.lines import cut
from encyclopedia.formats.markdown.fences import Fences
from encyclopedia.formats.markdown.outline import heading_level
from encyclopedia.formats.markdown.pipe_tables import is_whole_row
from encyclopedia.model import Span

# Lines that can change how distant lines are read: fences, comments, rules and underlines.
RESTRUCTURES = re.compile(rb"```|~~~|<!--|-->|^[ \t|:]*[-=][-=|: \t]*$", re.MULTILINE)


def first_spans(shape: str, document: Document) -> dict[str, Span]:
    """Each block's text, with where it first stands."""
    return {cut(document.lines, at): at for at in sorted(document.spans(shape), reverse=True)}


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


def is_self_contained(shape: str, text: str) -> bool:
    """Whether only its own lines, the next line and RESTRUCTURES decide that it is a block."""
    if shape == "row":
        return "\n" not in text and is_whole_row(text)
    if shape != "section" or not heading_level(text.partition("\n")[0]):
        return False
    # A fence that it leaves open would hide the heading that seems to end it.
    return bool(Fences([*text.split("\n"), "# next"]).outermost[-1])


def ends_section(text: str, next_line: str) -> bool:
    level = heading_level(text.partition("\n")[0])
    return not next_line or 0 < heading_level(next_line) <= level
