"""One walk back through a repository's history, until every block has its origin."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping

from encyclopedia.history.commits import Commit, Log
from encyclopedia.history.file_version import Version
from encyclopedia.history.shapes import WHOLE_FILE, Block
from encyclopedia.history.stamp_cache import Origin, StampCache
from encyclopedia.history.trail import Trail
from encyclopedia.model import Span
from encyclopedia.sources.repository import Repository
from encyclopedia.sources.snapshot import File

_LOOK_AHEAD = 16  # commits

Wanted = Mapping[File, Collection[Block]]
Traced = dict[File, dict[Block, Origin]]


class _Followed:
    """A file of today, as it was at the commit that the walk has reached."""

    def __init__(self, file: File, blocks: Iterable[Block]) -> None:
        self.today, self.blob = file, file.blob
        self.blocks = set(blocks)
        self.origins: dict[Block, Origin] = {}
        self.trail: Trail | None = None

    @property
    def needs_text(self) -> bool:
        return len(self.blocks) > (WHOLE_FILE in self.blocks)

    def settle(self, origins: Mapping[Block, Origin]) -> None:
        self.origins.update(origins)
        self.blocks.difference_update(origins)


def trace(repository: Repository, tip: str, wanted: Wanted, known: StampCache | None) -> Traced:
    """Return the origin of each wanted block, going back from the commit `tip`."""
    followed = [_Followed(file, blocks) for file, blocks in wanted.items()]
    _Walk(repository, followed, known).run(tip)
    return {one.today: one.origins for one in followed}


class _Walk:
    def __init__(
        self, repository: Repository, followed: Iterable[_Followed], known: StampCache | None
    ) -> None:
        self.repository, self.log, self.known = repository, repository.shared(Log), known
        # By their path at the commit reached.
        self.files = {one.today.path: one for one in followed if one.blocks}
        self.built: dict[str, list[str]] = {}  # the paths that are known at each commit
        for path in self.files:
            for commit in known.commits(path) if known else ():
                self.built.setdefault(commit, []).append(path)

    def run(self, tip: str) -> None:
        self._recall(tip)
        if not self.files:
            return
        self.repository.expect_history(path for path, f in self.files.items() if f.needs_text)
        for commit in self._looking_ahead(self.log.back_from(tip)):
            self._undo(commit)
            self._recall(commit.parent)
            if not self.files:
                break
        self.repository.objects.close()

    def _looking_ahead(self, history: Iterable[Commit]) -> Iterator[Commit]:
        """Yield the commits, and have git unpack the next versions while these are compared."""
        coming: deque[Commit] = deque()
        for commit in history:
            coming.append(commit)
            self.repository.objects.expect(
                blob
                for path, blob in commit.previous.items()
                if blob and path in self.files and self.files[path].needs_text
            )
            # The walk usually ends at a commit that was built.
            while len(coming) > (0 if commit.parent in self.built else _LOOK_AHEAD):
                yield coming.popleft()
        yield from coming

    def _recall(self, commit: str) -> None:
        for path in self.built.get(commit, ()):
            if self.known and (followed := self.files.get(path)):
                lines = followed.trail.lines() if followed.trail else {}
                lines = {block: lines.get(block, block.near) for block in followed.blocks}
                followed.settle(self.known.recall(path, commit, lines))
                if not followed.blocks:
                    del self.files[path]
                elif followed.trail:
                    followed.trail.keep_only(followed.blocks)

    def _undo(self, commit: Commit) -> None:
        changed = {path: self.files.pop(path) for path in commit.previous if path in self.files}
        if not changed:
            return
        formers = {path: self.log.former_path(commit, path) for path in sorted(changed)}
        self.repository.expect_history(formers[one] for one in changed if changed[one].needs_text)
        when = commit.time, commit.date, commit.subject
        for path, followed in changed.items():
            former = formers[path]
            if (older := commit.previous[former]) != followed.blob:
                ended, blob = self._step_back(followed, older).items(), followed.blob
                followed.settle({b: Origin(path, at, commit.sha, blob, *when) for b, at in ended})
                followed.blob = older
            if followed.blocks:
                self.files[former] = followed
            else:
                followed.trail = None

    def _step_back(self, followed: _Followed, older: str) -> dict[Block, Span | None]:
        ended: dict[Block, Span | None] = dict.fromkeys(followed.blocks & {WHOLE_FILE})
        if followed.needs_text:
            read, path = self.repository.read, followed.today.path
            if not followed.trail:
                today = Version(read(followed.blob), path)
                followed.trail = Trail(followed.blocks - {WHOLE_FILE}, today)
            trail = followed.trail
            ended |= trail.step_back(Version(read(older), path)) if older else trail.spans()
        return ended
