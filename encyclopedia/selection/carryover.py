"""Finished entries, carried over from the last build where nothing that they read has changed."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from msgspec import Raw, Struct, msgpack

from encyclopedia.catalog.load import Listing
from encyclopedia.model import Content, Link
from encyclopedia.selection.drafts import Draft
from encyclopedia.selection.locations import Location, locations_of
from encyclopedia.selection.stamping import Stamped, shows_images
from encyclopedia.sources.files import Files, Paths
from encyclopedia.sources.snapshot import File
from encyclopedia.support.cache import key_of

# All other fields of the catalogue count for every entry, so a new one cannot be overlooked.
_PER_ENTRY = ("listings", "examples", "figures", "captions")
_UNUSED = ("folder", "side_folder", "main", "files", "sha256", "site", "reading_map")


class Finished(Struct, frozen=True, array_like=True):
    content: Content  # stamped
    related: tuple[Link, ...]
    assets: dict[str, File]  # by path in the site
    locations: tuple[Location, ...]


class _Build(Struct, frozen=True):
    commits: dict[str, str]
    paths: list[Paths]  # many entries read the same files, so they name them by their index here
    entries: dict[bytes, tuple[list[int], Raw]]
    warned: list[bytes]


class Carried(NamedTuple):
    entries: dict[str, Finished]  # by id
    rest: list[Listing]  # the entries to select anew
    common_key: bytes
    keys: dict[str, bytes]  # of each entry's own words
    stored: dict[bytes, tuple[Iterable[Paths], Raw]]  # of `entries`, by key


def carry_over(files: Files) -> Carried:
    listings = files.catalog.listings
    keys = {name: _own_key(files, listing) for name, listing in listings.items()}
    carried = Carried({}, [], _common_key(files), keys, {})
    last = files.cache.memo("entries", _Build).get(carried.common_key)
    unchanged = _unchanged(files, last, keys) if last else set()
    decode = msgpack.Decoder(Finished).decode
    for name, key in keys.items():
        if last and (stored := last.entries.get(key)) and unchanged.issuperset(stored[0]):
            carried.entries[name] = decode(stored[1])
            carried.stored[key] = [last.paths[index] for index in stored[0]], stored[1]
        else:
            carried.rest.append(listings[name])
    return carried


def finish(
    files: Files, carried: Carried, drafts: Mapping[str, Draft], stamped: Iterable[Stamped]
) -> dict[str, Finished]:
    """Every entry, in the catalogue's order. They are remembered for the next build."""
    entries, stored = dict(carried.entries), dict(carried.stored)
    is_committed = cache(lambda paths: _is_committed(files, paths))
    for (name, draft), (content, assets) in zip(drafts.items(), stamped, strict=True):
        entries[name] = Finished(content, draft.related, assets, locations_of(draft))
        if _would_come_out_alike(draft) and all(map(is_committed, draft.read)):
            stored[carried.keys[name]] = draft.read, Raw(msgpack.encode(entries[name]))
    indexes: dict[Paths, int] = {}
    packed = {
        key: ([indexes.setdefault(paths, len(indexes)) for paths in read], entry)
        for key, (read, entry) in stored.items()
    }
    warned = [carried.keys[name] for name, draft in drafts.items() if draft.problems]
    commits = {name: pin.commit for name, pin in files.sources.pins().items()}
    memo, build = (
        files.cache.memo("entries", _Build),
        _Build(commits, list(indexes), packed, warned),
    )
    if build != memo.get(carried.common_key):
        memo.put(carried.common_key, build)
    return {name: entries[name] for name in carried.keys}


def _common_key(files: Files) -> bytes:
    return key_of(
        {
            name: one
            for name, one in vars(files.catalog).items()
            if name not in _PER_ENTRY + _UNUSED
        },
        [(one.name, one.forge, one.layout()) for one in files.sources.survey()[0]],
    )


def _own_key(files: Files, listing: Listing) -> bytes:
    catalog, name = files.catalog, listing.entry.id
    beside = catalog.examples.get(name), catalog.figures.get(name), catalog.captions.get(name)
    return key_of(listing.entry, listing.volume, beside, files.released_references.get(name))


def _unchanged(files: Files, last: _Build, keys: Mapping[str, bytes]) -> set[int]:
    """The indexes of the last build's paths that neither a commit nor an edit has touched."""
    # A fault in a shared file is told by the first entry to read it, so that one must stay.
    if not set(keys.values()).issuperset(last.warned):
        return set()
    changed: set[tuple[str, str]] = set()
    for snapshot in files.sources.survey()[0]:
        if (commits := snapshot.commits_to(last.commits[snapshot.name])) is None:
            return set()
        changed.update((snapshot.name, path) for one in commits for path in one.previous)
    return {
        index
        for index, paths in enumerate(last.paths)
        if changed.isdisjoint(paths) and _is_committed(files, paths)
    }


def _is_committed(files: Files, paths: Paths) -> bool:
    return not any(files.sources.get(repo).differs_on_disk(path) for repo, path in paths)


def _would_come_out_alike(draft: Draft) -> bool:
    """A warning must be told again, and a commit or an image is found by a search of its own."""
    return not (
        draft.problems or draft.names_commits or any(map(shows_images, draft.content.records))
    )
