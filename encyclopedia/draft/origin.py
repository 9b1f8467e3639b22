"""What `init --from` names: a folder of a repository, or a committed ledger."""

import os
from pathlib import Path
from typing import NamedTuple

from encyclopedia.errors import ReadError, Report, refusal
from encyclopedia.sources.git import GitError, run_git
from encyclopedia.support.strings import decode, plain_utf8


class Origin(NamedTuple):
    folder: Path
    ledger: str = ""  # its path from there


def locate(source: Path, report: Report) -> Origin:
    if not source.exists():
        fix = "name a repository's folder, or a ledger such as claims/LEDGER.md"
        raise refusal(str(source), "there is no such file or folder", fix)
    real = source.resolve()
    try:
        top, prefix = (
            os.fsdecode(run_git(real if real.is_dir() else real.parent, "rev-parse", option))
            for option in ("--show-toplevel", "--show-prefix")
        )
    except GitError as error:
        fix = "records are read from commits: run `git init` in its folder, and commit it"
        cause = f"cannot find its repository: {error}"
        raise refusal(str(source), cause, fix if "not a git" in cause else "") from None
    if real.is_dir():
        return Origin(real)
    origin = Origin(Path(top.removesuffix("\n")), prefix.removesuffix("\n") + real.name)
    _check_committed(source, origin, report)
    return origin


def _check_committed(ledger: Path, origin: Origin, report: Report) -> None:
    try:
        data = run_git(origin.folder, "cat-file", "blob", f"HEAD:{origin.ledger}")
    except GitError:
        fix = f"records are read from commits: in {origin.folder}, `git add` and `git commit` it"
        raise refusal(str(ledger), "the ledger is not committed yet", fix) from None
    try:
        decode(data)
        edited = plain_utf8(ledger.read_bytes()) != plain_utf8(data)
    except ReadError as error:
        raise refusal(str(ledger), error.cause, error.fix, error.line) from None
    except OSError as error:
        raise refusal(str(ledger), f"cannot read it: {error.strerror}") from None
    if edited:
        cause = "the ledger has uncommitted changes; the drafts follow the committed text"
        report.warn(str(ledger), None, cause, "commit it, and add entries for any new rows")
