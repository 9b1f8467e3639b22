"""A name for each value of a record, so that two states can be compared value by value."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import cast

from encyclopedia.data.hashing import canonical_number
from encyclopedia.data.printing import display
from encyclopedia.data.reading import from_json
from encyclopedia.data.table import Row
from encyclopedia.data.values import Value, is_number, to_json, unused
from encyclopedia.model import Record, TableSpec

_PLAIN_KEY = re.compile(r"[^.\[\]]+")
_READS_AS_ANOTHER_TYPE = re.compile(
    r'-?[0-9]+(\.[0-9]+)?(e-?[0-9]+)?|true|false|null|NaN|-?Infinity|["[{].*'
)
_LONGEST_NAME = 80
_MOST_NAMING_COLUMNS = 3


def flatten(record: Record) -> dict[str, str]:
    """Each value by its label, in full. A number has one spelling, as it has in the digest."""
    data = from_json(record.text)
    if record.syntax == "value":
        return {record.name: _text(data)}
    if not record.tables:
        return {label or "value": text for label, text in _leaves(data, "")}
    taken: dict[str, int] = {}
    values: dict[str, str] = {}
    stored = cast("list[list[Row]]", data)
    for place, (spec, rows) in enumerate(zip(record.tables, stored, strict=True), 1):
        title = spec.title or (f"Table {place}" if len(stored) > 1 else "")
        values |= {unused(label, taken): text for label, text in _cells(title, spec, rows)}
    return values


def row_names(rows: Sequence[Value]) -> list[str] | None:
    """What each row is called, where some column tells the rows apart."""
    objects = [row for row in rows if isinstance(row, dict)]
    if len(objects) < len(rows) or not objects or len(objects[0]) < 2:
        return None
    columns = {key: [row.get(key) for row in objects] for key in objects[0]}
    texts = [cast("list[str]", cells) for cells in columns.values() if all(map(_is_name, cells))]
    key, first = next(iter(columns.items()))
    if _is_a_grid(first):
        return [f"{display(key)}={_text(cell)}" for cell in first]
    # As few columns as will do, since a later one may hold a result.
    for count in range(1, min(len(texts), _MOST_NAMING_COLUMNS) + 1):
        names = [display(", ".join(parts)) for parts in zip(*texts[:count], strict=True)]
        if len(set(names)) == len(names):
            return names
    return None


def _is_name(cell: Value) -> bool:
    return isinstance(cell, str) and 0 < len(cell) <= _LONGEST_NAME


def _is_a_grid(cells: list[Value]) -> bool:
    """Rising round numbers are settings, such as seeds or thresholds, and not results."""
    numbers = [cell for cell in cells if is_number(cell)]
    return (
        len(numbers) == len(cells) > 1
        and all(isinstance(cell, int) or len(_text(cell)) <= 4 for cell in numbers)
        and all(low < high for low, high in pairwise(numbers))
    )


def _cells(title: str, spec: TableSpec, rows: list[Row]) -> Iterator[tuple[str, str]]:
    if len(rows) == 1 and (spec.rows == "$" or not row_names(rows)):
        names = [""]
    else:
        names = row_names(rows) or [f"row {place}" for place in range(1, len(rows) + 1)]
    for name, row in zip(names, rows, strict=True):
        for column, cell in row.items():
            yield from _leaves(cell, " / ".join(filter(None, (title, name, column))))


def _leaves(value: Value, label: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and value:
        for key, item in value.items():
            if _PLAIN_KEY.fullmatch(key) and key.isprintable():
                yield from _leaves(item, f"{label}.{key}" if label else key)
            else:
                yield from _leaves(item, f"{label}[{to_json(key)}]")
    elif isinstance(value, list) and value:
        for name, item in zip(row_names(value) or range(len(value)), value, strict=True):
            yield from _leaves(item, f"{label}[{name}]")
    else:
        yield label, _text(value)


def _text(value: Value) -> str:
    if is_number(value):
        return canonical_number(str(value))
    if isinstance(value, str) and _READS_AS_ANOTHER_TYPE.fullmatch(value):
        return to_json(value)
    return display(value)
