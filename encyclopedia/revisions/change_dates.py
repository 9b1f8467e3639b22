"""The commit that changed a number or a formula between two releases, as `log` shows it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, lru_cache, partial
from itertools import islice

from msgspec.structs import fields, replace

from encyclopedia.catalog.keys import Entry
from encyclopedia.catalog.load import Listing
from encyclopedia.errors import ReadError
from encyclopedia.formats.lines import cut
from encyclopedia.grading.compare import ROLE, compare, differing_records
from encyclopedia.history.commits import log_of
from encyclopedia.history.edits import file_edits, stamp_at
from encyclopedia.history.file_version import Version
from encyclopedia.history.shapes import Block
from encyclopedia.identity import headers
from encyclopedia.kinds import KINDS, kind_of
from encyclopedia.model import Change, Content, Pairs, Record, Span, Stamp
from encyclopedia.revisions.steps import Step
from encyclopedia.revisions.verdict_dates import Dated
from encyclopedia.selection.entry_edits import EntryHistory
from encyclopedia.selection.macros_in_force import macros_of_the_catalog
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File, Snapshot
from encyclopedia.support.cache import key_of

_DAY = 86400  # seconds


class ChangeDates:
    def __init__(self, files: Files) -> None:
        self._files, self._memo = files, files.cache.memo("change-dates", list[Dated])
        self._rows, self._version = cache(self._rows_in), lru_cache(8)(self._read)
        self._history = EntryHistory(files)

    def of(self, entry: str, step: Step, old: Record, new: Record, change: Change) -> Dated:
        """Date a record's correction. One that no commit made has its release's date."""
        known = {(one.commit, one.lines) for one in old.stamps}
        stamps = () if step.is_return else filter(None, (*new.stamps, change.stamp))
        fresh = (one for one in stamps if (one.commit, one.lines) not in known)
        stamp = max(fresh, key=lambda one: one.age, default=None)
        with suppress(ReadError):
            is_plain = self._made_it(stamp, old, new) if stamp else self._by_catalog(old, new)
            listing = None if is_plain else self._files.catalog.listings.get(entry)
            if listing and (found := self._in_log(_narrowed(listing, new), step, old, new, stamp)):
                return found._replace(stamp=self._files.catalog.site.published(found.stamp))
        return Dated(stamp or _on(step.date, new.stamps[0]), new.name)

    def _made_it(self, stamp: Stamp, old: Record, new: Record) -> bool:
        """Return whether the stamp's commit turned `old` straight into `new`, as is usual."""
        if not stamp.commit or stamp not in new.stamps:  # uncommitted, or that of a header
            return True
        snapshot = self._files.sources.get(stamp.repo)
        log = log_of(snapshot)
        if _differ_outside(old, new) or not log.leads_to(snapshot.commit, stamp.commit):
            return False
        blob, was = log.commit(stamp.commit).previous.get(stamp.path, ""), old.stamps[0]
        if blob == was.blob or not (blob and was.lines) or old.stamps[1:]:
            return blob == was.blob
        # Not `old.text`, which lacks what its lines hide.
        written = cut(self._version(stamp.repo, was.path, was.blob).document.lines, was.lines)
        return bool(self._version(stamp.repo, stamp.path, blob).places(Block("lines", written)))

    def _by_catalog(self, old: Record, new: Record) -> bool:
        """Return whether only macros changed that the catalogue itself defines."""
        changed = {macro.name for macro in new.macros if macro not in old.macros}
        own = () if self._files.catalog.math.macros else macros_of_the_catalog(self._files)
        return bool(changed) and changed.issubset(own) and old.text == new.text

    def _in_log(
        self, listing: Listing, step: Step, old: Record, new: Record, stamp: Stamp | None
    ) -> Dated | None:
        """Search the entry's log back from the record's stamp, and then from the release."""
        catalog, snapshot = self._files.catalog, self._files.sources.get(new.stamps[0].repo)
        log, tip = log_of(snapshot), snapshot.commit
        starts = [stamp.commit] if stamp and log.leads_to(tip, stamp.commit) else []
        starts.append(log.last_by(tip, _midnight(step.date) + _DAY) if step.date else tip)
        settings = listing.entry, listing.volume, catalog.math, catalog.ledgers, catalog.book
        for start in filter(None, dict.fromkeys(starts)):
            key = key_of(settings, snapshot.forge, old, new, start)
            if (found := self._memo.get(key)) is None:
                corrections = self._corrections(listing, snapshot, old, new, start)
                found = self._memo.put(key, list(islice(corrections, 1)))
            if found:
                return found[0]
        return None

    def _corrections(
        self, listing: Listing, snapshot: Snapshot, old: Record, new: Record, start: str
    ) -> Iterator[Dated]:
        """Yield the corrections since `old` that left the record with the facts of `new`."""
        end = min(old.stamps, key=lambda one: one.age).commit
        for commit, before, after in self._history.edits(listing, snapshot.name, start, end):
            for was, now in differing_records(before.content, after.content) if before else ():
                grade = partial(_grade, after.content)
                is_it = now and grade(now, new) in ("editorial", "revision")
                if was and now and is_it and grade(was, now) == "correction":
                    _, file, _, spans, *_ = next(one for one in after.found if one.record is now)
                    if file and file.repo == snapshot.name:
                        lines = min(spans, default=None)
                        yield Dated(stamp_at(snapshot, commit, file, lines), now.name)

    def with_headers_dated(self, changes: Iterable[Change], content: Content) -> list[Change]:
        """Return the changes with a stamp on each new table header, which no row's stamp covers."""
        rows: dict[object, Record]
        rows = {(one.kind, one.name): one for one in content.records if one.fields and one.stamps}
        dated = []
        for change in changes:
            row = rows.get((change.kind, change.record)) if change.change == "changed" else None
            is_header = not change.stamp and any(one.field != ROLE for one in change.differences)
            stamp = self._of_header(row) if row and is_header else None
            dated.append(replace(change, stamp=stamp) if stamp else change)
        return dated

    def _of_header(self, row: Record) -> Stamp | None:
        stamp = row.stamps[0]
        with suppress(ReadError):
            snapshot = self._files.sources.get(stamp.repo)
            today = snapshot.committed(stamp.path)
            for commit, before, after in file_edits(snapshot, snapshot.commit, today):
                if commit.sha == stamp.commit or not before:
                    break
                if row.fields in self._rows(after) and row.fields not in self._rows(before):
                    found = stamp_at(snapshot, commit, after, self._rows(after)[row.fields])
                    return self._files.catalog.site.published(found)
        return None

    def _rows_in(self, file: File) -> dict[Pairs, Span]:
        rows = self._version(*file[:3]).document.tables.rows if file.blob else []
        return {row.fields: row.spans[0] for row in reversed(rows)}

    def _read(self, repo: str, path: str, blob: str) -> Version:
        return Version(self._files.sources.get(repo).repository.read(blob), path)


