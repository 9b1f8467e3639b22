"""A registry of transformations, and the tests of claims against them."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from encyclopedia.errors import ReadError
from encyclopedia.formats import toml
from encyclopedia.model import Pairs, Span
from encyclopedia.support.strings import tidy


class Test(NamedTuple):
    transformation: str
    outcome: str
    entries: list[str]
    fields: Pairs
    span: Span


class Registry(NamedTuple):
    transformations: dict[str, tuple[Pairs, Span | None]]  # by id; an inline one has no lines
    tests: list[Test]


def read_registry(lines: Sequence[str]) -> Registry:
    text = "\n".join(lines)
    for note in toml.accidental_escapes(text):
        raise ReadError(note.cause, note.fix, note.line)
    document = toml.parse(text)
    declared = _tables(document, "transformation"), toml.table_spans(lines, "transformation")
    transformations = {
        _words(table.get("id", "")): (_fields(table, "id"), span)
        for table, span in zip_longest(*declared)
    }
    tables, spans = _tables(document, "test"), toml.table_spans(lines, "test")
    if len(tables) != len(spans):
        raise ReadError("its tests have no lines of their own", "write each as a [[test]] table")
    tests = []
    for table, span in zip(tables, spans, strict=True):
        entries = table.get("entries", table.get("entry", []))
        names = [_words(name) for name in (entries if isinstance(entries, list) else [entries])]
        name, outcome = _words(table.get("transformation", "")), _words(table.get("outcome", ""))
        tests.append(Test(name, outcome.casefold(), names, _fields(table, "entries"), span))
    return Registry(transformations, tests)


def _tables(document: dict[str, Any], name: str) -> list[dict[str, Any]]:
    tables = document.get(name, [])
    for other, value in document.items():
        if other != name and other.casefold().removesuffix("s") == name and type(value) is list:
            raise ReadError(f"the tables [[{other}]] would not be read", f"write [[{name}]]")
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise ReadError(f'"{name}" is not a list of tables', f"write each as a [[{name}]] table")
    return tables


def _fields(table: dict[str, Any], leave_out: str) -> Pairs:
    written = ((key, _words(value)) for key, value in table.items() if key != leave_out)
    return tuple((key, words) for key, words in written if words.casefold() not in ("", "none"))


def _words(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_words, value))
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_words(inner)}" for key, inner in value.items())
    return str(value).lower() if isinstance(value, bool) else tidy(str(value)).strip()
