"""Edits that cannot have changed an entry, though they touch a file that it reads.

Each test looks at the changed lines alone. In doubt, the entry is selected again.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from contextlib import suppress

from encyclopedia.book.book_files import chapters
from encyclopedia.catalog.keys import as_list
from encyclopedia.catalog.load import Listing
from encyclopedia.errors import ReadError
from encyclopedia.formats import without_markup
from encyclopedia.formats.markdown.cells import split_row
from encyclopedia.formats.markdown.pipe_tables import is_whole_row
from encyclopedia.history.change import Change
from encyclopedia.kinds.kind import Found
from encyclopedia.kinds.ledger.lookup import ledger_tables
from encyclopedia.sources.files import Files
from encyclopedia.support.strings import split_lines, tidy

_REACHES_FAR = re.compile(
    rb"\\(?:\w*(?:[cC]ommand|[eE]nvironment|theorem|Declare)|[gex]?def\b|let\b|if|else\b|fi\b"
    rb"|\w*(?:true|false)\b|\w*(?:toggle|bool)|endinput|exclude|todo"
    rb"|input|include|\w*[pP]ackage|documentclass|(?:begin|end)\s*\{(?:comment|verbatim|document))"
)


def plain_ledgers(files: Files) -> set[tuple[str, str]]:
    """By repository and path, but for one that is a chapter too, and searched for other rows."""
    ledgers = set()
    for table in ledger_tables(files):
        with suppress(ReadError):
            ledgers.add((table.repo, files.sources.get(table.repo).path_of(table.file)))
    with suppress(ReadError):
        ledgers -= {(file.repo, file.path) for file in chapters(files)}
    return ledgers


def edited_cells(change: Change) -> list[str] | None:
    """Those of the rows that came or went. None unless whole rows are all that changed."""
    rows, data = split_lines(change.text.decode(errors="replace")), change.new.data
    if change.uncovers or not all(map(_is_body_row, rows)):
        return None
    for region in change.regions:
        # A rule below would make a header of a row, and other text could be its continuation.
        below = data[region.new_end : change.new.lines_after(region.new_end, 2)]
        first, second, *_ = *below.decode(errors="replace").split("\n"), ""
        if first.strip() and (not _is_body_row(first) or _is_rule(second)):
            return None
    return [without_markup(cell) for row in rows for cell in split_row(tidy(row))]


def may_select(listing: Listing, sorted_cells: list[str]) -> bool:
    """Whether one of the cells, were it an id, is one that the entry asks for."""
    for wanted in as_list(listing.entry.ledger):
        index = bisect_left(sorted_cells, start := without_markup(wanted))
        if index < len(sorted_cells) and sorted_cells[index].startswith(start):
            return True
    return False


def spares_statements(change: Change, found: Iterable[Found], missing: Iterable[str]) -> bool:
    """In LaTeX: whether these blocks, these labels' absence and all definitions are as before."""
    new, old = change.new, change.old
    for start, end, old_start, old_end in change.regions:
        # From the paragraph's start, since a definition may run over lines.
        if _REACHES_FAR.search(new.data, new.paragraph_before(start), end):
            return False
        if _REACHES_FAR.search(old.data, old_start, old_end):
            return False
    if any(name.encode() in old.data for name in missing):
        return False
    for one in found:
        record, text = one.record, one.written.encode()
        if re.search(rb"\\(?:label|tag)\b.{0,20}" + re.escape(record.name.encode()), change.text):
            return False
        if b"\n%b\n" % text not in old.data and text in new.data:
            return False
    return True


def _is_rule(line: str) -> bool:
    return "-" in line and not line.strip("|-: \t")


def _is_body_row(line: str) -> bool:
    return is_whole_row(line) and bool(line.strip("|-: \t"))
