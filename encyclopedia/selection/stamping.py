"""Drafts to contents: every record stamped, in an order that moving it does not change."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from msgspec.structs import replace

from encyclopedia.errors import Note, ReadError
from encyclopedia.kinds.kind import Found
from encyclopedia.kinds.measurement import download_path, site_copy
from encyclopedia.model import Content, Pairs, Record, Stamp
from encyclopedia.readers.images import image_targets
from encyclopedia.selection.drafts import Draft
from encyclopedia.sources.files import Library
from encyclopedia.sources.snapshot import File, Snapshot
from encyclopedia.stamps.walk import Excerpt, stamp_all
from encyclopedia.support.text import decode, natural_key

_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg")


class Asset(NamedTuple):
    """A file of a repository that the site carries."""

    snapshot: Snapshot
    file: File


class Stamper:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._stamps: dict[Excerpt, Stamp] = {}
        self._snapshots: dict[tuple[str, str], Snapshot] = {}
        self.assets: dict[str, Asset] = {}

    def contents(self, drafts: Collection[Draft]) -> list[Content]:
        """Raises if a history cannot give a true stamp."""
        self._stamp(found for draft in drafts for found in draft.found)
        return [self._content(draft) for draft in drafts]

    def _stamp(self, records: Iterable[Found]) -> None:
        library = self._library
        by_repo: dict[str, set[Excerpt]] = defaultdict(set)
        for found in records:
            for excerpt in found.excerpts:
                by_repo[excerpt.file.repo].add(excerpt)
        failed = False
        for repo, excerpts in by_repo.items():
            try:
                self._stamps.update(stamp_all(library.sources.get(repo), excerpts, library.cache))
            except ReadError as error:
                main, cause = library.catalog.main, f'repository "{repo}": {error.cause}'
                library.report.error(main.name, main.line("repos", repo), cause, error.fix)
                failed = True
        if failed:
            library.report.stop_on_errors()

    def _content(self, draft: Draft) -> Content:
        groups = (_in_order([self._record(found) for found in group]) for group in draft.groups)
        return replace(draft.content, records=tuple(r for group in groups for r in group))

    def _record(self, found: Found) -> Record:
        record, file = found.record, found.file
        if not file:
            return record
        stamps = tuple([self._stamps[excerpt] for excerpt in found.excerpts])
        if record.syntax == "data":
            path = download_path(stamps[0].path, file.blob)
            self.assets[path] = Asset(self._library.sources.get(file.repo), file)
            return replace(record, stamps=stamps, name=stamps[0].path, download=path)
        if record.kind == "lean":
            return replace(record, stamps=stamps, name=stamps[0].path)
        if shows_images(record):
            return replace(record, stamps=stamps, images=self._images(found, file, stamps[0]))
        return replace(record, stamps=stamps)

    def _images(self, found: Found, file: File, stamp: Stamp) -> Pairs:
        """The excerpt's images, as they were at its stamp."""
        images = {}
        for written in image_targets(found.record.text):
            if re.match(r"[a-zA-Z][\w+.-]*:|//", written):
                continue
            relative = unquote(re.split("[?#]", written)[0])
            path = posixpath.normpath(posixpath.join("/", posixpath.dirname(stamp.path), relative))
            suffix = posixpath.splitext(path)[1].lower()
            asset = self._asset(stamp, path.lstrip("/")) if suffix in _IMAGE_SUFFIXES else None
            if asset:
                images[written] = site_copy(path, asset.file.blob, suffix)
                self.assets[images[written]] = asset
            else:
                cause = f'no readable image "{written}" at {stamp.commit[:7]}, this text\'s stamp'
                fix = (
                    "commit a PNG, JPEG, GIF, WebP or SVG file, with or before an edit of the text"
                )
                self._library.warn(file, [Note(cause, fix, found.spans[0][0])])
        return tuple(images.items())

    def _asset(self, stamp: Stamp, path: str) -> Asset | None:
        key, today = (stamp.repo, stamp.commit), self._library.sources.get(stamp.repo)
        if key not in self._snapshots:
            self._snapshots[key] = today.earlier(stamp.commit) if stamp.commit else today
        with suppress(ReadError):
            snapshot = self._snapshots[key]
            asset = Asset(snapshot, snapshot.file_from_top(path))
            asset_bytes(path.lower(), asset)
            return asset
        return None


def shows_images(record: Record) -> bool:
    return record.syntax == "markdown" and "![" in record.text


def _in_order(records: list[Record]) -> list[Record]:
    """Prose as it was written, oldest first. Rows of different ages by their own words."""
    if len(records) < 2:
        return records
    commits = {record.stamps[0].commit for record in records}
    if records[0].kind in ("ledger", "cell") and len(commits) > 1:
        return sorted(records, key=lambda record: (natural_key(record.name), record.text))
    return sorted(records, key=_age)


def _age(record: Record) -> tuple[object, ...]:
    stamp = record.stamps[0]
    return (
        not stamp.commit,
        stamp.time,
        stamp.commit,
        natural_key(stamp.path),
        stamp.lines or (0, 0),
    )


def read_assets(
    assets: Mapping[str, Asset | bytes], names: Collection[str]
) -> Iterator[tuple[str, bytes]]:
    for name in names:
        if isinstance(asset := assets[name], Asset):
            asset.snapshot.expect(asset.file)
    return ((name, asset_bytes(name, assets[name])) for name in names)


def asset_bytes(name: str, asset: Asset | bytes) -> bytes:
    data = asset if isinstance(asset, bytes) else asset.snapshot.read(asset.file)
    if not name.endswith(".svg"):
        return data
    from encyclopedia.markup import safe_svg

    return safe_svg(decode(data)).encode()
