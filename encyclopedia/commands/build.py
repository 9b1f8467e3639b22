"""`build`: the whole pipeline."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from encyclopedia.errors import EncyclopediaError, Note, Problem
from encyclopedia.model import Edition
from encyclopedia.page.edition import Assembled, assemble
from encyclopedia.project import Project
from encyclopedia.selection.stamping import read_assets
from encyclopedia.site.output.folder import open_folder
from encyclopedia.site.output.runner import Crew
from encyclopedia.site.output.updater import Progress, Summary, Writer
from encyclopedia.site.plan import plan
from encyclopedia.site.theme import load_theme


@dataclass(frozen=True)
class Options:
    out: Path
    workers: int
    progress: Progress | None = None
    strict: bool = False
    keep_going: bool = False


def build(project: Project, options: Options) -> tuple[Edition, Summary]:
    """With `keep_going` it may return while the report holds errors."""
    catalog = project.catalog
    theme = load_theme(catalog.site, catalog.folder / "templates", catalog.links)
    with Crew(theme, options.workers, len(catalog.listings)) as crew:
        crew.start_early(cold=project.cache.is_cold)
        # A page for a faulty entry could not show its gap: it would just vanish.
        catalog_is_sound = not project.report.count("error")
        assembled = assemble(project.gatherer, project.archive, crew)
        project.freed_last.append(assembled)
        if not (options.keep_going and catalog_is_sound):
            project.report.stop_on_errors()
        summary = _write(project, options, crew, assembled)
    project.cache.save()
    return assembled.edition, summary


def _write(project: Project, options: Options, crew: Crew, assembled: Assembled) -> Summary:
    (edition, assets), report = assembled, project.report
    jobs, digests = plan(edition, crew.theme)
    with open_folder(options.out, _own_folders(project)) as folder:
        writer = Writer(folder, crew, project.cache, report)
        copy_assets = partial(writer.copy, assets, partial(read_assets, assets))
        with crew:  # no worker may still be writing when a failed build clears up
            writer.make(jobs, options.progress, meanwhile=copy_assets)
            writer.join(digests, meanwhile=project.cache.save)
        report.add(*(_warning(project, entry, note) for entry, note in writer.notes))
        if options.strict and report.count("warning"):
            report.error("", None, "--strict fails on warnings", "mend them, or build without it")
        if writer.failed or (report.count("error") and not options.keep_going):
            raise EncyclopediaError(report.problems)
        return writer.commit()


def _own_folders(project: Project) -> list[Path]:
    folder = project.catalog.folder
    own = [folder, folder / "templates", project.archive.folder, project.cache.folder]
    return [*own, project.catalog.side_folder, *project.sources.places()]


def _warning(project: Project, entry_id: str, note: Note) -> Problem:
    listing = project.catalog.listings.get(entry_id)
    if listing and not note.file:
        return listing.problem("warning", (), note.cause, note.fix)
    return Problem(
        "warning", note.file or project.catalog.main.name, note.line, note.cause, note.fix
    )
