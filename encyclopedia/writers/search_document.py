"""An entry as the plain text that is searched, and shown in results and previews."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from msgspec import Struct

from encyclopedia.errors import ReadError
from encyclopedia.formats.markdown.math import title_nodes
from encyclopedia.formulas.linear import plain
from encyclopedia.formulas.mathml import typeset
from encyclopedia.model import Content, Record
from encyclopedia.page.summaries import definition_of, filled_in
from encyclopedia.paths import page_path

_JSON_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"(:?)')
_BETWEEN_NAMES = re.compile(r"[,;]")
_FORMULA_MARK = "\ue000"


class Document(Struct, frozen=True):
    id: str
    title: str
    names: list[str]
    definition: str
    body: str  # a line for each record
    shown: tuple[object, ...]  # in the order of `toEntry` in search.js


def document(content: Content) -> Document:
    curated = content.curated
    # A title is not Markdown: the star of "A* search" stays.
    title, shown_title = _with_formulas(curated.title, str)
    definition, shown_definition = _with_formulas(definition_of(content), plain)
    body = "\n".join(filter(None, _body(content)))
    names = _names(content)
    path, corrected = page_path(curated.id), bool(content.corrections)
    shown = (curated.id, path, shown_title, curated.kind, corrected, names, shown_definition, body)
    return Document(curated.id, title, [curated.id, *names], definition, body, shown)


def _names(content: Content) -> list[str]:
    curated = content.curated
    names = list(curated.aliases)
    if curated.known_as:
        names += _BETWEEN_NAMES.split(plain(filled_in(curated.known_as, content)))
    for record in content.records:
        if record.kind == "ledger":
            # "GO-2 (neg. half)" is cited as "GO-2".
            names += record.name.split()[:1]
        elif record.kind == "definition" and record.name != curated.title:
            names.append(record.name)
    return list(dict.fromkeys(filter(None, map(str.strip, names))))


def _body(content: Content) -> Iterator[str]:
    curated = content.curated
    prose = (curated.first_stated, curated.example, curated.caption, curated.standing)
    yield plain(filled_in("\n".join(filter(None, (*curated.conditions, *prose))), content))
    for record in content.records:
        if record.syntax == "value":
            continue
        if record.note:
            yield plain(filled_in(record.note, content))
        if record.kind != "definition" or curated.definition:
            yield _excerpt(record)


def _excerpt(record: Record) -> str:
    if record.syntax == "data":
        keys = [key for key, colon in _JSON_STRING.findall(record.text) if colon]
        titles = [table.title for table in record.tables]
        return " ".join([record.name, *titles, *dict.fromkeys(keys)])
    if record.kind == "test":
        return plain(" ".join(value for _, value in record.fields))
    if record.syntax == "markdown":
        return plain(record.text)
    if record.syntax == "latex":
        # Read as one formula, it loses its environments, labels and braces.
        return plain(f"$${record.text.replace('$', '')}$$")
    return " ".join(record.text.split())


def _with_formulas(text: str, as_words: Callable[[str], str]) -> tuple[str, list[str]]:
    """The words to index; and words and MathML in turn, words first, to show."""
    if "$" not in text and "\\(" not in text:
        return (words := as_words(text)), [words]
    pieces, sources, formulas = [], [], []
    for node in title_nodes(text.replace(_FORMULA_MARK, " ")):
        if isinstance(node, str):
            pieces.append(node)
            continue
        try:
            formulas.append(typeset(node.text, display=False))
            sources.append(f"$${node.text}$$")
            pieces.append(_FORMULA_MARK)
        except ReadError:
            pieces.append(plain(f"$${node.text}$$"))
    first, *rest = as_words("".join(pieces)).split(_FORMULA_MARK)
    if len(rest) != len(formulas):
        # One of them was no formula, but part of a link's address.
        return (words := as_words(text)), [words]
    shown = [first, *(part for pair in zip(formulas, rest, strict=True) for part in pair)]
    return " ".join([first, *rest, plain(" ".join(sources))]), shown
