"""The commit that took a record away."""

from contextlib import closing

from encyclopedia.history.file_version import Version
from encyclopedia.history.shapes import Block
from encyclopedia.model import Stamp
from encyclopedia.sources.snapshot import Snapshot


def find_removal(snapshot: Snapshot, since: str, path: str, block: Block) -> Stamp | None:
    """The newest commit after `since` whose parent held the block and which does not."""
    repository = snapshot.repository

    def holds(blob: str) -> bool:
        if not blob or block.shape == "file":
            return bool(blob)
        return Version(repository.read(blob), path).span(block) is not None

    if holds(snapshot.tree.get(path, ("", ""))[1]):
        return None  # the catalogue dropped it
    with closing(repository.history(snapshot.commit)) as history:
        for commit in history:
            if commit.sha == since:
                break
            if holds(commit.previous.get(path, "")):
                when = (commit.time, commit.date, commit.subject)
                return Stamp(snapshot.name, path, None, commit.sha, "", *when, snapshot.forge)
    return None
