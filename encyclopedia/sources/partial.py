"""What a partial clone lacks, fetched in a few requests. Git would make one for each object."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from encyclopedia.errors import EncyclopediaError, refusal
from encyclopedia.sources.git import GitError, Stream
from encyclopedia.support.disk import shown

_FETCH = (
    *("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags", "--no-auto-gc"),
    *("--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none", "--stdin", "--"),
)
_WIDENING = 16


@dataclass
class PartialClone:
    """Fetches objects only once they are missed, so that a clone with enough works offline."""

    folder: Path
    start: Callable[..., Stream]
    remotes: list[str]
    offline: bool
    treeless: bool

    def __post_init__(self) -> None:
        self.expected: set[str] = set()  # blobs
        self.followed: set[str] = set()  # paths whose older versions will be read
        self.replaced: dict[str, tuple[str, str]] = {}  # by blob: a commit that had it, and where
        self.trees: dict[str, dict[str, str]] = {}  # by commit: the path of each blob
        self._misses: Counter[str] = Counter()  # by suffix

    def fetch_with_others(self, blob: str) -> None:
        """Fetch a blob: an old version with its file's history, or a file with some like it."""
        others = set()
        if blob in self.replaced:
            commit, path = self.replaced[blob]
            others = self._missing([commit, "--", path, *self.followed], "--first-parent")
        elif commit := next((name for name, tree in self.trees.items() if blob in tree), ""):
            missing = self._missing([commit], "--no-walk")
            others = (missing & self.expected).union(self._like(blob, self.trees[commit], missing))
        self._fetch({blob, *others})

    def fetch_trees(self, commit: str) -> None:
        """Fetch the trees along first parents, if the clone was made without them."""
        if self.treeless:
            self._fetch(self._missing([commit], "--first-parent", "--filter=blob:none"))

    def refusal(self, reason: str) -> EncyclopediaError:
        """Return an error that stops the command, so that no unfetched record seems removed."""
        cause = f"this partial clone lacks files that are needed, and cannot fetch them: {reason}"
        fix = "run this again where its remote can be reached, or clone it without --filter"
        return refusal(shown(self.folder), cause, fix)

    def _like(self, blob: str, paths: dict[str, str], missing: set[str]) -> list[str]:
        """Return the nearest missing files with a blob's suffix, and more of them at each miss."""
        path, suffix = paths[blob], Path(paths[blob]).suffix
        alike = [one for one in paths if one in missing and paths[one].endswith(suffix)]
        alike.sort(key=lambda one: -len(os.path.commonpath([path, paths[one]])))
        self._misses[suffix] += 1
        return alike[: _WIDENING ** (self._misses[suffix] - 1)]

    def _missing(self, lines: Iterable[str], *options: str) -> set[str]:
        command = ("rev-list", "--objects", "--missing=print", "--quiet", *options, "--stdin")
        with suppress(GitError):
            return set(self.start(*command).answer(lines).replace("?", "").split())
        return set()

    def _fetch(self, objects: set[str]) -> None:
        reason = "--offline was given" if self.offline else "GIT_NO_LAZY_FETCH is set"
        allowed = os.environ.get("GIT_NO_LAZY_FETCH", "").lower() in ("", "0", "false", "no", "off")
        for remote in self.remotes if objects and allowed and not self.offline else ():
            try:
                self.start(*_FETCH, remote).answer(sorted(objects))
                return
            except GitError as error:
                reason = error.cause
        if objects:
            raise self.refusal(reason)
