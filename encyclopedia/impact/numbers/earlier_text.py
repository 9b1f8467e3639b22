"""Whether a line is older than a correction, so that its author cannot have known of it."""

from collections.abc import Callable
from contextlib import suppress

from encyclopedia.errors import ReadError
from encyclopedia.history.authorship import LineHistory
from encyclopedia.history.commits import log_of
from encyclopedia.model import Stamp
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File, Snapshot


def was_there(files: Files, file: File, text: str, landed: Callable[[], Stamp | None]) -> bool:
    """Return whether a line, given with single spaces, is older than a stamp. In doubt, it is."""
    with suppress(ReadError):  # a shallow clone has no stamps
        if (corrected := landed()) and corrected.commit:
            snapshot = files.sources.get(file.repo)
            lines = files.once(("line history", file), lambda _: LineHistory(snapshot, file.path))
            return _is_older(snapshot, lines, text, corrected)
    return True


def _is_older(snapshot: Snapshot, lines: LineHistory, text: str, corrected: Stamp) -> bool:
    log = log_of(snapshot)
    # Only the clock relates two repositories.
    own = log.commit(corrected.commit) if log.has(corrected.commit) else None
    before = own.parent if own else log.last_by(snapshot.commit, corrected.time)
    if before and lines.stood_at(text, before):  # even if it was taken out and put back since
        return True
    if not (written := lines.written(text)):
        return False
    if not own:
        return written.author_time <= corrected.time
    if log.descends(own.sha, written.sha):  # it came with the correction
        return False
    # A rebase puts a line after a correction that its author had not seen.
    return written.author_time < own.author_time or not log.descends(written.sha, own.sha)
