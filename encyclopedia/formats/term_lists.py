"""Headwords, and Sphinx's `glossary` directive, which MyST and reStructuredText write alike."""

from collections.abc import Callable, Iterator, Sequence
from textwrap import dedent

from encyclopedia.formats.document import Term
from encyclopedia.formats.lines import indented_end
from encyclopedia.support.strings import composed


def indented_terms(
    lines: Sequence[str], visible: Sequence[str], body: range, plain: Callable[[str], str]
) -> Iterator[Term]:
    """Yield the entries of a glossary: terms on lines of their own, then an indented meaning."""
    names: list[str] = []
    index = body.start
    while index < body.stop:
        line, index = visible[index].strip(), index + 1
        if not line or line.startswith((": ", ".. ")) or (line[0] == ":" and "`" not in line):
            names = []
            continue
        names.append(line.partition(" : ")[0])
        if (last := min(indented_end(lines, index), body.stop)) > index:
            first, *others = map(plain, names)
            meaning = dedent("\n".join(lines[index:last])).strip("\n")
            yield Term(first, (index + 1 - len(names), last), ", ".join(names), meaning, (*others,))
            names, index = [], last


def headword(written: str) -> str:
    return composed(" ".join(written.split()).rstrip(".:"))
