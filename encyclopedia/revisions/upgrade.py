"""An upgrade alone changes no revision.

Later rules count more, and later readers find more. So a release under earlier rules is read again
at its pins, and keeps its id for as long as the sources give what they gave there.
"""

import dataclasses
from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace

from encyclopedia.catalog.keys import MathTable
from encyclopedia.catalog.load import Catalog
from encyclopedia.errors import Report
from encyclopedia.identity import FIRST_RULES, RULES, other_than, revision_of, share_of
from encyclopedia.kinds.kind import Found
from encyclopedia.model import Content, Record
from encyclopedia.revisions.archive import Archive, as_read_today
from encyclopedia.revisions.earlier_files import is_undecided, record_as_published
from encyclopedia.revisions.lockfile import EarlierIds
from encyclopedia.selection.conditions import conditions_of
from encyclopedia.selection.drafts import Draft, select_entry
from encyclopedia.sources.directory import Sources
from encyclopedia.sources.files import Files
from encyclopedia.support.cache import Cache, key_of
from encyclopedia.support.strings import tidy


def kept_ids(archive: Archive, catalog: Catalog, sources: Sources, cache: Cache) -> dict[str, str]:
    """Return the released id to use for each hash of today's rules, and set `archive.kept`."""
    if not (lock := archive.lock):
        return {}
    archive.kept = lock.kept
    if lock.rules < RULES:
        pinned = (one for one in sources.survey()[0] if one.name in lock.repos)
        pins = {one.name: one.repository.find_commit(lock.repos[one.name].commit) for one in pinned}
        memo, key = cache.memo("kept", dict[str, EarlierIds]), key_of(lock, catalog.sha256, pins)
        if (kept := memo.get(key)) is None:
            same_catalog = catalog.sha256 == lock.catalog.sha256
            if not same_catalog and lock.rules == FIRST_RULES:  # [math] is new since the release
                catalog = dataclasses.replace(catalog, math=MathTable())
            then = sources.earlier({name: commit for name, commit in pins.items() if commit})
            files = plain_files(catalog, then, cache)
            kept = memo.put(key, _kept(archive, files, same_catalog, pinned=all(pins.values())))
        archive.kept = kept
    pairs = [pair for one in archive.kept.values() for pair in one.hashes.items()]
    taken = {released: other_than(released) for released, _ in pairs}
    return taken | {today: released for released, today in pairs if today}


def plain_files(catalog: Catalog, sources: Sources, cache: Cache) -> Files:
    """Return files that know of no release, and whose warnings go nowhere."""
    return Files(catalog, sources, cache, Report(), {}, lambda *_: None, conditions_of)


def _kept(
    archive: Archive, at_pins: Files, same_catalog: bool, *, pinned: bool
) -> dict[str, EarlierIds]:
    """Return what keeps each entry's ids. Where a pin is lost, today's commit stands in for it."""
    assert archive.lock
    catalog, found = at_pins.catalog, dict(archive.lock.kept)
    is_first = archive.lock.rules == FIRST_RULES
    published = partial(record_as_published, catalog=catalog, settings=archive.settings)
    for name in archive.entries:
        former = found.get(name, EarlierIds({}))
        frozen = _as_last_read(archive, name, former)
        last = frozen[-1].records if frozen else ()
        # The second rules differ from today's only where text is hidden.
        hidden = (replace(published(one), stamps=one.stamps) != one for one in last)
        if not (frozen and (is_first or any(hidden))):
            continue
        read: dict[str, list[Found]] = {}
        shown = {one.digest: published(one) for one in last}
        if link := catalog.links.get(name):
            reread = select_entry(at_pins, catalog.listings[link.id])
            read = _found_anew(frozen[-1], shown, reread, catalog, same_catalog, pinned)
        records = {digest: [one.record for one in own] for digest, own in read.items()}
        hashes = dict(former.hashes)
        for content in frozen:
            today = as_read_today(content, records)
            revision = revision_of(today.curated, today.records, today.macros)
            is_read_anew = today.records != content.records
            differs = is_read_anew or (is_first and revision != content.revision)
            if differs and hashes.get(content.revision) != "":
                # A wrong selection is mended by a new revision, since the page says other words.
                hashes[content.revision] = revision if _same_words(content, shown, read) else ""
        for digest, own in former.records.items():
            records[digest] = [new for old in own for new in records.get(old.digest, [old])]
        if hashes:
            found[name] = EarlierIds(hashes, records)
    return found


