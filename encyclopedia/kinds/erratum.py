"""`errata` and `cells`: blocks chosen by a regular expression."""

from __future__ import annotations

from functools import partial

from encyclopedia.catalog.keys import Match
from encyclopedia.catalog.load import Listing
from encyclopedia.errors import Note, ReadError
from encyclopedia.formats.latex.outline import typeset_lines
from encyclopedia.formats.markdown.outline import cut, without_emphasis
from encyclopedia.formats.markdown.passages import ErrataFile, Erratum, syntax_of
from encyclopedia.formats.markdown.pipe_tables import Row, read_tables
from encyclopedia.identity import excerpt_digest, row_digest
from encyclopedia.kinds.kind import Found, Selector, Selectors, row_blocks
from encyclopedia.model import Record
from encyclopedia.sources.files import Library
from encyclopedia.sources.preamble import macros_for
from encyclopedia.sources.snapshot import File
from encyclopedia.stamps.trail import Block
from encyclopedia.support.patterns import Pattern
from encyclopedia.support.text import composed, tidy


def selectors(library: Library, listing: Listing) -> Selectors:
    for index, match in enumerate(listing.entry.cells):
        yield Selector(("cells", index), partial(_cells, library, match))
    for index, match in enumerate(listing.entry.errata):
        yield Selector(("errata", index), partial(_errata, library, match))


def errata_file(library: Library, file: File) -> ErrataFile:
    return library.parse(file, ErrataFile, syntax_of(file.path))


def row_found(file: File, row: Row) -> Found:
    fields = row.fields()
    name = without_emphasis(fields[0][1])
    record = Record("cell", name, row.text, row_digest(row.text), fields=fields)
    return Found(record, file, row_blocks(row.text, row.spans), tuple(row.spans))


def _errata(library: Library, match: Match) -> list[Found]:
    file = library.own_file(match.repo, match.file)
    found = []
    select = partial(_select_errata, library, file, match.match)
    kind = list[tuple[Erratum, str]]
    for erratum, text in library.recall("errata", kind, file, select, match.match):
        syntax = syntax_of(file.path)
        if syntax == "latex" and not Pattern(match.match).matching(typeset_lines(text.split("\n"))):
            syntax = "code"  # the erratum is in a comment, which typesetting would drop
        if "\x1b[" in text:
            cause = "this erratum holds terminal colour codes, which can hide its heading"
            library.warn(file, [Note(cause, "save the file without them", erratum.span[0])])
        macros = macros_for(library, file, text) if syntax == "latex" else ()
        digest = excerpt_digest(text, macros)
        record = Record("erratum", erratum.name, text, digest, syntax=syntax, macros=macros)
        found.append(Found(record, file, (Block(erratum.shape, text),), (erratum.span,)))
    return found


def _select_errata(library: Library, file: File, source: str) -> list[tuple[Erratum, str]]:
    pattern, document = Pattern(source), errata_file(library, file)
    shown = library.once(("shown", file), lambda: tidy("\n".join(document.visible)))
    if errata := document.around([index + 1 for index in pattern.matching_lines(shown)]):
        return [(erratum, cut(document.lines, erratum.span)) for erratum in errata]
    raise _no_match(library, file, source, "line", "in a code fence or a comment")


def _cells(library: Library, match: Match) -> list[Found]:
    file = library.own_file(match.repo, match.file)
    tables = library.parse(file, read_tables)
    texts = (composed(row.text.partition("\n")[0]) for row in tables.rows)
    rows = [tables.rows[index] for index in Pattern(match.match).matching(texts)]
    if not rows:
        raise _no_match(library, file, match.match, "table row", "outside the rows of a table")
    firsts = {row.numbers[0] for row in rows}
    library.warn(file, [note for note in tables.notes if note.line in firsts])
    return [row_found(file, row) for row in rows]


def _no_match(library: Library, file: File, source: str, what: str, hidden: str) -> ReadError:
    lines = library.lines(file)
    if found := Pattern(source).matching(lines):
        fix = f"line {found[0] + 1} matches, but it stands {hidden}"
    elif found := Pattern(source, ignore_case=True).matching(lines):
        fix = f"line {found[0] + 1} matches in another letter case"
    elif found := Pattern(source).matching(" ".join(line.split()) for line in lines):
        fix = f"line {found[0] + 1} matches but for a double or no-break space: write \\s+ there"
    else:
        fix = "it is a regular expression, tried line by line: escape ( ) [ ] | . * + ?"
    return ReadError(f"no {what} matches '{source}' in {library.at(file)}", fix)
