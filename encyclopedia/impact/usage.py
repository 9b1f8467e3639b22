"""Where the book cites, names or mentions each entry."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from encyclopedia.book.scan import ChapterScan, Wanted, scan_chapters
from encyclopedia.book.terms import TermError, term_pattern
from encyclopedia.errors import Note, Problem, ReadError
from encyclopedia.formats import format_of
from encyclopedia.model import Chapter, Content, Link, Use
from encyclopedia.sources import book_files
from encyclopedia.sources.directory import RepositoryError
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File
from encyclopedia.support.cache import key_of
from encyclopedia.support.text import natural_key


class Reliance(NamedTuple):
    """A line of the book that cites an entry or names one of its ledger rows."""

    file: File
    line: int
    entry: str
    word: str  # the row's id, or "" for a citation
    text: str = ""  # of the line, with single spaces


class Usage(NamedTuple):
    scans: dict[File, ChapterScan]  # in reading order
    links: Mapping[str, Link]
    glossary: str
    absent: RepositoryError | None = None  # why the book's repository did not open

    @property
    def chapters(self) -> tuple[Chapter, ...]:
        return tuple(scan.chapter for scan in self.scans.values())

    def uses(self) -> dict[str, list[Use]]:
        uses: dict[str, list[Use]] = {}
        for file, scan in self.scans.items():
            cited = [(self.links[key].id, at) for key, _, at in scan.citations if key in self.links]
            # The glossary names everything, so a mention there says nothing.
            is_glossary = file.path.endswith(self.glossary)
            sections = {} if is_glossary else {k: list(v) for k, v in scan.mentions.items()}
            for entry_id, at in [*cited, *((entry, at) for entry, _, at, _ in scan.row_names)]:
                sections.setdefault(entry_id, []).append(at)
            citing = {entry_id for entry_id, _ in cited}
            for entry_id, headings in sections.items():
                named = tuple(sorted(set(headings) - {""}, key=natural_key))
                uses.setdefault(entry_id, []).append(Use(scan.chapter, named, entry_id in citing))
        return uses

    def reliances(self) -> list[Reliance]:
        """In reading order, and one for each line and entry."""
        found: dict[tuple[File, int, str], Reliance] = {}
        for file, scan in self.scans.items():
            cited = [
                (line, self.links[key].id, "")
                for key, line, _ in scan.citations
                if key in self.links
            ]
            named = [(line, entry_id, word) for entry_id, line, _, word in scan.row_names]
            for line, entry_id, word in sorted(cited + named):
                found.setdefault((file, line, entry_id), Reliance(file, line, entry_id, word))
        return list(found.values())

    def unknown_citations(self) -> Iterator[Reliance]:
        for file, scan in self.scans.items():
            for key, line, _ in scan.citations:
                if key not in self.links:
                    yield Reliance(file, line, key, "")


def scan_book(files: Files, contents: Iterable[Content]) -> Usage:
    """The rows of `contents` are sought. Give former ones too, for a row that was removed."""
    usage = Usage({}, files.catalog.links, book_files.book_table(files).glossary)
    try:
        if book_files.book_repo(files) is not None:
            return usage._replace(scans=_scans(files, _wanted(files, contents)))
    except RepositoryError as error:
        return usage._replace(absent=error)
    except TermError as error:
        files.report.add(*_faulty_terms(files, error))
    except ReadError as error:
        in_catalog = files.catalog.problem("error", ("book",), error.cause, error.fix)
        files.report.add(files.placed(error) or in_catalog)
    return usage


def _wanted(files: Files, contents: Iterable[Content]) -> list[Wanted]:
    rows: dict[str, set[str]] = {entry_id: set() for entry_id in files.catalog.listings}
    for content in contents:
        if link := files.catalog.links.get(content.curated.id):
            rows[link.id].update([r.name for r in content.records if r.kind == "ledger"])
    entries = (listing.entry for listing in files.catalog.listings.values())
    return [Wanted(e.id, e.title, e.book_terms, tuple(sorted(rows[e.id]))) for e in entries]


def _scans(files: Files, wanted: list[Wanted]) -> dict[File, ChapterScan]:
    memo, sought = files.cache.memo("chapters", ChapterScan), key_of(wanted)
    keys = {file: key_of(sought, file.path, file.blob) for file in book_files.chapters(files)}
    for file in (file for file in keys if not format_of(file.path).understood):
        cause = "chapters in this format cannot be read; as Markdown, citations in it may be missed"
        files.warn(file, [Note(cause, "convert it, or leave it out of [book] chapters")])
    texts = {file.path: files.text(file) for file in keys if not memo.get(keys[file])}
    fresh = scan_chapters(texts, wanted)
    return {file: memo.get(key) or memo.put(key, fresh[file.path]) for file, key in keys.items()}


def _faulty_terms(files: Files, first: TermError) -> Iterator[Problem]:
    """The scan stops at the first."""
    listings = files.catalog.listings
    yield listings[first.entry].problem("error", ("book_terms",), first.cause, first.fix)
    for listing in listings.values():
        for term in listing.entry.book_terms:
            try:
                term_pattern(term)
            except ReadError as error:
                yield listing.problem("error", ("book_terms",), error.cause, error.fix)
