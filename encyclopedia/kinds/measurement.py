"""`results`, `values` and `lean`: records that are whole files."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from encyclopedia import data as measurements
from encyclopedia.catalog.keys import Result, Value, as_list
from encyclopedia.catalog.load import Listing
from encyclopedia.data import Selection
from encyclopedia.errors import ReadError
from encyclopedia.identity import data_digest, excerpt_digest, value_digest
from encyclopedia.kinds.kind import FileError, Found, Selector, Selectors
from encyclopedia.model import Record
from encyclopedia.paths import stem
from encyclopedia.sources.files import Library
from encyclopedia.sources.snapshot import File
from encyclopedia.stamps.walk import WHOLE_FILE

_UNSAFE_IN_NAME = re.compile(r"[^A-Za-z0-9_-]+")
# Served under any other suffix, a data file could be run as a page.
_DATA_SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv")


def selectors(library: Library, listing: Listing) -> Selectors:
    entry = listing.entry
    for index, result in enumerate(entry.results):
        yield Selector(("results", index), partial(_result, library, result))
    for index in range(len(entry.values)):
        yield Selector(("values", index), partial(_value, library, listing, index))
    for index, name in enumerate(as_list(entry.lean)):
        yield Selector(("lean", index), partial(_proof, library, name))


def read_ahead(library: Library, listings: Iterable[Listing]) -> None:
    """With an empty cache every data file will be read, and git can start on them now."""
    if library.cache.is_cold:
        for listing in listings:
            for result in listing.entry.results:
                with suppress(ReadError):
                    snapshot = library.sources.get(result.repo)
                    snapshot.expect(snapshot.own_file(result.file))


def site_copy(path: str, blob: str, suffix: str) -> str:
    """Where the site keeps a file of a repository."""
    name = _UNSAFE_IN_NAME.sub("-", posixpath.splitext(posixpath.basename(path))[0])[:80]
    return f"data/{stem(name.strip('-').lower() or 'file')}.{blob[:12]}{suffix}"


def download_path(path: str, blob: str) -> str:
    suffix = posixpath.splitext(path)[1].lower()
    return site_copy(path, blob, suffix if suffix in _DATA_SUFFIXES else ".txt")


def lean_file(library: Library, written: str) -> File:
    repo, colon, path = written.partition(":")
    if not colon:
        raise ReadError(f'"{written}" names no repository', 'write it as "repo:path/File.lean"')
    return library.own_file(repo, path)


def _selection(
    library: Library, file: File, select: Callable[..., Selection], what: object
) -> Selection:
    def compute() -> Selection:
        text = library.text(file)
        try:
            return select(text, file.path, what)
        except ReadError as error:
            if error.line:
                raise FileError(file, error) from None
            raise ReadError(f"{library.at(file)}: {error.cause}", error.fix) from None

    selection = library.recall("measurements", Selection, file, compute, what)
    library.warn(file, selection.notes)
    return selection


def _result(library: Library, result: Result) -> list[Found]:
    file = library.own_file(result.repo, result.file)
    selection = _selection(library, file, measurements.select, result.tables)
    record = Record(
        "measurement",
        file.path,
        selection.text,
        data_digest(selection.digest, result.tables),
        syntax="data",
        note=result.note,
        tables=result.tables,
        run_commit=selection.run_commit,
    )
    return [Found(record, file, (WHOLE_FILE,))]


def _value(library: Library, listing: Listing, index: int) -> list[Found]:
    value = listing.entry.values[index]
    if any(earlier.name == value.name for earlier in listing.entry.values[:index]):
        raise ReadError(f'two values are named "{value.name}"', "give each its own name")
    file = library.own_file(value.repo, value.file)
    selection = _selection(library, file, measurements.select_value, value.path)
    try:
        printed = measurements.print_value(selection.text, value.printed, value.format)
    except ReadError as error:
        # The record stays, so that `status` can show how the value moved.
        cause = f'value "{value.name}" ({value.path} in {library.at(file)}): {error.cause}'
        library.report.add(listing.problem("error", ("values", index, "printed"), cause, error.fix))
        printed = selection.text
    return [Found(_value_record(value, selection, printed), file, (WHOLE_FILE,))]


def _value_record(value: Value, selection: Selection, printed: str) -> Record:
    digest = value_digest(value.name, selection.digest, value.printed, value.format)
    return Record(
        "measurement",
        value.name,
        selection.text,
        digest,
        syntax="value",
        note=printed,
        run_commit=selection.run_commit,
    )


def _proof(library: Library, written: str) -> list[Found]:
    file = lean_file(library, written)
    text, check = "\n".join(library.lines(file)), library.catalog.lean_checks.get(file.blob)
    record = Record("lean", file.path, text, excerpt_digest(text), syntax="lean", check=check)
    return [Found(record, file, (WHOLE_FILE,))]
