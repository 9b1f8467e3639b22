"""The tables, charts and figure of an entry, and the files that they add to the site."""

from __future__ import annotations

from msgspec import Struct

from encyclopedia import markup
from encyclopedia.data.tables import Table, table_csv, tables
from encyclopedia.errors import Note, ReadError
from encyclopedia.model import Curated, Record


class Exhibit(Struct, frozen=True):
    table: Table
    csv: str  # a path in the site
    chart: str = ""  # SVG
    chart_file: str = ""


class Exhibits:
    """`name` sets these files apart from those of other entries and revisions."""

    def __init__(self, name: str) -> None:
        self.files: dict[str, bytes] = {}
        self.notes: list[Note] = []
        self._name, self._tables = name, 0

    def figure(self, curated: Curated) -> str:
        """The path of the entry's figure, or "" if it has none that can be shown."""
        if not curated.figure:
            return ""
        try:
            return self._add(f"figures/{self._name}.svg", markup.safe_svg(curated.figure))
        except ReadError as error:
            file = f"figures/{curated.id}.svg"
            self.notes.append(
                Note(f"{error.cause}, so it is left out", error.fix, error.line, file)
            )
            return ""

    def of(self, measurement: Record) -> list[Exhibit]:
        shown = []
        for table in tables(measurement):
            self._tables += 1
            name = f"{self._name}.{self._tables}"
            csv = self._add(f"data/tables/{name}.csv", table_csv(table))
            chart = self._chart(table)
            shown.append(
                Exhibit(table, csv, chart, chart and self._add(f"charts/{name}.svg", chart))
            )
        return shown

    def _chart(self, table: Table) -> str:
        if table.chart is None:
            return ""
        from encyclopedia.charts.drawing import chart_svg

        try:
            return chart_svg(table)
        except ReadError as error:
            self.notes.append(Note(f"{error.cause}, so the chart is left out", error.fix))
            return ""

    def _add(self, path: str, text: str) -> str:
        self.files[path] = text.encode()
        return path
