"""When a record, or a value in a data file, changed: its edits along first parents."""

from collections.abc import Callable, Iterator
from typing import Generic, NamedTuple, TypeVar

from encyclopedia.history.commits import Commit, log_of
from encyclopedia.history.file_version import Version
from encyclopedia.history.shapes import WHOLE_FILE, Block
from encyclopedia.model import Span, Stamp
from encyclopedia.sources.snapshot import File, Snapshot

T = TypeVar("T")


class Edit(NamedTuple, Generic[T]):
    commit: Commit
    before: T | None  # None if the commit added it
    after: T


def edits(
    snapshot: Snapshot, start: str, state: T, read_before: Callable[[T, Commit], T | None]
) -> Iterator[Edit[T]]:
    """Yield the edits, newest first, of something that is in `state` at the commit `start`.

    `read_before` takes its state after a commit, and reads its state before. It returns the same
    object for a commit that left it alone, and None for the one that added it.
    """
    for commit in log_of(snapshot).back_from(start):
        if (before := read_before(state, commit)) is not state:
            yield Edit(commit, before, state)
        if before is None:
            return
        state = before


def file_edits(snapshot: Snapshot, start: str, file: File) -> Iterator[Edit[File]]:
    """Yield the edits and renames of a file, newest first. It is as `file` says at `start`."""
    log = log_of(snapshot)

    def read_before(after: File, commit: Commit) -> File | None:
        if after.path not in commit.previous:
            return after
        snapshot.repository.expect_history([path := log.former_path(commit, after.path)])
        return File(file.repo, path, blob) if (blob := commit.previous[path]) else None

    return edits(snapshot, start, file, read_before)


def find_removal(snapshot: Snapshot, since: str, path: str, block: Block) -> Stamp | None:
    """Return the newest commit after `since` that took a block out of its file."""

    def holds(blob: str) -> bool:
        if not blob or block == WHOLE_FILE:
            return bool(blob)
        return Version(snapshot.repository.read(blob), path).span(block) is not None

    if holds(snapshot.committed(path).blob):
        return None  # the catalogue dropped it
    for commit in log_of(snapshot).back_from(snapshot.commit):
        if commit.sha == since:
            break
        if holds(commit.previous.get(path, "")):
            return stamp_at(snapshot, commit, File(snapshot.name, path, ""), None)
    return None


def stamp_at(snapshot: Snapshot, commit: Commit, file: File, lines: Span | None) -> Stamp:
    when = commit.time, commit.date, commit.subject
    return Stamp(file.repo, file.path, lines, commit.sha, file.blob, *when, snapshot.forge)
