"""Each entry with all its records, not yet stamped."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from encyclopedia.book.scan import names_entry
from encyclopedia.catalog.keys import as_list
from encyclopedia.catalog.load import Catalog, Listing
from encyclopedia.errors import Problem, ReadError, nearest
from encyclopedia.formats.markdown.glossary import with_neighbours
from encyclopedia.identity import revision_of
from encyclopedia.kinds import erratum as matches
from encyclopedia.kinds import measurement as data
from encyclopedia.kinds.invariance import tests_by_entry
from encyclopedia.kinds.kind import FileError, Found, Selector
from encyclopedia.kinds.ledger.lookup import Claims
from encyclopedia.kinds.reference import Key, Pointers
from encyclopedia.model import Content, Curated, Link, Stamp
from encyclopedia.sources.book import Book
from encyclopedia.sources.directory import RepositoryError
from encyclopedia.sources.files import Library

KeptReferences = Mapping[str, Mapping[str, Stamp]]
"""By entry and by the reference as written: the stamp that it was first released with."""


class Draft(NamedTuple):
    listing: Listing
    content: Content  # its records are those of `groups`, without stamps
    groups: list[list[Found]]  # one for each selector
    related: tuple[Link, ...]
    warned: bool  # gathering it added to the report
    names_commits: bool

    @property
    def found(self) -> Iterator[Found]:
        return chain.from_iterable(self.groups)


class Gatherer:
    def __init__(self, library: Library, kept: KeptReferences) -> None:
        self.library, self.kept = library, kept
        self.claims, self.book = Claims(library), Book(library)
        self._unopened: dict[str, Problem] = {}

    @property
    def unopened(self) -> list[Problem]:
        """The errors for repositories that are needed and cannot be opened."""
        return list(self._unopened.values())

    @cached_property
    def drafts(self) -> dict[str, Draft]:
        return self.drafts_of(list(self.library.catalog.listings.values()))

    @property
    def contents(self) -> list[Content]:
        return [draft.content for draft in self.drafts.values()]

    def drafts_of(self, listings: list[Listing]) -> dict[str, Draft]:
        data.read_ahead(self.library, listings)
        drafts = {listing.entry.id: self.draft(listing) for listing in listings}
        for error in self.library.sources.survey()[1]:
            if error.name not in self._unopened:
                self._report_repository(error, needed=not error.absent)
        return drafts

    def draft(self, listing: Listing) -> Draft:
        library, entry, told = self.library, listing.entry, self.library.report.told
        selectors = chain(
            self.book.selectors(listing),
            self.claims.selectors(listing),
            data.selectors(library, listing),
            matches.selectors(library, listing),
        )
        gaps: list[str] = []
        groups = [self._select(listing, selector, gaps) for selector in selectors]
        groups = _without_repeats([*groups, self._tests.get(entry.id, [])])
        curated = _curated(library.catalog, listing)
        pointers = Pointers(library, listing, self.kept.get(entry.id, {}))
        for key, text in _curated_texts(listing, curated):
            pointers.read(key, text)
        for test in self._tests.get(entry.id, ()):
            for _, text in test.record.fields:
                pointers.read_references((), text)
        groups += [[found] for found in pointers.references.values()]
        records = tuple(found.record for group in groups for found in group)
        revision = revision_of(curated, records)
        content = Content(
            curated, revision, records, pointers.links, pointers.commit_urls, tuple(gaps)
        )
        related = self._related(listing)
        warned = library.report.told > told
        return Draft(listing, content, groups, related, warned, pointers.names_commits)

    @cached_property
    def _tests(self) -> dict[str, list[Found]]:
        return tests_by_entry(self.library)

    def _select(self, listing: Listing, selector: Selector, gaps: list[str]) -> list[Found]:
        try:
            group = selector.find()
            return (
                [self._set_aside(listing, found) for found in group]
                if _is_strict(listing)
                else group
            )
        except ReadError as error:
            self.report(listing, selector.key, error)
            gaps.append(
                f"{error.file}: {error.cause}" if isinstance(error, FileError) else error.cause
            )
            return []

    def report(self, listing: Listing, key: Key, error: ReadError) -> None:
        """Each fault is told where it can be mended."""
        if isinstance(error, RepositoryError):
            self._report_repository(error, needed=True)
        elif isinstance(error, FileError):
            self.library.report.error(
                self.library.label(error.file), error.line, error.cause, error.fix
            )
        else:
            self.library.report.add(listing.problem("error", key, error.cause, error.fix))

    def _report_repository(self, error: RepositoryError, *, needed: bool) -> None:
        main = self.library.catalog.main
        cause = error.cause if needed else f"{error.cause}; any registries in it are left out"
        line = main.line("repos", error.name)
        problem = Problem("error" if needed else "warning", main.name, line, cause, error.fix)
        self.library.report.add(problem)
        if needed:
            self._unopened[error.name] = problem

    def _set_aside(self, listing: Listing, found: Found) -> Found:
        record, entry = found.record, listing.entry
        if record.kind not in ("ledger", "equation") or not found.file:
            return found
        text = record.text
        if record.kind == "equation":
            text = with_neighbours(self.library.lines(found.file), found.spans[0])
        if names_entry(text, entry.title, entry.book_terms):
            return found
        return found._replace(record=replace(record, aside=True))

    def _related(self, listing: Listing) -> tuple[Link, ...]:
        links = self.library.catalog.links
        for index, name in enumerate(listing.entry.related):
            if name not in links:
                fix = nearest(name, links, "ids") or "add that entry, or remove it here"
                problem = listing.problem(
                    "warning", ("related", index), f'no related entry "{name}"', fix
                )
                self.library.report.add(problem)
        return tuple(dict.fromkeys(links[name] for name in listing.entry.related if name in links))


def _is_strict(listing: Listing) -> bool:
    if listing.entry.strict is not None:
        return listing.entry.strict
    return listing.volume is None and listing.entry.kind not in ("result", "correction")


def _without_repeats(groups: Iterable[list[Found]]) -> list[list[Found]]:
    """Two selectors of one entry may choose the same block."""
    seen: set[object] = set()
    kept = []
    for group in groups:
        fresh = []
        for found in group:
            key = (
                found.record.kind,
                found.record.digest,
                found.record.note,
                found.file,
                found.spans,
            )
            if key not in seen:
                seen.add(key)
                fresh.append(found)
        if fresh:
            kept.append(fresh)
    return kept


def _curated(catalog: Catalog, listing: Listing) -> Curated:
    entry, volume = listing.entry, listing.volume
    return Curated(
        id=entry.id,
        kind=entry.kind,
        title=entry.title,
        definition=entry.definition,
        known_as="; ".join(as_list(entry.known_as)),
        conditions=entry.conditions,
        first_stated=entry.first_stated,
        example=catalog.examples.get(entry.id, ""),
        figure=catalog.figures.get(entry.id, ""),
        caption=catalog.captions.get(entry.id, ""),
        standing=entry.standing or (volume.standing if volume else ""),
        reviewed=entry.reviewed,
        online_page=entry.online_page,
        volume=volume,
        aliases=entry.aliases,
    )


def _curated_texts(listing: Listing, curated: Curated) -> Iterator[tuple[Key, str]]:
    for name in ("definition", "known_as", "first_stated", "standing", "example", "caption"):
        if text := getattr(curated, name):
            yield (name,), text
    for index, condition in enumerate(curated.conditions):
        yield ("conditions", index), condition
    for index, result in enumerate(listing.entry.results):
        yield ("results", index, "note"), result.note
