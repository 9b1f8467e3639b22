"""`equations`, `glossary` and `book_records`: records from the book."""

from __future__ import annotations

import re
from functools import cached_property, partial

from encyclopedia.catalog.keys import BookTable
from encyclopedia.catalog.load import Listing
from encyclopedia.errors import Note, ReadError, nearest
from encyclopedia.formats.latex import macros as latex
from encyclopedia.formats.markdown import glossary as chapters
from encyclopedia.formats.markdown.outline import cut, without_emphasis
from encyclopedia.formats.markdown.passages import syntax_of
from encyclopedia.identity import excerpt_digest
from encyclopedia.kinds.erratum import row_found
from encyclopedia.kinds.kind import Found, Selector, Selectors
from encyclopedia.model import Record, Span
from encyclopedia.sources import preamble as papers
from encyclopedia.sources.files import Library
from encyclopedia.sources.snapshot import File, Snapshot
from encyclopedia.stamps.trail import Block

_DEFAULT_CHAPTERS = tuple(
    f"chapters/{start}*.{suffix}"
    for start in ("primer_", "ch", "appendix_")
    for suffix in ("md", "tex")
)
_LABELLED = re.compile(r"([^:]+):(.+?)#(.+)")
_Tagged = tuple[str, Span, str]  # tag, lines, text


class Book:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.table = library.catalog.book or BookTable()

    def selectors(self, listing: Listing) -> Selectors:
        entry = listing.entry
        if entry.glossary and not entry.definition:
            yield Selector(("glossary",), partial(self._definition, entry.glossary))
        for index, name in enumerate(entry.equations):
            yield Selector(("equations", index), partial(self._equation, name))
        for index, source in enumerate(entry.book_records):
            yield Selector(("book_records", index), partial(self._sources, source))

    @cached_property
    def repo(self) -> str | None:
        """None if the catalogue has no book."""
        if self.table.repo:
            return self.table.repo
        sources = self.library.sources
        holders = sources.holding(self.table.glossary)
        if not holders and self.table.chapters:
            holders = [s.name for s in sources.survey()[0] if s.glob(self.table.chapters[0])]
        volumes = {volume.repo for volume in self.library.catalog.volumes}
        holders = [name for name in holders if name not in volumes] or holders
        if len(holders) > 1:
            cause = f"the book could be any of {', '.join(holders)}"
            raise ReadError(cause, 'say which: [book] repo = "NAME"')
        return holders[0] if holders else None

    @property
    def snapshot(self) -> Snapshot:
        if self.repo is None:
            cause = f"there is no book: no repository here holds {self.table.glossary}"
            unopened = self.library.sources.first_failure()
            raise unopened or ReadError(cause, "name its repo and chapters under [book]")
        return self.library.sources.get(self.repo)

    @cached_property
    def chapters(self) -> list[File]:
        snapshot = self.snapshot
        paths: list[str] = []
        for pattern in self.table.chapters or _DEFAULT_CHAPTERS:
            paths += (found := snapshot.glob(pattern))
            if self.table.chapters and not found:
                main = self.library.catalog.main
                cause = f'no file of the book matches "{pattern}"'
                fix = "write it from the top of the book's repository, and commit the chapters"
                self.library.report.warn(main.name, main.line("book", "chapters"), cause, fix)
        return list(dict.fromkeys(map(snapshot.file, paths)))

    def _definition(self, wanted: str) -> list[Found]:
        file = self.snapshot.file(self.table.glossary)
        defined = self.library.parse(file, chapters.definitions)
        for form in (str, lambda word: without_emphasis(word).casefold()):
            headword = form(chapters.headword(wanted))
            if matches := [pair for pair in defined if form(pair[0]) == headword]:
                (name, span), *others = matches
                cause = f'"{name}" is also defined at line {span[0]}, and that is the one shown'
                notes = [Note(cause, "keep one of them", lines[0]) for _, lines in others]
                self.library.warn(file, notes)
                text = cut(self.library.lines(file), span)
                record = Record("definition", name, text, excerpt_digest(text))
                return [Found(record, file, (Block("definition", text),), (span,))]
        fix = nearest(wanted, dict(defined), "headwords") or f"add a line: **{wanted}.** ..."
        raise ReadError(f'no headword "{wanted}" in {self.library.at(file)}', fix)

    def _equation(self, name: str) -> list[Found]:
        library = self.library
        if parts := _LABELLED.fullmatch(name):
            return [papers.labelled(library, library.file(parts[1], parts[2]), parts[3])]
        tagged = library.once(("tagged equations",), self._tagged_equations)
        if name not in tagged:
            return [self._by_label(name, list(tagged))]
        (file, (_, span, text)), *others = tagged[name]
        cause = f'the tag "{name}" is also at {file}:{span[0]}, and that equation is the one shown'
        for other, (_, lines, _) in others:
            library.warn(other, [Note(cause, "give each equation its own tag", lines[0])])
        if syntax_of(file.path) == "latex":
            return [papers.latex_found(library, file, name, "latex-equation", span)]
        record = Record("equation", name, text, excerpt_digest(text))
        return [Found(record, file, (Block("equation", text),), (span,))]

    def _by_label(self, name: str, tags: list[str]) -> Found:
        for file in self.chapters:
            is_latex = syntax_of(file.path) == "latex"
            if is_latex and name in self.library.parse(file, latex.labelled_blocks):
                return papers.labelled(self.library, file, name)
        cause = f'no equation tagged "{name}" in the chapters of {self._where}'
        raise ReadError(cause, nearest(name, tags, "tags") or f"write $$ ... \\tag{{{name}}} $$")

    def _tagged_equations(self) -> dict[str, list[tuple[File, _Tagged]]]:
        index: dict[str, list[tuple[File, _Tagged]]] = {}
        for file in self.chapters:
            read = partial(self._read_equations, file)
            for tagged in self.library.recall("equations", list[_Tagged], file, read):
                index.setdefault(tagged[0], []).append((file, tagged))
        return index

    def _read_equations(self, file: File) -> list[_Tagged]:
        lines = self.library.lines(file)
        tagged = chapters.tagged_equations(lines, latex=syntax_of(file.path) == "latex")
        return [(tag, span, cut(lines, span)) for tag, span in tagged]

    def _sources(self, wanted: str) -> list[Found]:
        found = [
            row_found(file, row)
            for file in self.chapters
            for source, row in self.library.parse(file, chapters.source_rows)
            if wanted in source or _as_path(wanted) in _as_path(source.replace("\\_", "_"))
        ]
        if not found or not wanted:
            fix = 'it must be part of a Source cell under a heading "Sources for every number"'
            raise ReadError(f"no source '{wanted}' in the chapters of {self._where}", fix)
        return found

    @property
    def _where(self) -> str:
        return f"{self.snapshot.name} at {self.snapshot.commit[:7]}"


def _as_path(text: str) -> str:
    return text.replace("\\\\", "/").replace("\\", "/")
