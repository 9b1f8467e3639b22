"""What curated text points to: entries, values, files and commits."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from encyclopedia.catalog.load import Listing
from encyclopedia.errors import ReadError, nearest
from encyclopedia.formats.markdown import curated as prose
from encyclopedia.formats.markdown.outline import cut
from encyclopedia.kinds.kind import Found
from encyclopedia.model import Link, Record, Stamp
from encyclopedia.sources.files import Library
from encyclopedia.stamps.trail import Block
from encyclopedia.stamps.walk import WHOLE_FILE

Key = tuple[str | int, ...]

# Cheap signs that a text is worth a closer look.
_MAY_NAME_COMMIT = re.compile(r" [0-9a-f]{7}")


class Pointers:
    """Gathers them for one entry. One that leads nowhere is a warning."""

    def __init__(self, library: Library, listing: Listing, kept: Mapping[str, Stamp]) -> None:
        self._library, self._listing, self._kept = library, listing, kept
        self.links: dict[str, Link] = {}
        self.commit_urls: dict[str, str] = {}
        self.names_commits = False
        self.references: dict[str, Found] = {}

    def read(self, key: Key, text: str) -> None:
        if "[[" in text or "{{" in text:
            self._read_marks(key, text)
        self.read_references(key, text)

    def read_references(self, key: Key, text: str) -> None:
        if "`" in text and ("/" in text or "\\" in text):
            for written in prose.CODE_SPAN.findall(text):
                parts = prose.FILE_REFERENCE.fullmatch(written)
                if parts and parts[1] in self._library.sources.tables:
                    self.references[written] = self._file(key, parts)
        if _MAY_NAME_COMMIT.search(text):
            for words in prose.COMMIT_REFERENCE.finditer(text):
                if words[1] in self._library.sources.tables:
                    self._commit(key, words)

    def _warn(self, key: Key, cause: str, fix: str) -> None:
        self._library.report.add(self._listing.problem("warning", key, cause, fix))

    def _read_marks(self, key: Key, text: str) -> None:
        known, words = self._library.catalog.links, prose.without_code_and_math(text)
        for name, _ in prose.ENTRY_LINK.findall(text):
            if name in known:
                self.links[name] = known[name]
            elif f"[[{name}" in words:
                self._warn(key, f"[[{name}]] leads to no entry", nearest(name, known, "ids"))
        values = [value.name for value in self._listing.entry.values]
        for name in prose.VALUE.findall(words):
            if name not in values:
                fix = nearest(name, values, "names") or "declare it under [[entry.values]]"
                self._warn(key, f"{{{{{name}}}}} names no value, so it stays as written", fix)

    def _file(self, key: Key, parts: re.Match[str]) -> Found:
        written, library = parts[0], self._library
        if stamp := self._kept.get(written):
            with suppress(ReadError):
                stamp = _with_forge(stamp, library)
            return Found(Record("reference", written, "", "", (stamp,)), None)
        record = Record("reference", written, "", "")
        try:
            if not parts[3] and library.sources.get(parts[1]).is_folder(parts[2]):
                return Found(record, None)
            file = library.own_file(parts[1], parts[2])
            if not parts[3]:
                return Found(record, file, (WHOLE_FILE,))
            lines, span = library.lines(file), (int(parts[3]), int(parts[4] or parts[3]))
            if not 1 <= span[0] <= span[1] <= len(lines):
                cause = f"{library.at(file)} has lines 1 to {len(lines)}"
                raise ReadError(cause, "write the lines as they are numbered now")
        except ReadError as error:
            self._warn(key, f"the reference `{written}` leads nowhere: {error.cause}", error.fix)
            return Found(record, None)
        return Found(record, file, (Block("lines", cut(lines, span), span[0]),), (span,))

    def _commit(self, key: Key, words: re.Match[str]) -> None:
        self.names_commits = True
        try:
            snapshot = self._library.sources.get(words[1])
            resolve = partial(snapshot.repository.resolve, words[2])
            commit = self._library.once(("commit", words[0]), resolve)
        except ReadError as error:
            self._warn(key, f'the reference "{words[0]}" leads nowhere: {error.cause}', error.fix)
            return
        if snapshot.forge:
            self.commit_urls[words[0]] = snapshot.forge.commit_url(commit)


def _with_forge(stamp: Stamp, library: Library) -> Stamp:
    return replace(stamp, forge=library.sources.get(stamp.repo).forge)
