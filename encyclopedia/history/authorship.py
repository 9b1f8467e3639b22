"""When a line was written: the commit at which its author wrote it, on whatever branch."""

from functools import cache, lru_cache

from encyclopedia.history.commits import Commit
from encyclopedia.history.edits import file_edits
from encyclopedia.sources.snapshot import File, Snapshot
from encyclopedia.support.strings import split_lines


class LineHistory:
    """The past of the lines of one file. A line is known by its words, with single spaces."""

    def __init__(self, snapshot: Snapshot, path: str) -> None:
        self._snapshot, self._repository = snapshot, snapshot.repository
        self._file = snapshot.committed(path)
        self._lines = lru_cache(8)(self._lines_in)
        self._added, self._version = cache(self._added_between), cache(self._version_at)

    def written(self, line: str) -> Commit | None:
        """Return the commit that last wrote the line, or None if the line is not committed."""
        places = [(self._snapshot.commit, self._file)]
        commit = None
        while place := next((one for one in places if line in self._lines(one[1].blob)), None):
            found = file_edits(self._snapshot, *place)
            commit, _, file = next(e for e in found if line in self._added(e.before, e.after))
            # A merge wrote the line only if none of the branches that it took in has it.
            places = [(side, self._version(side, commit.sha, file.path)) for side in commit.merged]
        return commit

    def stood_at(self, line: str, commit: str) -> bool:
        """Return whether the file had the line at an earlier commit."""
        file = self._version(commit, self._snapshot.commit, self._file.path)
        return line in self._lines(file.blob)

    def _version_at(self, commit: str, later: str, path: str) -> File:
        """Return the file that has this path at a later commit. Its blob is "" if it is absent."""
        repository = self._repository
        if not (blob := repository.find_blob(commit, path)):
            path = repository.renames(commit, later).get(path, path)
        return File(self._file.repo, path, blob or repository.find_blob(commit, path))

    def _added_between(self, before: File | None, after: File) -> set[str]:
        return self._lines(after.blob) - self._lines(before.blob if before else "")

    def _lines_in(self, blob: str) -> set[str]:
        text = self._repository.text(blob) if blob else ""
        return {" ".join(line.split()) for line in split_lines(text)}
