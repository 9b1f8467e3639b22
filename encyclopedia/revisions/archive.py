"""What has been released: `entries.lock` and `revisions/`, read and added to."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from encyclopedia.catalog.keys import ID_PATTERN
from encyclopedia.errors import ReadError, Report
from encyclopedia.identity import revision_of
from encyclopedia.model import Content, Curated, Stamp
from encyclopedia.paths import stem
from encyclopedia.revisions import lockfile
from encyclopedia.revisions.lockfile import Lock, LockedEntry, Released
from encyclopedia.support.disk import partial_path, read_text, shown, write_atomically
from encyclopedia.support.text import digest

_FILE = re.compile(rf"({ID_PATTERN[1:-1]})_?/({lockfile.REVISION_PATTERN[1:-1]})\.json")
_RESTORE = "a frozen revision may be cited, so it never changes: restore it from git"


class FrozenFile(lockfile.Versioned):
    content: Content
    images: dict[str, bytes] = {}  # by path in the site


class Archive:
    def __init__(self, folder: Path, report: Report) -> None:
        self.lock_path, self.folder = folder / lockfile.NAME, folder / "revisions"
        self.lock = lockfile.read(self.lock_path, Lock) if self.lock_path.exists() else None
        self.entries: dict[str, LockedEntry] = self.lock.entries if self.lock else {}
        self._journal = self.folder / ".pending"
        self._report = report
        self._files: dict[tuple[str, str], FrozenFile | None] = {}

    def kept_references(self) -> dict[str, dict[str, Stamp]]:
        return {name: entry.references for name, entry in self.entries.items() if entry.references}

    def releases(self, entry_id: str) -> list[Released]:
        return self.entries[entry_id].revisions if entry_id in self.entries else []

    def last_release(self, entry_id: str, aliases: Sequence[str]) -> tuple[str, Released] | None:
        """With the id that it was released under, which may be an alias by now."""
        for name in (entry_id, *reversed(aliases)):
            if releases := self.releases(name):
                return name, releases[-1]
        return None

    def content(self, entry_id: str, revision: str) -> Content | None:
        """None, and an error in the report, if its file is missing or was edited."""
        file = self.file(entry_id, revision)
        return file.content if file else None

    def frozen(self, curated: Curated, revision: str) -> Content | None:
        """Under any of the entry's ids. A revision may have been read and never released."""
        names = (n for n in (curated.id, *curated.aliases) if self.path(n, revision).is_file())
        return self.content(name, revision) if (name := next(names, None)) else None

    def file(self, entry_id: str, revision: str) -> FrozenFile | None:
        if (key := (entry_id, revision)) not in self._files:
            try:
                self._files[key] = self._read(entry_id, revision)
            except ReadError as error:
                self._files[key] = None
                cause = f'frozen revision {revision} of "{entry_id}": {error.cause}'
                self._report.error(
                    shown(self.path(entry_id, revision)), error.line, cause, error.fix
                )
        return self._files[key]

    @cached_property
    def everything(self) -> list[tuple[FrozenFile, str]]:
        """Each frozen revision and the day it was first released, also if the lock lost it."""
        dates: dict[tuple[str, str], str] = {}
        for name, entry in self.entries.items():
            for release in entry.revisions:
                dates.setdefault((name, release.revision), release.date)
        keys = sorted({*dates, *self._unlisted()})
        return [(file, dates.get(key, "")) for key in keys if (file := self.file(*key))]

    def verify(self) -> None:
        """Report each frozen revision that is missing or was edited."""
        _ = self.everything

    def path(self, entry_id: str, revision: str) -> Path:
        return self.folder / _name(entry_id, revision)

    def save(self, lock: Lock, new_files: Mapping[Path, bytes]) -> None:
        """All or nothing. The lock is written last, and a journal names what to undo until then."""
        try:
            if new_files:
                self.folder.mkdir(exist_ok=True)
                names = "\n".join(path.relative_to(self.folder).as_posix() for path in new_files)
                write_atomically(self._journal, names.encode(), durable=True)
            for path, data in new_files.items():
                path.parent.mkdir(exist_ok=True)
                write_atomically(path, data, durable=True)
            write_atomically(self.lock_path, lockfile.dump(lock, sort=True), durable=True)
        finally:
            Archive(self.lock_path.parent, self._report).recover()

    def recover(self) -> None:
        """Remove what an interrupted release left behind."""
        for key in self._pending - self._checksums.keys():
            path = self.path(*key)
            path.unlink(missing_ok=True)
            partial_path(path).unlink(missing_ok=True)
            with suppress(OSError):
                path.parent.rmdir()
        for path in (self._journal, partial_path(self._journal), partial_path(self.lock_path)):
            path.unlink(missing_ok=True)
        with suppress(OSError):
            self.folder.rmdir()

    @cached_property
    def _checksums(self) -> dict[tuple[str, str], str]:
        return {
            (name, r.revision): r.sha256 for name, e in self.entries.items() for r in e.revisions
        }

    @cached_property
    def _pending(self) -> set[tuple[str, str]]:
        names = (
            self._journal.read_bytes().decode(errors="replace") if self._journal.exists() else ""
        )
        return {(found[1], found[2]) for name in names.split() if (found := _FILE.fullmatch(name))}

    def _unlisted(self) -> set[tuple[str, str]]:
        names = []
        for folder in _children(str(self.folder)):
            names += [f"{folder}/{name}" for name in _children(f"{self.folder}/{folder}")]
        return {
            (found[1], found[2]) for name in names if (found := _FILE.fullmatch(name))
        } - self._pending

    def _read(self, entry_id: str, revision: str) -> FrozenFile:
        # Not a Path: there are thousands, and each would take longer than reading its file.
        path = f"{self.folder}/{_name(entry_id, revision)}"
        try:
            text = read_text(path, limit=False)
        except ReadError:
            if os.path.isfile(path):
                raise
            raise ReadError("it is missing", _RESTORE) from None
        checksum = self._checksums.get((entry_id, revision))
        if checksum and checksum != digest(text):
            raise ReadError("it was edited", _RESTORE)
        file = lockfile.parse(text, FrozenFile)
        content = file.content
        if (content.curated.id, content.revision) != (entry_id, revision) or not (
            checksum or revision == revision_of(content.curated, content.records)
        ):
            raise ReadError("it was edited", _RESTORE)
        return file


def _name(entry_id: str, revision: str) -> str:
    return f"{stem(entry_id)}/{revision}.json"


def _children(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
