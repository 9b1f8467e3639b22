"""What a chapter is called, and where its sections start."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from encyclopedia.book.words import readable
from encyclopedia.formats.markdown.outline import sections
from encyclopedia.model import Chapter

_Kind = Literal["chapter", "appendix", "primer", "other"]
_KINDS: dict[str, _Kind] = {"c": "chapter", "a": "appendix", "p": "primer"}

_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w#])(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_YAML_TITLE = re.compile(r"^title:[ \t]*(\S.*)", re.MULTILINE)
_ATTRIBUTES = re.compile(r" \{(?:[#.][^{}]*|-)\}$")
_UNNUMBERED = re.compile(r"\.unnumbered|[{ ]-[ }]")
_LEVELS = {"chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4}
_SECTIONING = re.compile(rf"\\({'|'.join(_LEVELS)})(\*?)\s*+(?:\[[^\]]{{0,999}}+\]\s*+)?\{{")
_BRACE = re.compile(r"\\.|[{}]")
_LONGEST_HEADING = 2000

_SEPARATOR = r"(?:\s*[.:)—–-]+(?:\s+|$)|\s*[—–]\s*|\s+|$)"
_NAMED = re.compile(
    r"(?i:(chapter|appendix|primer))\s+(\d{1,9}(?:\.\d+)?[a-z]?|[IVXL]+|[A-Z]\d*)" + _SEPARATOR
)
_NUMBERED = re.compile(r"(\d{1,3})(?:([.:)]|\s[—–-])\s+|\s+)")
_FILE_NAME = re.compile(
    r"(?:\d+[-_ .]+)?(?:(ch|chap|chapter|app|appendix|primer)[-_ .]*(\d{1,9}[a-z]?)"
    r"|(?:(ch|chapter|app)[-_ .]+|(appendix|primer)[-_ .]*)([a-z]))(?:[-_ .]+|$)"
    r"|(\d{1,3})(?:[-_ .]+|$)",
    re.IGNORECASE | re.ASCII,
)


class Heading(NamedTuple):
    line: int
    level: int
    text: str
    numbered: bool = True


def outline(path: str, text: str, *, latex: bool) -> tuple[Chapter, list[Heading]]:
    """The chapter, and its headings but for its own title. `text` is masked."""
    headings = list(_latex_headings(text) if latex else _markdown_headings(text))
    levels = [heading.level for heading in headings]
    if headings and (levels[0] <= 1 or levels[0] < min(levels[1:], default=9)):
        return _chapter(path, headings[0]), headings[1:]
    return _chapter(path, Heading(1, 1, "")), headings


def _chapter(path: str, heading: Heading) -> Chapter:
    kind, number, file_title = _from_file_name(path)
    title = heading.text
    if named := _NAMED.match(title):
        kind, number, title = _KINDS[named[1][0].lower()], named[2], title[named.end() :]
    elif (leading := _NUMBERED.match(title)) and (leading[2] or _plain(leading[1]) == number):
        kind = "chapter" if kind == "other" else kind
        number, title = leading[1], title[leading.end() :]
    elif not heading.numbered:
        kind, number = "other", ""
    return Chapter(path, kind, _plain(number), title or heading.text or file_title)


def _from_file_name(path: str) -> tuple[_Kind, str, str]:
    file = PurePosixPath(path)
    name = file.stem
    if name.lower() in ("index", "readme", "main", "chapter") and file.parent.name:
        name = file.parent.name
    kind: _Kind = "other"
    number = ""
    if found := _FILE_NAME.match(name):
        kind = _KINDS[(found[1] or found[3] or found[4] or "chapter")[0].lower()]
        number = _plain(found[2] or found[6] or found[5].upper())
        name = name[found.end() :] or f"{kind} {number}"
    title = " ".join(re.split(r"[-_ ]+", name)).strip()
    return kind, number, title[:1].upper() + title[1:]


def _plain(number: str) -> str:
    return re.sub(r"^0+(?=\d)", "", number)


def _markdown_headings(text: str) -> Iterator[Heading]:
    if front := _FRONT_MATTER.match(text):
        if title := _YAML_TITLE.search(front[1]):
            yield Heading(1, 0, readable(title[1].strip().strip("\"'"), latex=False))
        text = "\n" * front[0].count("\n") + text[front.end() :]
    lines = text.split("\n")
    for section in sections(lines, lines):
        yield _markdown_heading(section.span[0], section.level, section.title)


def _markdown_heading(line: int, level: int, source: str) -> Heading:
    text = readable(source, latex=False).replace("`", "")
    if attributes := _ATTRIBUTES.search(text):
        numbered = not _UNNUMBERED.search(attributes[0])
        return Heading(line, level, text[: attributes.start()], numbered)
    return Heading(line, level, text)


def _latex_headings(text: str) -> Iterator[Heading]:
    line, counted = 1, 0
    for found in _SECTIONING.finditer(text):
        line += text.count("\n", counted, found.start())
        counted = found.start()
        depth = 1
        for brace in _BRACE.finditer(text, found.end(), found.end() + _LONGEST_HEADING):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if not depth:
                title = readable(text[found.end() : brace.start()], latex=True)
                yield Heading(line, _LEVELS[found[1]], title, not found[2])
                break
