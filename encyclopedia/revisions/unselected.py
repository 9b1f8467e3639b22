"""Keeps data that an entry no longer selects out of the differences between its revisions."""

from msgspec.structs import replace

from encyclopedia import data
from encyclopedia.errors import ReadError
from encyclopedia.grading.compare import compare
from encyclopedia.kinds import kind_of
from encyclopedia.model import Change, Content, Record
from encyclopedia.sources.files import Files
from encyclopedia.support.cache import key_of
from encyclopedia.support.strings import decode


def publishable(
    changes: list[Change], old: Content, new: Content, today: Content, files: Files
) -> list[Change]:
    """Return the changes from `old` to `new`, with only those values that `today` would select."""
    if not any(change.syntax == "data" for change in changes):
        return changes
    selected = [one for one in today.records if one.syntax == "data"]
    earlier = (one for content in (old, new) for one in content.records if one.syntax == "data")
    digests = {one.digest for one in selected}
    narrowed = {
        one.digest: found
        for one in earlier
        if one.digest not in digests and (found := _narrowed(one, selected, files)) is not one
    }
    return compare(old, new, narrowed) if narrowed else changes


def _narrowed(record: Record, selected: list[Record], files: Files) -> Record | None:
    """Return the record as today's catalogue selects it, or None if nothing of it may be shown."""
    if not (today := _successor(record, selected)):
        return None
    if not today.ignored and today.tables in ((), record.tables):
        return record
    try:
        again = replace(record, text=_selected_again(record, today, files), tables=today.tables)
    except ReadError:  # that version is no longer in the repository, or has no such rows
        return None
    is_narrower = any(one.old is not None for one in data.differences(record, again))
    return again if is_narrower else record


def _successor(record: Record, selected: list[Record]) -> Record | None:
    """Return today's record of the same file or pattern, or else of the file under a new name."""
    same = [one for one in selected if one.name == record.name]
    same = same or [one for one in selected if one.heading and one.heading == record.heading]
    same = same or [one for one in selected if kind_of(one).is_alike(record, one)]
    return min(same, key=lambda one: one.tables != record.tables, default=None)


def _selected_again(record: Record, today: Record, files: Files) -> str:
    """Return what today's record would hold of the version that `record` was selected from."""
    stamp = record.stamps[0]
    whole = files.sources.get(stamp.repo).repository.read(stamp.blob)
    memo = files.cache.memo("selected-again", str, partly_used=True)
    key = key_of(stamp.blob, stamp.path, today.tables, today.ignored)
    if (text := memo.get(key)) is None:
        selection = data.select(decode(whole), stamp.path, today.tables, (), today.ignored, True)
        text = memo.put(key, selection.text)
    return text
