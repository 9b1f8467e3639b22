"""Where the book cites, names or mentions each entry."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from encyclopedia.book.scan import ChapterScan, TermError, Wanted, scan_chapters
from encyclopedia.book.terms import term_pattern
from encyclopedia.errors import ReadError
from encyclopedia.kinds.kind import FileError
from encyclopedia.model import Chapter, Content, Use
from encyclopedia.selection.drafts import Gatherer
from encyclopedia.sources.book import Book
from encyclopedia.sources.directory import RepositoryError
from encyclopedia.sources.snapshot import File
from encyclopedia.support.cache import key_of
from encyclopedia.support.text import natural_key
from encyclopedia.support.workers import Pool

_LONG_BOOK = 2**20  # characters


class Reliance(NamedTuple):
    """A line of the book that cites an entry or names one of its ledger rows."""

    file: File
    line: int
    entry: str
    word: str  # the row's id, or "" for a citation


class Elsewhere(NamedTuple):
    """Where a long book can be scanned, and what to do while it is."""

    pool: Pool
    meanwhile: Callable[[], object]


class Usage:
    def __init__(
        self,
        gatherer: Gatherer,
        contents: Iterable[Content],
        book: Book | None = None,
        elsewhere: Elsewhere | None = None,
    ) -> None:
        """The rows of `contents` are sought. Give former ones too, for a row that was removed.

        `book` is the one to scan, if it is not the one that the records come from.
        """
        self._gatherer, self._book = gatherer, book or gatherer.book
        self._library = self._book.library
        self._links = self._library.catalog.links
        self.absent: RepositoryError | None = None
        self.scans: dict[File, ChapterScan] = {}
        main = self._library.catalog.main
        try:
            if self._book.repo is not None:
                self.scans = self._scan(self._wanted(contents), elsewhere)
        except RepositoryError as error:
            self.absent = error
        except TermError as error:
            gatherer.report(self._library.catalog.listings[error.entry], ("book_terms",), error)
            self._report_every_faulty_term()
        except FileError as error:
            self._library.report.error(
                self._library.label(error.file), error.line, error.cause, error.fix
            )
        except ReadError as error:
            self._library.report.error(main.name, main.line("book"), error.cause, error.fix)

    @property
    def chapters(self) -> tuple[Chapter, ...]:
        return tuple(scan.chapter for scan in self.scans.values())

    def uses(self) -> dict[str, list[Use]]:
        uses: dict[str, list[Use]] = {}
        for file, scan in self.scans.items():
            cited = [
                (self._links[key].id, at) for key, _, at in scan.citations if key in self._links
            ]
            # The glossary names everything, so a mention there says nothing.
            is_glossary = file.path.endswith(self._book.table.glossary)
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
                (line, self._links[key].id, "")
                for key, line, _ in scan.citations
                if key in self._links
            ]
            named = [(line, entry_id, word) for entry_id, line, _, word in scan.row_names]
            for line, entry_id, word in sorted(cited + named):
                found.setdefault((file, line, entry_id), Reliance(file, line, entry_id, word))
        return list(found.values())

    def unknown_citations(self) -> Iterator[Reliance]:
        for file, scan in self.scans.items():
            for key, line, _ in scan.citations:
                if key not in self._links:
                    yield Reliance(file, line, key, "")

    def _report_every_faulty_term(self) -> None:
        """The scan stops at the first."""
        for listing in self._library.catalog.listings.values():
            for term in listing.entry.book_terms:
                try:
                    term_pattern(term)
                except ReadError as error:
                    self._gatherer.report(listing, ("book_terms",), error)

    def _wanted(self, contents: Iterable[Content]) -> list[Wanted]:
        listings = self._library.catalog.listings
        rows: dict[str, set[str]] = {entry_id: set() for entry_id in listings}
        for content in contents:
            if link := self._links.get(content.curated.id):
                rows[link.id].update([r.name for r in content.records if r.kind == "ledger"])
        entries = (listing.entry for listing in listings.values())
        return [Wanted(e.id, e.title, e.book_terms, tuple(sorted(rows[e.id]))) for e in entries]

    def _scan(self, wanted: list[Wanted], elsewhere: Elsewhere | None) -> dict[File, ChapterScan]:
        memo, sought = self._library.cache.memo("chapters", ChapterScan), key_of(wanted)
        keys: Mapping[File, bytes] = {
            file: key_of(sought, file.path, file.blob) for file in self._book.chapters
        }
        texts = {file.path: self._library.text(file) for file in keys if not memo.get(keys[file])}
        if elsewhere and elsewhere.pool.most > 1 and sum(map(len, texts.values())) > _LONG_BOOK:
            scanning = elsewhere.pool.submit(scan_chapters, texts, wanted)
            elsewhere.meanwhile()
            fresh = scanning.result()
        else:
            fresh = scan_chapters(texts, wanted)
        return {
            file: memo.get(key) or memo.put(key, fresh[file.path]) for file, key in keys.items()
        }
