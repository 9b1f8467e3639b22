"""The tables that a page shows for a measurement, and their download."""

import csv
import io
from collections.abc import Sequence
from typing import TypeGuard, cast

from msgspec.structs import replace

from encyclopedia.data.derived import derive
from encyclopedia.data.joining import joined_tables
from encyclopedia.data.printing import display
from encyclopedia.data.reading import from_json
from encyclopedia.data.rounding import digits_for, rounded
from encyclopedia.data.rows import FILE, column_titles
from encyclopedia.data.table import Row, Table
from encyclopedia.data.values import Value, is_number, stands_for_a_gap, to_json
from encyclopedia.model import Column, Record, TableSpec
from encyclopedia.support.strings import counted, listed

DECLARED_ROWS = 200
DERIVED_ROWS = 50
DERIVED_COLUMNS = 24
DERIVED_TABLES = 30
LIST_ITEMS = 12

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def tables(*records: Record) -> list[Table]:
    """Return the tables of one record, or of the files of a pattern.

    They are the declared tables, or else those that the shape of the data suggests.
    """
    specs, is_pattern = records[0].tables, bool(records[0].heading)
    data = cast("Value", joined_tables(records)) if is_pattern else from_json(records[0].text)
    stored = cast("list[list[Row]]", data)
    if specs:
        return [
            _table(_with_files(spec) if is_pattern else spec, rows, is_derived=False)
            for spec, rows in zip(specs, stored, strict=True)
        ]
    grids = derive(cast("Value", stored[0]) if is_pattern else data)
    shown = [
        _table(TableSpec(title=title and display(title)), rows, is_derived=True)
        for title, rows in grids[:DERIVED_TABLES]
    ]
    if hidden := len(grids) - len(shown):
        more = f"The data file holds {counted(hidden, 'further table')}, not shown here."
        shown[-1] = replace(shown[-1], note=f"{shown[-1].note} {more}".lstrip(), further=hidden)
    return shown


def table_csv(table: Table) -> str:
    """Return every row and column of a table as CSV, unrounded. A missing value is empty."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(_csv_cell, table.all_columns))
    writer.writerows(
        [_csv_cell(row[title]) if title in row else "" for title in table.all_columns]
        for row in table.data
    )
    return out.getvalue()


def _csv_cell(cell: Value) -> str:
    if not isinstance(cell, str):
        return str(cell) if is_number(cell) else to_json(cell)
    text = cell and display(cell)
    # A spreadsheet would run it as a formula; the apostrophe marks it as text.
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _table(spec: TableSpec, data: list[Row], *, is_derived: bool) -> Table:
    formats = {column.title: column.format for column in spec.columns}
    every = tuple(formats) or column_titles(data)
    titles = every if formats else every[:DERIVED_COLUMNS]
    rows = data[: DERIVED_ROWS if is_derived else DECLARED_ROWS]
    cells = {title: [row[title] for row in rows if title in row] for title in titles}
    counts = (len(rows), len(data), "rows"), (len(titles), len(every), "columns")
    left_out = [f"the first {n:,} of {total:,} {what}" for n, total, what in counts if n < total]
    if any(_is_long(cell) for column in cells.values() for cell in column):
        left_out.append(f"the first {LIST_ITEMS} items of each long list")

    def printed(digits: dict[str, int]) -> tuple[tuple[str | None, ...], ...]:
        styles = [(title, formats.get(title, ""), digits.get(title, 0)) for title in titles]
        return tuple(
            tuple([_text(row[t], format, most) if t in row else None for t, format, most in styles])
            for row in rows
        )

    exact = brief = printed({})
    if is_derived:
        brief = printed({title: digits_for(map(_head, cells[title])) for title in titles})
    return Table(
        title=spec.title,
        columns=tuple([title and display(title) for title in titles]),
        numeric=tuple(map(_is_numeric, cells.values())),
        rows=exact,
        total=len(data),
        note=f"Showing {listed(left_out)}. The download holds the rest." if left_out else "",
        chart=spec.chart,
        all_columns=every,
        data=tuple(data),
        rounded=() if brief == exact else brief,
    )


def _with_files(spec: TableSpec) -> TableSpec:
    if not spec.columns:
        return spec
    columns = (replace(one, title=f"{FILE}′") if one.title == FILE else one for one in spec.columns)
    return replace(spec, columns=(Column(FILE, ""), *columns))


def _head(cell: Value) -> Value:
    return cell[:LIST_ITEMS] if _is_long(cell) else cell


def _is_long(cell: Value) -> TypeGuard[list[Value]]:
    return isinstance(cell, list) and len(cell) > LIST_ITEMS


def _is_numeric(cells: Sequence[Value]) -> bool:
    others = [cell for cell in cells if not is_number(cell)]
    return len(others) < len(cells) and all(map(stands_for_a_gap, others))


def _text(cell: Value, format: str, digits: int = 0) -> str:
    text = display(rounded(_head(cell), digits) if digits else _head(cell), format)
    return f"{text[:-1]}, … {len(cell) - LIST_ITEMS:,} more]" if _is_long(cell) else text
