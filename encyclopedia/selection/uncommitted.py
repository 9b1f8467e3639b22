"""Warns where the work tree differs from the committed text that the site shows."""

from collections.abc import Iterable
from contextlib import suppress

from encyclopedia.errors import Note, ReadError
from encyclopedia.kinds.kind import Found
from encyclopedia.selection.drafts import Draft
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File
from encyclopedia.stamps.file_version import Version


def warn_of_uncommitted_edits(files: Files, drafts: Iterable[Draft]) -> None:
    edited: dict[File, list[Found]] = {}
    for draft in drafts:
        for found in draft.found:
            file = found.file
            if (
                file
                and not file.uncommitted
                and files.sources.get(file.repo).differs_on_disk(file.path)
            ):
                edited.setdefault(file, []).append(found)
    for file, records in edited.items():
        snapshot = files.sources.get(file.repo)
        with suppress(ReadError):
            on_disk = Version(snapshot.on_disk(file.path) or b"", file.path)
            if on_disk.data != Version(snapshot.read(file), file.path).data:
                files.warn(file, [_note(found) for found in records if _differs(found, on_disk)])


def _differs(found: Found, on_disk: Version) -> bool:
    return any(block.shape == "file" or not on_disk.span(block) for block in found.blocks)


def _note(found: Found) -> Note:
    what = f'"{found.record.name}"' if found.spans else "this file"
    cause = f"{what} has an uncommitted edit; the committed text is used"
    return Note(
        cause, "commit it, or preview it with `serve`", found.spans[0][0] if found.spans else None
    )
