"""File patterns that reach into a submodule, whose files are no part of the repository's tree."""

from fnmatch import fnmatchcase

from encyclopedia.errors import ReadError
from encyclopedia.sources.git import GitError, run_git
from encyclopedia.sources.snapshot import Snapshot


def all_matches(snapshot: Snapshot, pattern: str) -> list[str]:
    """Return the files of a pattern. Raises if a submodule may hold further ones."""
    prefix = snapshot.repository.prefix
    for folder, commit in snapshot.submodules.items():
        if not _may_enter(snapshot.from_top(pattern).split("/"), folder.split("/")):
            continue
        fix = "list it under [repos] and name its files there, and narrow this pattern"
        inside = _files_of(snapshot, folder, commit)
        if inside is None:
            cause = f"reaches into the submodule {folder}, which is not checked out"
            check_out = "run git submodule update --init; or " if snapshot.disk_path(folder) else ""
            fix = f"{check_out}narrow the pattern so that it does not reach {folder}"
            raise ReadError(f'"{pattern}" {cause}', fix)
        if found := snapshot.glob(pattern, among=inside):
            cause = f"matches {prefix}{found[0]}, which is inside the submodule {folder}"
            raise ReadError(f'"{pattern}" {cause}', fix)
    return snapshot.glob(pattern)


def _may_enter(pattern: list[str], folder: list[str]) -> bool:
    for wanted, name in zip(pattern, folder, strict=False):
        if "**" in wanted:
            return fnmatchcase(name, wanted.partition("**")[0] + "*")
        if wanted != name and not fnmatchcase(name, wanted):
            return False
    return len(pattern) > len(folder)


def _files_of(snapshot: Snapshot, folder: str, commit: str) -> list[str] | None:
    """Return the submodule's paths from the top of its parent, or None if they are not known."""
    on_disk = snapshot.disk_path(folder)
    if not (on_disk and (on_disk / ".git").exists()):
        return None
    try:
        listing = run_git(on_disk, "ls-tree", "-r", "-z", "--name-only", commit, offline=True)
    except GitError:
        return None
    return [f"{folder}/{path}" for path in listing.decode(errors="replace").split("\0")[:-1]]
