"""The definitions of a Markdown glossary."""

import re
from collections.abc import Sequence

from encyclopedia.formats.document import Named
from encyclopedia.formats.markdown.outline import heading_level
from encyclopedia.support.text import composed

_HEADWORD = re.compile(
    r"\s*(?P<item>(?:[-*+]|\d+[.)]) +)?(?P<mark>\*\*|__)(?P<word>.+?)(?P=mark)"
    r"(?P<stop>[.:]|\s+[-\u2013\u2014]+\s)?"
)


def definitions(visible: Sequence[str]) -> list[Named]:
    """Each `**Headword.** text`, to the end of its paragraph or the next headword."""
    found: list[Named] = []
    running = bare = False  # bare: nothing but the headword so far
    above = ""
    for number, line in enumerate(visible, 1):
        head, is_heading = _HEADWORD.match(line), heading_level(line)
        if head and _starts_definition(head, above):
            found.append(Named(headword(head["word"]), "definition", (number, number)))
            running, bare = True, not line[head.end() :].strip()
        elif running and line.strip() and not is_heading:
            found[-1], bare = found[-1]._replace(span=(found[-1].span[0], number)), False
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
