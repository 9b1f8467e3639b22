"""The line structure of a Markdown file: what is code or comment, and its sections.

Every past version of a file may pass through here, so it scans lines and parses nothing inline.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from encyclopedia.model import Span

_FENCE = re.compile(r"[ \t>]*(?:(?:[-*+]|\d{1,9}[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})")
_CODE_SPAN = re.compile(r"`[^`]*`")
_HASHES = re.compile(r" {0,3}(#{1,6})(?:[ \t\xa0]+(.*)|$)")
_UNDERLINE = re.compile(r" {0,3}(=+|-+|~{4,})\s*$")
_NOT_A_TITLE = re.compile(r" {4}|\s*(?:$|[|>]|[-*+] |\d+[.)] |[-=*_ ]+$)")
_LINK = re.compile(r"!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])")
COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->")
_EMPHASIS = re.compile(
    r"\\(?=[^\w\s])|\\(?=_)|[*`]|~~|(?<![\w\\])_+|_+(?!\w)|</?(?:a|b|i|em|strong|span)\b[^<>]*>"
)


Heading = tuple[int, str, int, int]
"""Level, title, index and height in lines."""


class Section(NamedTuple):
    level: int
    title: str
    span: Span
    body: int  # the first line after the heading


def without_emphasis(text: str) -> str:
    if not text.replace("-", "").isalnum():
        text = " ".join(_EMPHASIS.sub("", _LINK.sub(r"\1", text)).split())
    return text


def visible_lines(lines: Sequence[str]) -> list[str]:
    """The lines, with those of code fences and HTML comments blank."""
    visible = list(lines)
    marked = [
        index
        for index, line in enumerate(lines)
        if "```" in line or "~~~" in line or "<!--" in line
    ]
    resume = 0
    for start in marked:
        if start >= resume and (hidden := _hidden_from(lines, start)):
            visible[hidden.start : hidden.stop] = [""] * len(hidden)
            resume = hidden.stop
    return visible


def _hidden_from(lines: Sequence[str], start: int) -> range | None:
    line, rest = lines[start], range(start + 1, len(lines))
    if (fence := _FENCE.match(line)) and not _is_tilde_underline(lines, start):
        closing = re.compile(rf"[ \t>]*{fence[1]}{fence[1][0]}*\s*$").match
        return range(start, next((i for i in rest if closing(lines[i])), len(lines) - 1) + 1)
    before, opened, after = _CODE_SPAN.sub("", line).rpartition("<!--")
    if not opened or "|" in before:
        return None
    if "-->" in after:
        alone = not before.strip() and after.rstrip().endswith("-->")
        return range(start, start + 1) if alone else None
    end = next((i for i in rest if "-->" in lines[i]), None)
    return None if end is None else range(start + bool(before.strip()), end + 1)


def _is_tilde_underline(lines: Sequence[str], index: int) -> bool:
    """Plain text underlines a title with tildes, to its length and with a blank line below."""
    rule, below = lines[index].rstrip(), lines[index + 1 : index + 2]
    return (
        index > 0
        and rule == "~" * len(lines[index - 1].rstrip())
        and len(rule) > len("~~~")
        and not "".join(below).strip()
        and _is_title(lines, index - 1)
    )


def heading_level(line: str) -> int:
    """The level of a `#` heading, or 0."""
    return len(found[1]) if (found := _HASHES.match(line)) else 0


def sections(lines: Sequence[str], visible: Sequence[str]) -> list[Section]:
    """Each heading with all up to the next of the same or a higher level, in file order."""
    return nested_sections(lines, _headings(visible))


def nested_sections(lines: Sequence[str], headings: Sequence[Heading]) -> list[Section]:
    ends = [len(lines)] * len(headings)
    still_open: list[int] = []
    for number, (level, _, index, _) in enumerate(headings):
        while still_open and headings[still_open[-1]][0] >= level:
            ends[still_open.pop()] = index
        still_open.append(number)
    return [
        Section(level, title, trimmed(lines, index + 1, end), index + height + 1)
        for (level, title, index, height), end in zip(headings, ends, strict=True)
    ]


def _headings(visible: Sequence[str]) -> list[Heading]:
    headings = []
    for index, line in enumerate(visible):
        if line[:1] not in "#=-~ " or not line:
            continue
        if found := _HASHES.match(line):
            title = (found[2] or "").strip()
            if (bare := title.rstrip("#")).endswith(" "):
                title = bare.rstrip()
            headings.append((len(found[1]), title, index, 1))
        elif index and (found := _UNDERLINE.match(line)) and _is_title(visible, index - 1):
            level = "=-~".index(found[1][0]) + 1
            headings.append((level, visible[index - 1].strip(), index - 1, 2))
    return headings


def _is_title(visible: Sequence[str], index: int) -> bool:
    above = visible[index - 1] if index else ""
    starts_block = not above.strip() or heading_level(above) or above.startswith("===")
    line = visible[index]
    return bool(starts_block) and not _NOT_A_TITLE.match(line) and not heading_level(line)


def trimmed(lines: Sequence[str], first: int, last: int) -> Span:
    while last > first and not lines[last - 1].strip():
        last -= 1
    return first, last


def cut(lines: Sequence[str], span: Span) -> str:
    return "\n".join(lines[span[0] - 1 : span[1]])


def paragraphs(lines: Sequence[str]) -> list[Span]:
    """Each run of lines that are not blank."""
    spans, first = [], 0
    for number, line in enumerate([*lines, ""], 1):
        if line.strip():
            first = first or number
        elif first:
            spans.append((first, number - 1))
            first = 0
    return spans
