"""The commit that brought a correction. A stamp moves when the text is reworded; this does not."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from encyclopedia.errors import ReadError
from encyclopedia.formats import format_of, without_markup
from encyclopedia.formats.document import Document, Tables
from encyclopedia.formats.lines import cut
from encyclopedia.grading.compare import ROLE
from encyclopedia.grading.severity import brings_correction, of_record, verdicts
from encyclopedia.identity import ROLES
from encyclopedia.kinds import kind_of
from encyclopedia.kinds.ledger.claims import read_ledger, tables_by_id
from encyclopedia.model import Change, Content, Pairs, Record, Stamp
from encyclopedia.sources.files import Files
from encyclopedia.support.cache import key_of
from encyclopedia.support.strings import decode, split_lines

_FOLLOWED = ("erratum", "ledger", "equation", "cell")
_LOG = (
    *("log", "--first-parent", "--diff-merges=first-parent", "--root", "--raw", "--no-abbrev"),
    *("--no-renames", "--no-notes", "--encoding=UTF-8", "--date=short"),
    "--format=%x00%H %ct %cd %s",
)


class Landing(NamedTuple):
    stamp: Stamp
    name: str  # of the record, then


class _Edit(NamedTuple):
    commit: str
    time: int
    date: str
    subject: str
    before: str  # the file's blob; "" if the commit added it
    after: str


class Landings:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._memo = files.cache.memo("landings", Landing)
        self._edits: dict[tuple[str, str], list[_Edit]] = {}
        self._texts: dict[str, str] = {}
        self._documents: dict[str, Document] = {}
        self._ledgers: dict[str, dict[str, Tables]] = {}
        self._fields: dict[str, set[Pairs]] = {}

    def of_verdict(self, record: Record, *, is_current: bool) -> Landing:
        """Of an erratum or a refutation. Only a current stamp is sure to be in the history."""
        stamp = max((one for one in record.stamps if one.lines), key=_age, default=record.stamps[0])
        key = key_of(record.digest, record.roles, stamp, record.name)
        if known := is_current and self._memo.get(key):
            return known
        found = self._walk(record, stamp, any_correction=False)
        return self._memo.put(key, found) if is_current else found

    def of_change(self, old: Record, new: Record) -> Landing | None:
        """Of a changed number or formula. None if no commit to the record's files made it."""
        if fresh := [one for one in new.stamps if one not in old.stamps]:
            return self._walk(new, max(fresh, key=_age), any_correction=True)
        return self._of_header(new) if old.fields != new.fields else None

    def with_headers_dated(self, changes: Iterable[Change], content: Content) -> list[Change]:
        """A row's own stamp does not cover its header, so `compare` gives none for a new one."""
        rows: dict[object, Record]
        rows = {(one.kind, one.name): one for one in content.records if one.fields and one.stamps}
        dated = []
        for change in changes:
            row = rows.get((change.kind, change.record))
            is_header = not change.stamp and any(one.field != ROLE for one in change.differences)
            found = (
                self._of_header(row) if row and is_header and change.change == "changed" else None
            )
            dated.append(replace(change, stamp=found.stamp) if found else change)
        return dated

    def _of_header(self, row: Record) -> Landing | None:
        with suppress(ReadError):
            for edit in self._edits_of(stamp := row.stamps[0]):
                if edit.commit == stamp.commit or not edit.before:
                    break
                headed = (self._headed(stamp, blob, row) for blob in (edit.after, edit.before))
                if next(headed) and not next(headed):
                    return self._landing(row, stamp, edit)
        return None

    def _headed(self, stamp: Stamp, blob: str, row: Record) -> bool:
        if blob not in self._fields:
            self._fields[blob] = {one.fields for one in self._document(stamp, blob).tables.rows}
        return row.fields in self._fields[blob]

    def _walk(self, record: Record, stamp: Stamp, *, any_correction: bool) -> Landing:
        """Back from the stamp, for as long as the record was there and only reworded."""
        found = Landing(stamp, record.name)
        edits = self._edits_of(stamp) if stamp.lines and record.kind in _FOLLOWED else []
        start = next((at for at, one in enumerate(edits) if one.commit == stamp.commit), len(edits))
        with suppress(ReadError):  # where history ends, the stamp dates it
            record = self._as_written(record, stamp) if edits[start:] else record
            for edit in edits[start:]:
                if edit.commit != stamp.commit:
                    if edit.before and record.text in self._text(stamp, edit.before):
                        continue
                    found = self._landing(record, stamp, edit)
                former = self._former(record, stamp, edit, any_correction) if edit.before else None
                if not former:
                    break
                record = former
        return found

    def _landing(self, record: Record, stamp: Stamp, edit: _Edit) -> Landing:
        text = self._text(stamp, edit.after)
        first = text.count("\n", 0, max(text.find(record.text), 0)) + 1
        lines = first, first + record.text.count("\n")
        commit = {name: getattr(edit, name) for name in ("commit", "time", "date", "subject")}
        landed = replace(stamp, lines=lines, blob=edit.after, **commit)
        return Landing(self._files.catalog.site.published(landed), record.name)

    def _as_written(self, record: Record, stamp: Stamp) -> Record:
        """Return the record with its hidden text, as the versions of its file hold it."""
        if (
            stamp.lines
            and stamp == record.stamps[0]
            and record.text not in (text := self._text(stamp, stamp.blob))
        ):
            is_broken = record.fields and record.stamps[1:] and not record.notes
            return (
                record if is_broken else replace(record, text=cut(split_lines(text), stamp.lines))
            )
        return record

    def _former(self, new: Record, at: Stamp, edit: _Edit, any_correction: bool) -> Record | None:
        """The record before a commit that brought no correction to it."""
        before = self._text(at, edit.before)
        if new.kind == "ledger" and not any_correction and not _may_have_verdicts(new, before):
            return None
        after = self._text(at, edit.after)
        if new.kind == "erratum" and _only_adds(before, after, new.text):
            return None
        candidates = (
            self._rows_named_as(new, at, edit.before)
            if new.kind == "ledger"
            else _candidates(new, self._document(at, edit.before), after)
        )
        for old in candidates:
            grave = any_correction and of_record(old, new, ()) == "correction"
            if not grave and not brings_correction(old, new):
                return old
        return None

    def _rows_named_as(self, new: Record, at: Stamp, blob: str) -> Iterator[Record]:
        roles = {**ROLES, **dict(zip(new.classes, new.roles, strict=False))}
        if blob not in self._ledgers:
            self._ledgers[blob] = tables_by_id(self._document(at, blob).tables)
        same = self._ledgers[blob].get(new.name)
        for row in read_ledger(same, roles).rows if same else ():
            own = tuple([roles.get(name, "other") for name in row.classes])
            yield replace(new, text=row.text, fields=row.fields, classes=row.classes, roles=own)

    def _edits_of(self, stamp: Stamp) -> list[_Edit]:
        """Those of its file, newest first."""
        if (key := (stamp.repo, stamp.path)) not in self._edits:
            self._edits[key] = edits = []
            with suppress(ReadError):
                snapshot = self._files.sources.get(stamp.repo)
                log = snapshot.repository.run(*_LOG, snapshot.commit, "--", stamp.path)
                for item in log.decode(errors="replace").split("\0")[1:]:
                    head, _, raw = item.partition("\n\n:")
                    commit, time, date, subject = head.split(" ", 3)
                    if raw:
                        _, _, before, after, _ = raw.split(" ", 4)
                        before = before if before.strip("0") else ""
                        edits.append(_Edit(commit, int(time or 0), date, subject, before, after))
        return self._edits[key]

    def _text(self, stamp: Stamp, blob: str) -> str:
        if blob not in self._texts:
            if len(self._texts) > 8:
                self._texts, self._documents, self._ledgers = {}, {}, {}
            data = self._files.sources.get(stamp.repo).repository.read(blob)
            self._texts[blob] = decode(data, "replace")
        return self._texts[blob]

    def _document(self, stamp: Stamp, blob: str) -> Document:
        text = self._text(stamp, blob)
        if blob not in self._documents:
            self._documents[blob] = format_of(stamp.path).scan(split_lines(text))
        return self._documents[blob]


