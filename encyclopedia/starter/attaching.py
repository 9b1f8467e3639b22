"""Gives each draft entry the errata that name its label or its claim."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from encyclopedia.formats.document import Document
from encyclopedia.impact.errata import ERRATA_PATH
from encyclopedia.starter.holdings import Holdings
from encyclopedia.starter.sketches import Sketch
from encyclopedia.support.text import tidy

_NAME = re.compile(r"\w(?:[\w:'-]|\.(?=\w))*(?<![:-])")
_END = r"(?![\w\x27-]|[:.]\w)"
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
    for item in document.items:
        for number in (
            at for first, last in item.runs or [item.span] for at in range(first, last + 1)
        ):
            # A label such as "main" is also a word, so it counts only in a reference.
            words = _NAME.findall(lines[number - 1])
            names = referred.get(number) or [w for w in words if w in known and not w.isalpha()]
            for name in dict.fromkeys(name for name in names if name in known):
                subjects[name].append(item.span[0] if item.shape == "section" else number)
            if names:
                break
    return subjects


def _matches(name: str, numbers: list[int], lines: Sequence[str]) -> Iterator[str]:
    """The name alone if it can be, so that a later erratum about it is taken in too."""
    holding = [(at, line) for at, line in enumerate(lines, 1) if name in line]
    for alone in (_escaped(f"{{{name}}}"), rf"(?<![\w:-]){_escaped(name)}{_END}"):
        if {at for at, line in holding if re.search(alone, line)} == set(numbers):
            yield alone
            return
    yield from dict.fromkeys(_opening(lines[number - 1].strip(), name) for number in numbers)


def _opening(line: str, name: str) -> str:
    """A line up to the name, so that the rest may be reworded. A heading may not hold it."""
    before, found, _ = line.partition(name)
    return rf"^\s*{_escaped(before + found)}" + (_END if found else r"\s*$")


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)
