"""Warns where the work tree differs from the committed text that the site shows."""

from collections.abc import Iterable, Iterator

from encyclopedia.errors import Problem, ReadError
from encyclopedia.history.file_version import Version
from encyclopedia.kinds.kind import Found
from encyclopedia.selection.drafts import Draft
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File


def uncommitted_edits(files: Files, drafts: Iterable[Draft]) -> Iterator[Problem]:
    """Yield a warning for each record that differs in its work tree."""
    by_file: dict[File, list[Found]] = {}
    for found in (found for draft in drafts for found in draft.found):
        if found.file and not found.file.uncommitted:
            by_file.setdefault(found.file, []).append(found)
    for file, records in by_file.items():
        snapshot = files.sources.get(file.repo)
        if not snapshot.differs_on_disk(file.path):
            continue
        try:
            on_disk = Version(snapshot.on_disk(file.path) or b"", file.path)
            is_same = on_disk.data == Version(snapshot.read(file), file.path).data
        except ReadError:  # it has grown past the limit, or it is a pointer that LFS has filled in
            continue
        for found in records if not is_same else ():
            if any(block.shape == "file" or not on_disk.span(block) for block in found.blocks):
                yield _warning(files.label(file), found)


def _warning(label: str, found: Found) -> Problem:
    what = f'"{found.record.name}"' if found.spans else "this file"
    cause = f"{what} has an uncommitted edit; the committed text is used"
    line = found.spans[0][0] if found.spans else None
    return Problem("warning", label, line, cause, "commit it, or preview it with `serve`")
