"""`release` and `ack`: the two commands that write `entries.lock`."""

from __future__ import annotations

import datetime
import os
import time
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from encyclopedia.errors import nearest, refusal
from encyclopedia.impact.readings import Readings
from encyclopedia.impact.unclaimed import ERRATA_PATH
from encyclopedia.impact.usage import Usage
from encyclopedia.model import Content
from encyclopedia.project import Project
from encyclopedia.revisions import lockfile
from encyclopedia.revisions.archive import FrozenFile
from encyclopedia.revisions.lockfile import Lock, LockedEntry, PinnedCatalog, PinnedRepo, Released
from encyclopedia.selection.stamping import Stamper, asset_bytes
from encyclopedia.selection.uncommitted import warn_of_uncommitted_edits
from encyclopedia.sources.snapshot import File
from encyclopedia.support.disk import shown
from encyclopedia.support.text import digest


def release(project: Project) -> tuple[list[Content], bool]:
    """The entries that got a new revision, and whether the lock was written."""
    archive, drafts = project.archive, project.gatherer.drafts
    stamper, usage = Stamper(project.library), Usage(project.gatherer, project.readings())
    contents = stamper.contents(drafts.values())
    warn_of_uncommitted_edits(project.library, drafts.values())
    archive.verify()
    project.report.stop_on_errors()

    readings, today = Readings(archive, usage.reliances()), _today()
    entries = {name: replace(entry, removed=True) for name, entry in archive.entries.items()}
    released, files = [], {}
    for content in contents:
        entry_id, revisions = content.curated.id, list(archive.releases(content.curated.id))
        if not revisions or revisions[-1].revision != content.revision:
            path = archive.path(entry_id, content.revision)
            # An entry that returns to an earlier state finds its file there already.
            if path.exists():
                data = path.read_bytes().replace(b"\r\n", b"\n")
            else:
                data = files[path] = _freeze(content, stamper)
            revisions.append(Released(content.revision, today, digest(data)))
            released.append(content)
        references = {name: r.stamps[0] for name, r in content.references.items() if r.stamps}
        read = readings.settled(content.curated, content.revision)
        _warn_of_first_readings(project, readings, content)
        entries[entry_id] = LockedEntry(revisions, read, references)
        for alias in set(content.curated.aliases) & entries.keys():
            entries[alias] = replace(entries[alias], read={})

    if archive.lock and entries == archive.entries and _pins_hold(project, archive.lock):
        return [], False
    pins = project.sources.pins().items()
    repos = {
        name: PinnedRepo(pin.commit, pin.forge.url if pin.forge else None) for name, pin in pins
    }
    catalog = PinnedCatalog(project.catalog.sha256, project.sources.catalog_commit())
    archive.save(Lock(lockfile.FORMAT, catalog, repos, entries), files)
    project.cache.save()
    return released, True


def _warn_of_first_readings(project: Project, readings: Readings, content: Content) -> None:
    """`check` would have failed on these files before the release, and will not after it."""
    curated = content.curated
    for file in sorted(readings.files.get(curated.id, ())):
        known = readings.known(curated, file)
        if known and known != content.revision and not readings.read(curated, file):
            cause = f'it began to rely on "{curated.id}" since the last release, and now counts as'
            cause += " read against the new revision"
            project.report.warn(file, None, cause, "reread it if it was written before the change")


def _today() -> str:
    seconds = os.environ.get("SOURCE_DATE_EPOCH") or time.time()
    try:
        return datetime.datetime.fromtimestamp(int(seconds), datetime.UTC).date().isoformat()
    except (ValueError, OverflowError, OSError):
        raise refusal("", f"SOURCE_DATE_EPOCH={seconds} is no time", "give it in seconds") from None


def _freeze(content: Content, stamper: Stamper) -> bytes:
    names = sorted({name for record in content.records for _, name in record.images})
    images = {name: asset_bytes(name, stamper.assets[name]) for name in names}
    # The data that the entry selects is in the record. The whole file stays in its repository.
    records = tuple(replace(record, download="") for record in content.records)
    return lockfile.dump(FrozenFile(lockfile.FORMAT, replace(content, records=records), images))


def _pins_hold(project: Project, lock: Lock) -> bool:
    """Whether the old pins still give today's site.

    A commit that touches nothing we read does not move them. Otherwise committing the lock beside
    the records would call for another release, without end.
    """
    if lock.catalog.sha256 != project.catalog.sha256:
        return False
    for snapshot in project.sources.survey()[0]:
        pin = lock.repos.get(snapshot.name)
        if not pin or not snapshot.repository.find_commit(pin.commit):
            return False
        changed = snapshot.repository.paths_changed(pin.commit, snapshot.commit)
        if any(path in snapshot.asked or ERRATA_PATH.search(path) for path in changed):
            return False
    return True


def acknowledge(
    project: Project, names: Sequence[str], within: str | None, *, worktree: bool
) -> list[tuple[Content, list[str]]]:
    """Each entry, with the files that now count as read against its current revision."""
    archive, drafts = project.archive, project.gatherer.drafts
    wanted = dict.fromkeys(project.catalog.find(name).entry.id for name in names)
    if not archive.lock:
        raise refusal(
            shown(archive.lock_path), "nothing is released, so nothing is stale", "run `release`"
        )
    usage = project.usage(worktree=worktree)
    project.report.stop_on_errors()
    lines = usage.reliances()
    readings, entries, done = Readings(archive, lines), dict(archive.entries), []
    for entry_id in wanted:
        content = drafts[entry_id].content
        files = list(dict.fromkeys(line.file for line in lines if line.entry == entry_id))
        chosen = [
            str(file) for file in files if within is None or _is_within(project, file, within)
        ]
        if within is not None and not chosen:
            fix = nearest(within, [file.path for file in files], "files") or "leave out --in"
            raise refusal("", f'no line in "{within}" relies on "{entry_id}"', fix)
        if chosen:
            last = archive.last_release(entry_id, content.curated.aliases)
            read = readings.settled(content.curated, last[1].revision if last else None)
            read.update(dict.fromkeys(chosen, content.revision))
            entries[entry_id] = replace(entries.get(entry_id, LockedEntry()), read=read)
            for alias in set(content.curated.aliases) & entries.keys():
                entries[alias] = replace(entries[alias], read={})
        done.append((content, chosen))
    if entries != archive.entries:
        archive.save(replace(archive.lock, entries=entries), {})
    return done


def _is_within(project: Project, file: File, written: str) -> bool:
    """A file or folder, named from the book's top, with the book's name, or from here."""
    path, snapshot = Path(written.replace("\\", "/")), project.sources.get(file.repo)
    on_disk = snapshot.disk_path(file.path)
    forms = (file.path, str(file), file.path.removeprefix(snapshot.repository.prefix))
    return any(Path(form).is_relative_to(path) for form in forms) or bool(
        on_disk and on_disk.is_relative_to(path.resolve())
    )
