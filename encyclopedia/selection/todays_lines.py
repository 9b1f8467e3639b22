"""Moves the warnings of pages from a stamp's place to today's, which is where one can mend them."""

from collections.abc import Iterable, Iterator
from functools import cache

from encyclopedia.errors import Note, Problem
from encyclopedia.kinds.kind import Found
from encyclopedia.model import Edition, Record
from encyclopedia.selection.drafts import select_entry
from encyclopedia.sources.files import Files


def page_warnings(
    files: Files, edition: Edition, notes: Iterable[tuple[str, Note]]
) -> Iterator[Problem]:
    """`notes` come with the ids of their entries.

    A page knows only its stamps, so that it need not be made again when its lines move. So each
    entry that has such a warning is selected once more.
    """
    stamped = {page.content.curated.id: page.content.records for page in edition.pages}

    @cache
    def selected(entry: str) -> list[Found]:
        return list(select_entry(files, files.catalog.listings[entry]).found)

    for entry, note in notes:
        records = [one for one in stamped.get(entry, ()) if one.digest == note.record]
        twins = (
            [one for one in selected(entry) if one.record.digest == note.record] if records else []
        )
        placed = [
            Problem("warning", files.label(found.file), line, note.cause, note.fix)
            for found in twins
            if found.file
            for line in _lines_today(note, records, found)
        ]
        yield from placed or [files.catalog.warning(entry, note)]


def _lines_today(note: Note, records: list[Record], found: Found) -> Iterator[int]:
    for record in records:
        for stamp, (first, _) in zip(record.stamps, found.spans, strict=False):
            if note.line and stamp.lines and stamp.lines[0] <= note.line <= stamp.lines[1]:
                yield first + note.line - stamp.lines[0]
                return
