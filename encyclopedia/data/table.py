"""A table as the writers get it."""

from encyclopedia.data.values import Value
from encyclopedia.model import Chart, Frozen

Row = dict[str, Value]
"""Cells by column title. A missing value has no key; null is None."""

_LINE, _WRAPPED, _GUTTER = 80, 36, 3  # characters


class Table(Frozen):
    """A table of a measurement. All its strings are plain text, for the writer to escape."""

    title: str  # may be ""
    columns: tuple[str, ...]  # the titles of those shown
    numeric: tuple[bool, ...]  # for each of `columns`
    rows: tuple[tuple[str | None, ...], ...]  # those shown; None is a missing value
    total: int  # how many rows there are
    note: str = ""  # sentences on whatever is left out, rows too. Show it under the table
    further: int = 0  # the tables after it that are not shown
    chart: Chart | None = None
    all_columns: tuple[str, ...] = ()
    data: tuple[Row, ...] = ()  # every row, unformatted, for the chart and the CSV
    rounded: tuple[tuple[str | None, ...], ...] = ()  # `rows` for reading, if any cell differs

    @property
    def is_wide(self) -> bool:
        """Whether the table needs more room than the text of a page has."""
        columns = zip(self.columns, *(self.rounded or self.rows), strict=True)
        widths = (max(len(cell or "") for cell in column) for column in columns)
        return sum(min(width, _WRAPPED) + _GUTTER for width in widths) > _LINE
