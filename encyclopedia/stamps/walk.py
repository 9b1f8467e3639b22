"""Stamps for all excerpts of a repository, in one walk back through its history."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from typing import NamedTuple

from encyclopedia.errors import ReadError
from encyclopedia.model import Frozen, Span, Stamp
from encyclopedia.sources.repository import Commit, Repository
from encyclopedia.sources.snapshot import File, Snapshot
from encyclopedia.stamps.trail import Block, Trail, Version
from encyclopedia.support.cache import Cache, key_of

WHOLE_FILE = Block("file", "")
_LOOK_AHEAD = 16  # commits


class Excerpt(NamedTuple):
    file: File
    block: Block


class _Origin(Frozen, array_like=True):
    path: str
    lines: Span | None
    commit: str
    blob: str
    time: int
    date: str
    subject: str


_Origins = dict[str, dict[bytes, _Origin]]
"""By path and block."""


class _Seen(Frozen):
    """The stamps at the last commit that was built."""

    commit: str = ""
    origins: _Origins = {}


def stamp_all(
    snapshot: Snapshot, excerpts: Collection[Excerpt], cache: Cache
) -> dict[Excerpt, Stamp]:
    seen = cache.memo("stamps", _Seen).get(_name(snapshot)) or _Seen()
    committed, origins = _split_uncommitted(snapshot, excerpts)
    found = _Walk(snapshot.repository, set(committed.values()), seen).run(snapshot.commit)
    origins.update({excerpt: found[wanted] for excerpt, wanted in committed.items()})
    _remember(snapshot, _by_path(found), cache)
    repo, forge = snapshot.name, snapshot.forge
    return {
        excerpt: Stamp(repo, o.path, o.lines, o.commit, o.blob, o.time, o.date, o.subject, forge)
        for excerpt, o in origins.items()
    }


def _remember(snapshot: Snapshot, found: _Origins, cache: Cache) -> None:
    """The stamps of a file that no commit has touched still hold, asked for today or not."""
    memo, name = cache.memo("stamps", _Seen), _name(snapshot)
    seen = memo.get(name)
    origins: _Origins = {}
    if seen and (touched := snapshot.touched_since(seen.commit)) is not None:
        origins = {path: own for path, own in seen.origins.items() if path not in touched}
    for path, own in found.items():
        origins[path] = origins.get(path, {}) | own
    if (advanced := _Seen(snapshot.commit, origins)) != seen:
        memo.put(name, advanced)


def _name(snapshot: Snapshot) -> bytes:
    return key_of(snapshot.name, bytes(snapshot.repository.git_dir))


def _by_path(found: dict[Excerpt, _Origin]) -> _Origins:
    origins: _Origins = {}
    for (file, block), origin in found.items():
        origins.setdefault(file.path, {})[_key(block)] = origin
    return origins


@lru_cache(maxsize=2**16)
def _key(block: Block) -> bytes:
    return key_of(*block)


def _split_uncommitted(
    snapshot: Snapshot, excerpts: Iterable[Excerpt]
) -> tuple[dict[Excerpt, Excerpt], dict[Excerpt, _Origin]]:
    """In an edited file, a block that is as committed keeps its stamp. The others have none."""
    committed, origins = {}, {}
    versions: dict[File, tuple[Version, Version]] = {}
    for excerpt in excerpts:
        file, block = excerpt
        if not file.uncommitted:
            committed[excerpt] = excerpt
            continue
        blob = snapshot.tree.get(file.path, ("", ""))[1]
        if block != WHOLE_FILE and file not in versions:
            before = snapshot.repository.read(blob) if blob else b""
            versions[file] = Version(before, file.path), Version(snapshot.read(file), file.path)
        if block != WHOLE_FILE and versions[file][0].span(block):
            committed[excerpt] = Excerpt(File(file.repo, file.path, blob), block)
        else:
            lines = None if block == WHOLE_FILE else versions[file][1].span(block)
            origins[excerpt] = _Origin(file.path, lines, "", "", 0, "", "")
    return committed, origins


class _Followed:
    """A file of today, as it was at the commit that the walk has reached."""

    def __init__(self, file: File) -> None:
        self.today, self.blob = file, file.blob
        self.whole = False
        self.blocks: set[Block] = set()
        self.trail: Trail | None = None


class _Walk:
    def __init__(self, repository: Repository, excerpts: Iterable[Excerpt], seen: _Seen) -> None:
        self.repository, self.seen = repository, seen
        self.origins: dict[Excerpt, _Origin] = {}
        self.files: dict[str, _Followed] = {}  # by their path at the commit reached
        for file, block in excerpts:
            followed = self.files.get(file.path) or self.files.setdefault(
                file.path, _Followed(file)
            )
            if block.shape == "file":
                followed.whole = True
            else:
                followed.blocks.add(block)

    def run(self, tip: str) -> dict[Excerpt, _Origin]:
        if tip == self.seen.commit:
            self._recall()
        if self.files:
            self.repository.expect_history(path for path, f in self.files.items() if f.blocks)
            with closing(self.repository.history(tip)) as history:
                for commit in self._looking_ahead(history):
                    self._undo(commit)
                    if commit.parent and commit.parent == self.seen.commit:
                        self._recall()
                    if not self.files:
                        break
            self.repository.objects.close()
        return self.origins

    def _looking_ahead(self, history: Iterable[Commit]) -> Iterator[Commit]:
        """Lets git unpack the next versions while these are compared."""
        coming: deque[Commit] = deque()
        for commit in history:
            coming.append(commit)
            self.repository.objects.expect(
                blob
                for path, blob in commit.previous.items()
                if blob and path in self.files and self.files[path].blocks
            )
            # The walk usually ends at the commit that was last built.
            while len(coming) > (0 if commit.parent == self.seen.commit else _LOOK_AHEAD):
                yield coming.popleft()
        yield from coming

    def _recall(self) -> None:
        for path, followed in list(self.files.items()):
            known = self.seen.origins.get(path, {})
            for block in [*followed.blocks, *[WHOLE_FILE] * followed.whole]:
                if origin := known.get(_key(block)):
                    self._settle(followed, block, origin)
            if not (followed.whole or followed.blocks):
                del self.files[path]

    def _settle(self, followed: _Followed, block: Block, origin: _Origin) -> None:
        self.origins[Excerpt(followed.today, block)] = origin
        followed.whole = followed.whole and block.shape != "file"
        followed.blocks.discard(block)
        if followed.trail:
            followed.trail.drop(block)

    def _undo(self, commit: Commit) -> None:
        changed = {path: self.files.pop(path) for path in commit.previous if path in self.files}
        if changed and not commit.parent and self.repository.hides_parent(commit.sha):
            cause = f"this shallow clone hides when {min(changed)} came to say what it says"
            raise ReadError(cause, "run git fetch --unshallow there (in CI: fetch-depth: 0)")
        renames = {}
        if commit.deleted and not all(commit.previous[path] for path in changed):
            renames = self.repository.renames(commit.parent, commit.sha)
            self.repository.expect_history(renames.get(p, p) for p in changed if changed[p].blocks)
        for path, followed in changed.items():
            former = renames.get(path, path)
            older = commit.previous[former]
            if older != followed.blob:
                for block, lines in self._step_back(followed, older).items():
                    when = (commit.time, commit.date, commit.subject)
                    origin = _Origin(path, lines, commit.sha, followed.blob, *when)
                    self._settle(followed, block, origin)
                followed.blob = older
            if followed.whole or followed.blocks:
                self.files[former] = followed

    def _step_back(self, followed: _Followed, older: str) -> dict[Block, Span | None]:
        ended: dict[Block, Span | None] = {WHOLE_FILE: None} if followed.whole else {}
        if followed.blocks:
            read, path = self.repository.read, followed.today.path
            if not followed.trail:
                followed.trail = Trail(followed.blocks, Version(read(followed.blob), path))
            ended |= followed.trail.step_back(Version(read(older), path) if older else None)
        return ended
