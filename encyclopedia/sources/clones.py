"""Bundles and URLs, cloned into the cache."""

import hashlib
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from encyclopedia.errors import ReadError
from encyclopedia.sources.git import GitError, ask_git, run_git, without_credentials
from encyclopedia.support.cache import Cache, key_of
from encyclopedia.support.disk import locked, remove_tree, write_atomically

# As for git, a colon before any slash makes a URL. One letter before it is a drive.
_URL = re.compile(r"-|[^/\\]{2,}:")
_SAFE_URL = re.compile(
    r"(?:https?|ssh|git|file)://(?!-)|\w[\w.-]*(?:@\w[\w.-]*)?:(?![:-]|//)", re.I
)
_SEAL = "encyclopedia-seal"
_THEIR_HEAD = "refs/source/HEAD"
_HEAD = f"+HEAD*:{_THEIR_HEAD}*"  # a pattern, because a source need not have a HEAD
_REFS = (_HEAD, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")


def is_url(location: str) -> bool:
    return bool(_URL.match(location))


def clone_url(url: str, cache: Cache, *, fetch: bool) -> Path:
    if not _SAFE_URL.match(url):
        cause = f'"{without_credentials(url)}" is not a plain git URL, so it was not opened'
        raise ReadError(cause, "use https://, ssh://, git://, file:// or host:path")
    try:
        return _clone(url, key_of(without_credentials(url)).hex(), cache, fetch=fetch)
    except GitError as error:
        cause = f"cannot fetch {without_credentials(url)}: {error.cause}"
        fix = "check the URL and your access; once cloned, it works offline without --fetch"
        raise ReadError(cause, fix) from None


def clone_bundle(bundle: Path, cache: Cache) -> Path:
    with bundle.open("rb") as file:
        name = hashlib.file_digest(file, "sha256").hexdigest()[:32]
    try:
        return _clone(str(bundle), name, cache, fetch=False)
    except GitError as error:
        fix = "make it with its whole history: git bundle create FILE --all"
        raise ReadError(f"{bundle.name} is not a complete git bundle: {error.cause}", fix) from None


def _clone(source: str, name: str, cache: Cache, *, fetch: bool) -> Path:
    if not fetch and _is_intact(clone := cache.folder / "repos" / name):
        return clone
    clone = cache.writable_folder() / "repos" / name
    clone.parent.mkdir(exist_ok=True)
    with locked(clone.with_suffix(".lock")):
        if not _is_intact(clone):
            remove_tree(clone)
            options = ("--bare", "--template=", "--origin=origin", f"-cremote.origin.fetch={_HEAD}")
            run_git(clone.parent, "clone", "--quiet", *options, "--", source, name)
        elif fetch:
            options = ("--prune", "--update-shallow", "--no-auto-gc", "--no-write-fetch-head")
            run_git(clone, "--git-dir=.", "fetch", "--quiet", *options, "--", source, *_REFS)
        else:
            return clone
        _settle(clone)
        write_atomically(clone / _SEAL, _inventory(clone))
    return clone


def _settle(clone: Path) -> None:
    """Forget the URL, which may hold a token, and follow the source's HEAD or its usual branch."""
    ask = partial(ask_git, clone, "--git-dir=.")
    for remote in ask("remote").split():
        ask("config", "--remove-section", f"remote.{remote}")
    refs = ask("for-each-ref", "--format=%(refname)", _THEIR_HEAD, "refs/heads").split()
    usual = [ref for ref in (_THEIR_HEAD, "refs/heads/main", "refs/heads/master") if ref in refs]
    head = usual[0] if usual else refs[0] if len(refs) == 1 else _THEIR_HEAD
    run_git(clone, "--git-dir=.", "symbolic-ref", "HEAD", head)


def _is_intact(clone: Path) -> bool:
    with suppress(OSError):
        return (clone / _SEAL).read_bytes() == _inventory(clone)
    return False


def _inventory(clone: Path) -> bytes:
    files = sorted(path for path in clone.rglob("*") if path.name != _SEAL)
    stats = ((path.relative_to(clone).as_posix(), path.stat()) for path in files if path.is_file())
    return key_of([(name, found.st_size, found.st_mtime_ns) for name, found in stats])