def _age(stamp: Stamp) -> tuple[object, ...]:
    return stamp.age


def _only_adds(before: str, after: str, erratum: str) -> bool:
    """The usual commit, which is told without reading either version as a document."""
    return after.startswith(before) and after.find(erratum, len(before)) >= 0


def _may_have_verdicts(row: Record, text: str) -> bool:
    """A quick look at the lines that hold the row's id."""
    words = [word for word in verdicts(row) if word in row.text.casefold()]
    start = text.find(name := row.name.partition(" ")[0])
    while name and start >= 0:
        end = text.find("\n", start) % (len(text) + 1)
        if all(word in text[start:end].casefold() for word in words):
            return True
        start = text.find(name, end)
    return False


def _candidates(new: Record, document: Document, after: str) -> Iterator[Record]:
    """What the record may have been in the version before. `after` is its own version."""
    if new.kind == "equation":
        tagged = (one.span for one in document.tags if one.name == new.name)
        if span := document.labels.get(new.name) or next(tagged, None):
            yield replace(new, text=cut(document.lines, span))
    elif new.fields:
        for one in document.tables.rows:
            if without_markup(one.fields[0][1]) == new.name and one.text not in after:
                yield replace(new, text=one.text, fields=one.fields)
    else:
        gone = Counter(document.lines) - Counter(after.split("\n"))
        gone[new.text.partition("\n")[0]] = 1
        for block in document.blocks_at(
            n for n, line in enumerate(document.lines, 1) if gone[line]
        ):
            old = replace(new, name=block.name, text=cut(document.lines, block.span))
            is_gone = f"{old.text}\n" not in f"{after}\n" or new.text.startswith(old.text)
            if is_gone and (old.name == new.name or kind_of(new).is_alike(old, new)):
                yield old
