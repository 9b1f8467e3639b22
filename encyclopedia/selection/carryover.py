"""Finished entries, carried over from the last build where nothing that they draw on changed.

An entry is gathered again if its own words in the catalogue changed, or if a commit touched a
file that one of its records comes from. Any wider change has all of them gathered again.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from msgspec import Raw, Struct, msgpack

from encyclopedia.catalog.load import Listing
from encyclopedia.errors import ReadError
from encyclopedia.model import Content, Link
from encyclopedia.selection.drafts import Draft, Gatherer
from encyclopedia.selection.stamping import Stamper, shows_images
from encyclopedia.sources.snapshot import File, Snapshot
from encyclopedia.support.cache import key_of

# All other fields of the catalogue count for every entry, so a new one cannot be overlooked.
_PER_ENTRY = ("listings", "examples", "figures", "captions")
_UNUSED = ("folder", "side_folder", "main", "files", "sha256", "site", "reading_map")


class Finished(Struct, frozen=True, array_like=True):
    content: Content  # stamped
    related: tuple[Link, ...]
    paths: tuple[tuple[str, str], ...]  # the repository and path of each record, as of today
    downloads: dict[str, File]  # by path in the site
    fingerprint: bytes  # of `content`


class _Source(Struct, frozen=True):
    commit: str
    shared: dict[str, str]  # the blob of each of `Snapshot.shared`


class _Build(Struct, frozen=True):
    sources: dict[str, _Source]
    entries: dict[bytes, Raw]
    warned: list[bytes]


class Carryover:
    """Give it a gatherer that has read nothing yet, so that each warning is traced to an entry."""

    def __init__(self, gatherer: Gatherer) -> None:
        self._gatherer, self._library = gatherer, gatherer.library
        listings = self._library.catalog.listings
        self._snapshots = self._library.sources.survey()[0]
        self._memo, self._common = self._library.cache.memo("entries", _Build), self._common_key()
        self._keys = {name: self._own_key(listing) for name, listing in listings.items()}
        self._packed: dict[bytes, Raw] = {}
        self.entries: dict[str, Finished] = {}
        if (last := self._memo.get(self._common)) and (changed := self._changes(last)) is not None:
            self._carry(last, changed)
        self.drafts = gatherer.drafts_of([listings[n] for n in listings if n not in self.entries])
        self._sources = {one.name: _Source(one.commit, _blobs(one)) for one in self._snapshots}

    def finish(self, stamper: Stamper) -> dict[str, Finished]:
        """Every entry, in the catalogue's order."""
        entries, drafts = dict(self.entries), self.drafts
        for draft, content in zip(drafts.values(), stamper.contents(drafts.values()), strict=True):
            name = content.curated.id
            files = {excerpt.file: None for found in draft.found for excerpt in found.excerpts}
            downloads = (record.download for record in content.records if record.download)
            entries[name] = finished = Finished(
                content,
                draft.related,
                tuple([(file.repo, file.path) for file in files]),
                {path: stamper.assets[path].file for path in downloads},
                key_of(content),
            )
            if _would_come_out_alike(draft, files) and not self._is_edited(finished):
                self._packed[self._keys[name]] = Raw(msgpack.encode(finished))
        warned = [self._keys[name] for name, draft in drafts.items() if draft.warned]
        if (build := _Build(self._sources, self._packed, warned)) != self._memo.get(self._common):
            self._memo.put(self._common, build)
        return {name: entries[name] for name in self._keys}

    def _common_key(self) -> bytes:
        catalog = vars(self._library.catalog)
        return key_of(
            {name: value for name, value in catalog.items() if name not in _PER_ENTRY + _UNUSED},
            [(one.name, one.forge, one.layout()) for one in self._snapshots],
        )

    def _own_key(self, listing: Listing) -> bytes:
        catalog, name = self._library.catalog, listing.entry.id
        beside = catalog.examples.get(name), catalog.figures.get(name), catalog.captions.get(name)
        return key_of(listing.entry, listing.volume, beside, self._gatherer.kept.get(name))

    def _changes(self, last: _Build) -> set[tuple[str, str]] | None:
        """The files that were touched since, or None if any entry may have changed."""
        # A fault in a shared file is told by the first entry to read it, so that one must stay.
        if not set(self._keys.values()).issuperset(last.warned):
            return None
        changed: set[tuple[str, str]] = set()
        for snapshot in self._snapshots:
            source = last.sources[snapshot.name]
            touched = snapshot.touched_since(source.commit)
            if touched is None or _blobs(snapshot, source.shared) != source.shared:
                return None
            changed.update((snapshot.name, path) for path in touched)
        return changed

    def _carry(self, last: _Build, changed: set[tuple[str, str]]) -> None:
        decode = msgpack.Decoder(Finished).decode
        for name, key in self._keys.items():
            if (packed := last.entries.get(key)) is not None:
                finished = decode(packed)
                if changed.isdisjoint(finished.paths) and not self._is_edited(finished):
                    self.entries[name], self._packed[key] = finished, packed
        if self.entries:
            self._library.reads_in_part = True
            for snapshot in self._snapshots:
                snapshot.shared.update(last.sources[snapshot.name].shared)

    def _is_edited(self, finished: Finished) -> bool:
        source = self._library.sources.get
        return any(source(repo).differs_on_disk(path) for repo, path in finished.paths)


def _blobs(snapshot: Snapshot, paths: Iterable[str] | None = None) -> dict[str, str]:
    blobs = dict.fromkeys(snapshot.shared if paths is None else paths, "")
    for path in blobs:
        with suppress(ReadError):
            blobs[path] = snapshot.own_file(path).blob
    return blobs


def _would_come_out_alike(draft: Draft, files: Iterable[File]) -> bool:
    """A warning must be told again, and a commit or an image is found by a search of its own."""
    return not (
        draft.warned
        or draft.names_commits
        or any(map(shows_images, draft.content.records))
        or any(file.uncommitted for file in files)
    )
