"""`results`: a data file, or the tables that the catalogue declares over it."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

from encyclopedia import data
from encyclopedia.catalog.keys import Result
from encyclopedia.catalog.load import Listing
from encyclopedia.data.table import Table
from encyclopedia.errors import ReadError
from encyclopedia.identity import data_digest
from encyclopedia.kinds.kind import Found, Kind, Placed
from encyclopedia.markup import blocks
from encyclopedia.markup.composer import Composer
from encyclopedia.model import Record
from encyclopedia.paths import site_copy
from encyclopedia.sources.files import FileError, Files
from encyclopedia.sources.snapshot import File
from encyclopedia.stamps.walk import WHOLE_FILE
from encyclopedia.tree import Node, Nodes

# Served under any other suffix, a data file could be run as a page.
_DATA_SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv")
_JSON_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"(:?)')


class Exhibit(Struct, frozen=True):
    """A table of the page, with its files."""

    table: Table
    csv: str  # a path in the site
    chart: str = ""  # SVG
    chart_file: str = ""


_Arranged = list[tuple[Record, list[Exhibit]]]


class Measurement(Kind):
    name, key, label, origin = "measurement", "results", "Measurement", "Computed"
    section, variable = "measurements", "measurements"

    def foresee(self, listings: Iterable[Listing], files: Files) -> None:
        for listing in listings if files.cache.is_cold else ():
            for result in listing.entry.results:
                with suppress(ReadError):
                    files.sources.get(result.repo).expect(files.file(result.repo, result.file))

    def select(self, wanted: Result, listing: Listing, files: Files) -> list[Found]:
        file = files.file(wanted.repo, wanted.file)
        selection = selected(files, file, data.select, wanted.tables)
        record = Record(
            "measurement",
            file.path,
            selection.text,
            data_digest(selection.digest, wanted.tables),
            syntax="data",
            note=wanted.note,
            tables=wanted.tables,
            run_commit=selection.run_commit,
        )
        return [Found(record, file, (WHOLE_FILE,))]

    def stamped(self, record: Record, file: File) -> Record:
        path = record.stamps[0].path
        suffix = posixpath.splitext(path)[1].lower()
        download = site_copy(path, file.blob, suffix if suffix in _DATA_SUFFIXES else ".txt")
        return replace(record, name=path, download=download)

    def arrange(self, records: list[Record], composer: Composer) -> _Arranged:
        names = (f"{composer.stem}.{number}" for number in count(1))
        return [(record, list(_exhibits(record, names, composer))) for record in records]

    def show(self, arranged: _Arranged, composer: Composer) -> Nodes:
        shown: Nodes = []
        for record, exhibits in arranged:
            link = Node("link", ["The whole file"], quote(record.download))
            whole: Nodes = [" ", link, "."] if record.download else []
            shown += composer.curated(record.note)
            shown += [block for exhibit in exhibits for block in _shown(exhibit)]
            shown.append(blocks.source(self.origin, [record], *whole))
        return shown

    def evidence(self, placed: Placed) -> tuple[int, str, str]:
        records = (*placed[self.name], *placed["value"])
        return len({(at.repo, at.path) for one in records for at in one.stamps}), "data file", ""

    def searched(self, record: Record, composer: Composer) -> Nodes:
        keys = dict.fromkeys(key for key, colon in _JSON_STRING.findall(record.text) if colon)
        names = " ".join([record.name, *(table.title for table in record.tables), *keys])
        return [*composer.curated(record.note), blocks.paragraph(names)]

    def compared(self, record: Record) -> dict[str, str]:
        return data.flatten(record) | ({"curated note": record.note} if record.note else {})


def selected(
    files: Files, file: File, select: Callable[..., data.Selection], what: object
) -> data.Selection:
    def compute() -> data.Selection:
        text = files.text(file)
        try:
            return select(text, file.path, what)
        except ReadError as error:
            if error.line:
                raise FileError(file, error) from None
            raise ReadError(f"{files.at(file)}: {error.cause}", error.fix) from None

    selection = files.recall("measurements", data.Selection, file, compute, what)
    files.warn(file, selection.notes)
    return selection


def _exhibits(record: Record, names: Iterator[str], composer: Composer) -> Iterator[Exhibit]:
    from encyclopedia.charts.drawing import chart_svg
    from encyclopedia.data.tables import table_csv, tables

    for table, name in zip(tables(record), names, strict=False):
        csv = composer.add_file(f"data/tables/{name}.csv", table_csv(table))
        try:
            chart = chart_svg(table)
        except ReadError as error:
            composer.warn(None, "", f"{error.cause}, so the chart is left out", error.fix)
            chart = ""
        yield Exhibit(table, csv, chart, chart and composer.add_file(f"charts/{name}.svg", chart))


def _shown(exhibit: Exhibit) -> Iterator[Node]:
    table, missing = exhibit.table, Node("em", ["missing"])
    if table.title:
        yield blocks.paragraph(blocks.strong(blocks.title(table.title)))
    if exhibit.chart_file:
        yield blocks.paragraph(Node("image", [table.title or "Chart"], exhibit.chart_file))
    rows: list[list[Nodes]] = [[[blocks.title(column)] for column in table.columns]]
    rows += [[[missing if c is None else blocks.literal(c)] for c in row] for row in table.rows]
    alignments = ["right" if numeric else "" for numeric in table.numeric]
    yield blocks.table(rows, alignments) if alignments else blocks.paragraph("No rows.")
    link = Node("link", ["CSV"], exhibit.csv)
    yield (
        blocks.paragraph(blocks.literal(table.note), " ", link)
        if table.note
        else Node("download", [link])
    )
