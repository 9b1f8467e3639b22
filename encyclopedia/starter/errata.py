"""Gives each draft entry the errata that name its label or its claim."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from encyclopedia.formats.document import Document
from encyclopedia.impact.unclaimed import ERRATA_PATH
from encyclopedia.model import Span
from encyclopedia.starter.holdings import Holdings
from encyclopedia.starter.sketches import Sketch
from encyclopedia.support.text import tidy

_NAME = re.compile(r"\w(?:[\w:'-]|\.(?=\w))*(?<![:-])")
_ITEM = re.compile(r"\s*(?:[-*+|]|\d+[.)]|\\item\b)")
_SPECIAL = re.compile(r"[\\^$.|?*+()\[\]{}]")


def attach_errata(holdings: Holdings, sketches: Sequence[Sketch]) -> None:
    holders: dict[str, list[Sketch]] = defaultdict(list)
    for sketch in sketches:
        for name in dict.fromkeys(sketch.names):
            holders[name].append(sketch)
    own = {sketch.group for sketch in sketches}
    for path in (p for p in holdings.paths if ERRATA_PATH.search(p) and p not in own and "." in p):
        document = holdings.document(path)
        lines = tidy("\n".join(document.searchable)).split("\n")
        for name, numbers in _subjects(document, lines, holders).items():
            # A label that several chapters use says nothing of which is meant.
            if len({sketch.group for sketch in holders[name]}) == 1:
                for sketch in holders[name]:
                    sketch.keys.setdefault("errata", []).extend(
                        {"repo": holdings.name, "file": path, "match": match}
                        for match in _matches(name, numbers, lines)
                    )


def _subjects(
    document: Document, lines: Sequence[str], known: dict[str, list[Sketch]]
) -> dict[str, list[int]]:
    """By name, a line that selects each erratum about it. What an erratum names first is that."""
    referred: dict[int, list[str]] = defaultdict(list)
    for label in document.references:
        referred[label.line].append(label.name)
    subjects: dict[str, list[int]] = defaultdict(list)
    seen: set[Span] = set()
    for number, line in enumerate(lines, 1):
        # A label such as "main" is also a word, so it counts only in a reference.
        codes = (word for word in _NAME.findall(line) if word in known and not word.isalpha())
        names = referred.get(number) or list(codes)
        for block in document.blocks_at([number]) if names else ():
            start, span = number, block.span
            if block.shape == "passage" and not _ITEM.match(lines[span[0] - 1]):
                around = [s.span for s in document.sections if s.span[0] < number <= s.span[1]]
                is_titled = len(around) > 1 or (around and document.sections[0].level > 1)
                start, span = (around[-1][0], around[-1]) if is_titled else (start, span)
            if span not in seen:
                seen.add(span)
                for name in dict.fromkeys(name for name in names if name in known):
                    subjects[name].append(start)
    return subjects


def _matches(name: str, numbers: list[int], lines: Sequence[str]) -> Iterator[str]:
    """The name alone if it can be, so that a later erratum about it is taken in too."""
    alone = rf"(?<![\w:-]){_escaped(name)}(?![\w'-]|[:.]\w)"
    holding = {at for at, line in enumerate(lines, 1) if name in line and re.search(alone, line)}
    if holding == set(numbers):
        yield alone
    else:
        starts = (_escaped(lines[number - 1].strip()) for number in numbers)
        yield from dict.fromkeys(rf"^\s*{start}\s*$" for start in starts)


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)
