"""The files of the repositories, each read and parsed at most once."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

from encyclopedia.catalog.load import Catalog
from encyclopedia.errors import Note, ReadError, Report
from encyclopedia.kinds.kind import FileError
from encyclopedia.sources.directory import Sources
from encyclopedia.sources.snapshot import File
from encyclopedia.support.cache import Cache, key_of
from encyclopedia.support.disk import shown
from encyclopedia.support.text import decode, split_lines

T = TypeVar("T")


class Library:
    def __init__(self, catalog: Catalog, sources: Sources, cache: Cache, report: Report) -> None:
        self.catalog, self.sources, self.cache, self.report = catalog, sources, cache, report
        self.reads_in_part = False  # so what this run does not recall may still be in use
        self._parsed: dict[tuple[object, ...], Any] = {}

    def file(self, repo: str, path: str) -> File:
        return self.sources.get(repo).file(path)

    def own_file(self, repo: str, path: str) -> File:
        return self.sources.get(repo).own_file(path)

    def at(self, file: File) -> str:
        """For a message that says where nothing was found."""
        return f"{file} at {self.sources.get(file.repo).commit[:7]}"

    def label(self, file: File) -> str:
        """For the start of a message: a path that an editor can open, if there is one."""
        path = self.sources.get(file.repo).disk_path(file.path)
        return shown(path) if path else str(file)

    def text(self, file: File) -> str:
        try:
            return decode(self.sources.get(file.repo).read(file))
        except ReadError as error:
            raise FileError(file, error) from None

    def lines(self, file: File) -> list[str]:
        return self.once(("lines", file), lambda: split_lines(self.text(file)))

    def parse(self, file: File, reader: Callable[..., T], *options: object) -> T:
        """`reader(lines, *options)`, remembered for this run."""

        def read() -> T:
            lines = self.lines(file)
            try:
                return reader(lines, *options)
            except ReadError as error:
                raise FileError(file, error) from None

        return self.once((reader, file, *options), read)

    def recall(
        self, name: str, kind: type[T], file: File, compute: Callable[[], T], *options: object
    ) -> T:
        """What `compute` makes of a file, remembered between runs."""
        memo = self.cache.memo(name, tuple[str, kind])  # type: ignore[valid-type]
        if self.reads_in_part:
            memo.keep_unused()
        # The blob is no part of the key, so that a file's new result replaces its old one.
        known = memo.get(key := key_of(file.repo, file.path, options))
        if not known or known[0] != file.blob:
            known = memo.put(key, (file.blob, compute()))
        return known[1]

    def warn(self, file: File, notes: Iterable[Note]) -> None:
        for note in notes:
            self.report.warn(self.label(file), note.line, note.cause, note.fix)

    def once(self, key: tuple[object, ...], compute: Callable[[], T]) -> T:
        """A failure is remembered too, so that a thousand selectors do not each repeat it."""
        if key not in self._parsed:
            try:
                self._parsed[key] = compute()
            except ReadError as error:
                self._parsed[key] = error
        if isinstance(found := self._parsed[key], ReadError):
            raise found.with_traceback(None)
        return cast(T, found)
