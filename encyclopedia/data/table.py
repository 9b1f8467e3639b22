"""A table as the writers get it."""

from encyclopedia.data.values import Value
from encyclopedia.model import Chart, Frozen

Row = dict[str, Value]
"""Cells by column title. A missing value has no key; null is None."""


class Table(Frozen):
    """All strings are plain text, for the writer to escape."""

    title: str  # may be ""
    columns: tuple[str, ...]  # the titles of those shown
    numeric: tuple[bool, ...]  # for each of `columns`
    rows: tuple[tuple[str | None, ...], ...]  # those shown; None is a missing value
    total: int  # how many rows there are
    note: str = ""  # sentences on whatever is left out, rows too. Show it under the table
    chart: Chart | None = None
    all_columns: tuple[str, ...] = ()
    data: tuple[Row, ...] = ()  # every row, unformatted, for the chart and the CSV
