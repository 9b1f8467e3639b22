"""Contents, the book and the releases to an edition."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from encyclopedia.gather.ahead import stamp_ledgers_ahead
from encyclopedia.impact.usage import Elsewhere, Usage
from encyclopedia.model import Change, Content, Edition, FrozenPage, Link, Page, Release
from encyclopedia.revisions.archive import Archive
from encyclopedia.revisions.compare import compare
from encyclopedia.selection.carryover import Carryover, Finished
from encyclopedia.selection.drafts import Gatherer
from encyclopedia.selection.stamping import Asset, Stamper
from encyclopedia.selection.uncommitted import warn_of_uncommitted_edits
from encyclopedia.support.text import natural_key
from encyclopedia.support.workers import Pool


class Assembled(NamedTuple):
    edition: Edition
    assets: dict[str, Asset | bytes]  # by path in the site


def assemble(gatherer: Gatherer, archive: Archive, pool: Pool) -> Assembled:
    library, catalog = gatherer.library, gatherer.library.catalog
    collect_stamps = stamp_ledgers_ahead(gatherer, pool)
    carried, stamper = Carryover(gatherer), Stamper(library)

    @cache
    def finish() -> dict[str, Finished]:
        collect_stamps()
        return carried.finish(stamper)

    so_far = [one.content for some in (carried.entries, carried.drafts) for one in some.values()]
    usage = Usage(gatherer, so_far, elsewhere=Elsewhere(pool, finish))
    entries = finish()
    contents = {entry_id: entry.content for entry_id, entry in entries.items()}
    warn_of_uncommitted_edits(library, carried.drafts.values())
    uses, backlinks = usage.uses(), _backlinks(entries, catalog.links)
    pages = tuple(
        Page(
            entry.content,
            entry.related,
            tuple(backlinks.get(entry_id, ())),
            tuple(uses.get(entry_id, ())),
            *_history(archive, entry.content),
            entry.fingerprint,
        )
        for entry_id, entry in entries.items()
    )
    assets: dict[str, Asset | bytes] = dict(stamper.assets)
    for entry in carried.entries.values():
        for path, source in entry.downloads.items():
            assets[path] = Asset(library.sources.get(source.repo), source)
    frozen = []
    for file, date in archive.everything():
        assets.update(file.images)
        frozen.append(_frozen_page(archive, file.content, date, catalog.links, contents))
    edition = Edition(
        catalog.site,
        pages,
        tuple(frozen),
        usage.chapters,
        tuple(catalog.reading_map),
        library.sources.pins(),
        catalog.sha256,
        library.sources.catalog_commit(),
    )
    return Assembled(edition, assets)


def _backlinks(entries: Mapping[str, Finished], links: Mapping[str, Link]) -> dict[str, list[Link]]:
    backlinks: dict[str, list[Link]] = {}
    for entry_id in sorted(entries, key=lambda name: natural_key(links[name].title)):
        entry = entries[entry_id]
        for target in {link.id for link in (*entry.related, *entry.content.links.values())}:
            if target != entry_id:
                backlinks.setdefault(target, []).append(links[entry_id])
    return backlinks


def _history(archive: Archive, now: Content) -> tuple[tuple[Release, ...], tuple[Change, ...]]:
    """The entry's releases, also those under a former id, and what changed since the last."""
    releases = []
    before: Content | None = None
    for name in (*now.curated.aliases, now.curated.id):
        for released in archive.releases(name):
            if content := archive.content(name, released.revision):
                changes = tuple(compare(before, content)) if before else ()
                entry = Link(name, content.curated.title)
                releases.append(Release(entry, released.revision, released.date, changes))
                before = content
    return tuple(releases), tuple(compare(before, now)) if before else ()


def _frozen_page(
    archive: Archive,
    content: Content,
    date: str,
    links: Mapping[str, Link],
    contents: Mapping[str, Content],
) -> FrozenPage:
    entry_id = content.curated.id
    newest: Content | None = None
    if link := links.get(entry_id):
        newest = contents[link.id]
    elif releases := archive.releases(entry_id):
        newest = archive.content(entry_id, releases[-1].revision)
    newest = newest or content
    # A link to an entry that has since been removed would be broken.
    if any(name not in links for name in content.links):
        content = replace(content, links={n: links[n] for n in content.links if n in links})
    superseded = newest.revision != content.revision
    return FrozenPage(content, date, link, superseded, tuple(compare(content, newest)))
