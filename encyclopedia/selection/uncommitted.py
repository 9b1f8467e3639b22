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
        try:
            on_disk = Version(snapshot.on_disk(file.path) or b"", file.path)
            is_same = on_disk.data == Version(snapshot.read(file), file.path).data
        except ReadError:  # it has grown past the limit, or it is a pointer that LFS has filled in
            continue
        if not is_same:
            yield from (
                _warning(files.label(file), one) for one in records if _differs(one, on_disk)
            )


def _differs(found: Found, on_disk: Version) -> bool:
    return any(block.shape == "file" or not on_disk.span(block) for block in found.blocks)


def _warning(label: str, found: Found) -> Problem:
    what = f'"{found.record.name}"' if found.spans else "this file"
    cause = f"{what} has an uncommitted edit; the committed text is used"
    line = found.spans[0][0] if found.spans else None
    return Problem("warning", label, line, cause, "commit it, or preview it with `serve`")
