"""The finished entries, the book and the releases, as the one value that writers are given."""

from collections.abc import Mapping

from msgspec.structs import replace

from encyclopedia.impact.usage import Usage
from encyclopedia.model import Change, Content, Edition, FrozenPage, Link, Page, Release
from encyclopedia.revisions.archive import Archive
from encyclopedia.revisions.compare import compare
from encyclopedia.selection.carryover import Finished
from encyclopedia.sources.files import Files
from encyclopedia.support.text import natural_key


def compose_edition(
    files: Files, archive: Archive, entries: Mapping[str, Finished], usage: Usage
) -> Edition:
    catalog = files.catalog
    contents = {entry_id: entry.content for entry_id, entry in entries.items()}
    uses, backlinks = usage.uses(), _backlinks(entries, catalog.links)
    pages = tuple(
        Page(
            entry.content,
            entry.related,
            tuple(backlinks.get(entry_id, ())),
            tuple(uses.get(entry_id, ())),
            *_history(archive, entry.content),
        )
        for entry_id, entry in entries.items()
    )
    frozen = tuple(
        _frozen_page(archive, file.content, date, catalog.links, contents)
        for file, date in archive.everything
    )
    return Edition(
        catalog.site,
        pages,
        frozen,
        usage.chapters,
        tuple(catalog.reading_map),
        files.sources.pins(),
        catalog.sha256,
        files.sources.catalog_commit(),
    )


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
