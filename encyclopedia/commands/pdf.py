"""`pdf`: builds the site in a temporary folder, and makes a book of its Markdown pages."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from encyclopedia.commands.build import Options, build
from encyclopedia.project import Project
from encyclopedia.support.disk import write_atomically
from encyclopedia.writers.typst import make_pdf


class _SiteFiles(Mapping[str, bytes]):
    def __init__(self, folder: Path) -> None:
        found = (path for path in folder.rglob("*") if path.is_file())
        self._paths = {path.relative_to(folder).as_posix(): path for path in sorted(found)}

    def __getitem__(self, name: str) -> bytes:
        return self._paths[name].read_bytes()

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


def pdf(project: Project, out: Path, names: Sequence[str], workers: int) -> int:
    """Gives the number of entries in the book."""
    entries = list(dict.fromkeys(project.catalog.find(name).entry.id for name in names))
    with tempfile.TemporaryDirectory(prefix="encyclopedia-") as scratch:
        site = Path(scratch) / "site"
        edition, _ = build(project, Options(site, workers))
        templates = project.catalog.folder / "templates"
        book = make_pdf(edition, _SiteFiles(site), entries or None, project.report, templates)
    project.report.stop_on_errors()
    out.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(out, book)
    return len(entries or edition.pages)