def _as_last_read(archive: Archive, name: str, kept: EarlierIds) -> list[Content]:
    """Return an entry's frozen revisions, as the version that wrote the lock read them."""
    files = (archive.as_stored(name, one.revision) for one in archive.releases(name))
    stored = (file.content for file in files if file)
    return [as_read_today(c, kept.records) if c.revision in kept.hashes else c for c in stored]


def _found_anew(
    frozen: Content,
    published: Mapping[str, Record],
    reread: Draft,
    catalog: Catalog,
    same_catalog: bool,
    pinned: bool,
) -> dict[str, list[Found]]:
    """Return what today's readers make of each frozen record that they read otherwise."""
    before = {share_of(one, ()): one for one in frozen.records if one.kind != "reference"}
    after = {share_of(f.record, ()): f for f in reread.found if f.record.kind != "reference"}
    decided = {share for share, one in before.items() if not is_undecided(published[one.digest])}
    same = decided & after.keys()
    ignores = not same_catalog and any(result.ignore for result in reread.listing.entry.results)
    math_may_differ = not same_catalog and catalog.math != MathTable()
    fresh = [one for share, one in after.items() if share not in same]
    found: dict[str, list[Found]] = {}
    for old in (one for share, one in before.items() if share not in same):
        shown = published[old.digest]
        if old.kind == "measurement":
            own = [new for new in fresh if not ignores and _is_same_data(new, old)]
        elif pinned:
            own = [new for new in fresh if _stands_for(new, old, same_catalog)]
        else:
            own = [new for new in fresh if _only_needs_more(new, old, shown)]
        if math_may_differ:
            own = [new for new in own if set(new.record.macros) <= set(shown.macros)]
        if own:
            found[old.digest] = own
            fresh = [new for new in fresh if new not in own]
    return found


def _is_same_data(found: Found, old: Record) -> bool:
    """Return whether both are the same version of a data file, and are declared alike."""
    new = found.record
    if not (found.file and old.stamps and found.file.blob == old.stamps[0].blob):
        return False
    return new.syntax == old.syntax == "data" and (new.tables, new.note) == (old.tables, old.note)


def _only_needs_more(new: Found, old: Record, published: Record) -> bool:
    said = [(one.kind, one.fields, one.roles, one.images) for one in (published, new.record)]
    is_alike = said[0] == said[1] and new.written == old.text
    return is_alike and set(published.macros) <= set(new.record.macros)


def _stands_for(found: Found, old: Record, same_catalog: bool) -> bool:
    """Return whether `found` is today's reading of `old`, and no result of an edited catalogue."""
    new = replace(found.record, text=found.written)  # earlier versions stored hidden text too
    if new.kind != old.kind:
        return False
    if new.text == old.text:
        return same_catalog or new.roles == old.roles
    if same_catalog:
        return new.name == old.name or new.text in old.text or old.text in new.text
    return new.text in old.text and old.text.lstrip().startswith(("|", "\\begin{tab"))


def _same_words(
    frozen: Content, published: Mapping[str, Record], found: Mapping[str, list[Found]]
) -> bool:
    """Return whether each record that is read anew is the same text, as written or as shown."""
    return all(
        old.kind == "measurement"
        or [tidy(new.written) for new in own] == [tidy(old.text)]
        or [tidy(new.record.text) for new in own] == [tidy(published[old.digest].text)]
        for old in frozen.records
        if (own := found.get(old.digest))
    )