def _narrowed(listing: Listing, record: Record) -> Listing:
    """Return the entry with only its selectors of a record's kind, so that fewer commits matter."""
    others = {kind.key for kind in KINDS if kind.name != kind_of(record).name}
    emptied = {one.name: one.default for one in fields(Entry) if one.name in others}
    return listing._replace(entry=replace(listing.entry, **emptied))


def _grade(content: Content, old: Record, new: Record) -> str:
    """Return the severity of a change between two records, or "" if they are different records."""
    before = replace(content, records=(old,), revision="")
    first, *others = compare(before, replace(content, records=(new,)))
    return "" if others else first.severity


def _differ_outside(old: Record, new: Record) -> bool:
    """Return whether a macro, note, image or header changed, all of which lie outside a record."""
    macros = {macro.name: macro for macro in old.macros}
    if any(macros.get(macro.name, macro) != macro for macro in new.macros):
        return True
    return (old.notes, old.images, headers(old)) != (new.notes, new.images, headers(new))


def _on(date: str, stamp: Stamp) -> Stamp:
    """Return the stamp with the date of a release, if there is one."""
    return replace(stamp, date=date, time=_midnight(date)) if date else stamp


def _midnight(date: str) -> int:
    return int(datetime.fromisoformat(date).replace(tzinfo=UTC).timestamp())
