"""An upgrade alone changes no revision.

Later rules count more, and later readers find more. So a release under earlier rules is read again
at its pins, and keeps its id for as long as the sources give what they gave there.
"""

import dataclasses
from collections.abc import Mapping

from encyclopedia.catalog.keys import MathTable
from encyclopedia.catalog.load import Catalog
from encyclopedia.errors import Report
from encyclopedia.identity import RULES, other_than, revision_of, share_of
from encyclopedia.model import Content, Record
from encyclopedia.revisions.archive import Archive, as_read_today
from encyclopedia.revisions.lockfile import Kept
from encyclopedia.selection.drafts import Draft, select_entry
from encyclopedia.sources.directory import Sources
from encyclopedia.sources.files import Files
from encyclopedia.support.cache import Cache, key_of
from encyclopedia.support.text import tidy


def kept_ids(archive: Archive, catalog: Catalog, sources: Sources, cache: Cache) -> dict[str, str]:
    """By the hash that today's rules give: the id to use instead. This sets `archive.kept`."""
    if not (lock := archive.lock):
        return {}
    archive.kept = lock.kept
    if lock.rules < RULES:
        pins = {
            one.name: one.repository.find_commit(lock.repos[one.name].commit)
            for one in sources.survey()[0]
            if one.name in lock.repos
        }
        memo, key = cache.memo("kept", dict[str, Kept]), key_of(lock, catalog.sha256, pins)
        if (kept := memo.get(key)) is None:
            same_catalog = catalog.sha256 == lock.catalog.sha256
            if not same_catalog:  # earlier versions had no [math], so it is new since the release
                catalog = dataclasses.replace(catalog, math=MathTable())
            then = sources.earlier({name: commit for name, commit in pins.items() if commit})
            files = Files(catalog, then, cache, Report(), {}, lambda *_: None)
            kept = memo.put(key, _kept(archive, files, same_catalog, pinned=all(pins.values())))
        archive.kept = kept
    pairs = [pair for one in archive.kept.values() for pair in one.hashes.items()]
    taken = {released: other_than(released) for released, _ in pairs}
    return taken | {today: released for released, today in pairs if today}


def _kept(archive: Archive, at_pins: Files, same_catalog: bool, *, pinned: bool) -> dict[str, Kept]:
    """Where a pin is lost, today's commit stands in for it, for texts that are as frozen."""
    found = {}
    for name, entry in archive.entries.items():
        files = (archive.file(name, one.revision) for one in entry.revisions)
        if not (frozen := [file.content for file in files if file]):
            continue
        records = {}
        if link := at_pins.catalog.links.get(name):
            reread = select_entry(at_pins, at_pins.catalog.listings[link.id])
            records = _found_anew(frozen[-1], reread, same_catalog, pinned=pinned)
        hashes = {}
        for content in frozen:
            today = as_read_today(content, records)
            revision = revision_of(today.curated, today.records, today.macros)
            if revision != content.revision:
                # A wrong selection is mended by a new revision, since the page says other words.
                hashes[content.revision] = revision if _same_words(content, records) else ""
        if hashes:
            found[name] = Kept(hashes, records)
    return found


def _found_anew(
    frozen: Content, reread: Draft, same_catalog: bool, *, pinned: bool
) -> dict[str, list[Record]]:
    """What today's readers make of each frozen record that they read otherwise."""
    before, after = (
        {share_of(one, ()): one for one in content.records if one.kind != "reference"}
        for content in (frozen, reread.content)
    )
    blobs = {one.record.digest: one.file.blob for one in reread.found if one.file}
    ignores = not same_catalog and any(result.ignore for result in reread.listing.entry.results)
    fresh = [one for share, one in after.items() if share not in before]
    found: dict[str, list[Record]] = {}
    for old in (one for share, one in before.items() if share not in after):
        if old.kind == "measurement":
            own = [new for new in fresh if not ignores and _is_declared_alike(new, old)]
            own = [new for new in own if old.stamps and blobs[new.digest] == old.stamps[0].blob]
        elif pinned:
            own = [new for new in fresh if _stands_for(new, old, same_catalog)]
        else:
            own = [new for new in fresh if _only_needs_more(new, old)]
        if own:
            found[old.digest] = own
            fresh = [new for new in fresh if new not in own]
    return found


def _is_declared_alike(new: Record, old: Record) -> bool:
    return new.syntax == old.syntax == "data" and (new.tables, new.note) == (old.tables, old.note)


def _only_needs_more(new: Record, old: Record) -> bool:
    said = [(one.kind, one.text, one.fields, one.roles, one.images) for one in (old, new)]
    return said[0] == said[1] and set(old.macros) <= set(new.macros)


def _stands_for(new: Record, old: Record, same_catalog: bool) -> bool:
    """Once the catalogue was edited, a difference may be its doing, and then it is a change."""
    if new.kind != old.kind:
        return False
    if new.text == old.text:
        return same_catalog or new.roles == old.roles
    if same_catalog:
        return new.name == old.name or new.text in old.text or old.text in new.text
    return new.text in old.text and old.text.lstrip().startswith(("|", "\\begin{tab"))


def _same_words(frozen: Content, found: Mapping[str, list[Record]]) -> bool:
    return all(
        old.kind == "measurement" or [tidy(new.text) for new in own] == [tidy(old.text)]
        for old in frozen.records
        if (own := found.get(old.digest))
    )
