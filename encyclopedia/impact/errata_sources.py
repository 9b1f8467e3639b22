"""The files that are named for errata, and the formats in which errata can be found."""

import posixpath
import re
from collections.abc import Iterator

from encyclopedia.errors import ReadError
from encyclopedia.formats import format_of, is_unreadable_document
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File, Snapshot

ERRATA_PATH = re.compile(r"errat(a|um)|corrigend", re.IGNORECASE)
KEYED = (".json", ".jsonl", ".ndjson", ".yaml", ".yml", ".toml")
TABULAR = (".csv", ".tsv")

_OF_A_SITE = ("provenance.json", "corrections.xml")
_NO_ERRATA = re.compile(
    r"(?:^|/)\.(?!github/errata\.)|/[0-9a-f]{12}\.json$|template\.[^/]*$", re.IGNORECASE
)


def is_searchable(path: str) -> bool:
    """Return whether single errata can be found in a file of this format."""
    return format_of(path).understood or path.lower().endswith(KEYED + TABULAR)


def files_named_for_errata(files: Files) -> Iterator[File]:
    """Yield each file named for errata, readable or not. For a submodule, `blob` is its commit."""
    for snapshot in files.sources.survey()[0]:
        paths = [one for one in snapshot.paths_like(ERRATA_PATH) if not _NO_ERRATA.search(one)]
        sources = {posixpath.splitext(path)[0] for path in paths if format_of(path).parse}
        for path in (one for one in paths if not _is_built(snapshot, one)):
            if commit := snapshot.submodules.get(top := snapshot.from_top(path)):
                if not files.sources.lists_folder(snapshot.disk_path(top)):
                    yield File(snapshot.name, top, commit)
            elif is_searchable(path) or _is_unread_source(path, sources):
                try:
                    yield files.file(snapshot.name, path)
                except ReadError as error:
                    files.report.error(f"{snapshot.name}/{top}", None, error.cause, error.fix)


def _is_unread_source(path: str, sources: set[str]) -> bool:
    """Return whether the path is a document that we cannot read, and no PDF of one of `sources`."""
    stem, suffix = posixpath.splitext(path)
    is_printed = suffix.lower() in (".pdf", ".ps", ".dvi") and stem in sources
    return is_unreadable_document(path) and not is_printed


def _is_built(snapshot: Snapshot, path: str) -> bool:
    """Return whether a file is a page of a site of ours that was committed."""
    folders = [path[: found.end()] for found in re.finditer(r"^|/", path)]
    return any(all(snapshot.has(at + name) for name in _OF_A_SITE) for at in folders)
