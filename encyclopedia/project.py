"""What every command starts from: the catalogue, its repositories, its releases and the cache."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from encyclopedia.catalog.load import load_catalog, no_catalog
from encyclopedia.errors import EncyclopediaError, Problem, ReadError, Report, nearest, refusal
from encyclopedia.impact.readings import outdated_readings
from encyclopedia.impact.usage import Usage
from encyclopedia.model import Content
from encyclopedia.revisions import lockfile
from encyclopedia.revisions.archive import Archive
from encyclopedia.selection.drafts import Gatherer
from encyclopedia.sources.directory import Sources, Whereabouts
from encyclopedia.sources.files import Library
from encyclopedia.support.cache import FOLDER_NAME, Cache, prepare_private_folder
from encyclopedia.support.disk import locked, shown


@dataclass(frozen=True)
class Request:
    """What the command line says of the project."""

    catalog: Path
    where: Whereabouts = field(default_factory=Whereabouts)
    pins: Path | None = None


class Project:
    def __init__(self, request: Request, cache: Cache, report: Report) -> None:
        self.cache, self.report = cache, report
        self.catalog = load_catalog(request.catalog, cache, report)
        self.archive = Archive(self.catalog.folder, report)
        where = request.where
        if request.pins:
            where = replace(where, at={**self._pinned(request.pins), **where.at})
        self.sources = Sources(self.catalog, cache, where)
        self.check_names(request.where.at, "--at")
        self.gatherer = self.gatherer_of(self.sources, report)
        self.library = self.gatherer.library
        # The cycle leaves the freeing to the collector, which a process that is ending never runs.
        self.freed_last: list[object] = [self]

    def gatherer_of(self, sources: Sources, report: Report) -> Gatherer:
        library = Library(self.catalog, sources, self.cache, report)
        return Gatherer(library, self.archive.kept_references())

    def readings(self) -> list[Content]:
        """Each entry as it stands, and as the book last read it."""
        contents = self.gatherer.contents
        return [*outdated_readings(self.archive, contents), *contents]

    def usage(self, *, worktree: bool) -> Usage:
        """For the commands that cannot do without the book, if there is one."""
        book = self.gatherer.book
        with suppress(ReadError):  # Usage reports it
            if worktree and book.repo:
                book = self.gatherer_of(self.sources.as_on_disk(book.repo), self.report).book
        usage = Usage(self.gatherer, self.readings(), book)
        if error := usage.absent:
            main = self.catalog.main
            self.report.error(main.name, main.line("repos", error.name), error.cause, error.fix)
        return usage

    def check_names(self, revisions: Mapping[str, str], flag: str) -> None:
        for name in revisions:
            if name not in self.sources.tables and name != self.sources.own_name:
                known = self.sources.tables
                fix = nearest(name, known, "names") or f"the names are {', '.join(known)}"
                raise refusal(self.catalog.main.name, f'{flag} names no repository "{name}"', fix)

    def _pinned(self, path: Path) -> dict[str, str]:
        pins = lockfile.read(path, lockfile.Pins)
        if pins.catalog.sha256 != self.catalog.sha256:
            commit = pins.catalog.commit
            if commit:
                fix = f"the pinned one is that of commit {commit}: check that commit out"
            else:
                fix = f"it had no commit when pinned: check out the commit that brought {path.name}"
            raise refusal(shown(path), "the catalogue differs from the one that was pinned", fix)
        return {name: repo.commit for name, repo in pins.repos.items()}


@contextmanager
def open_project(request: Request, report: Report, *, read_only: bool = False) -> Iterator[Project]:
    """An error that escapes joins the report's, so that all are told together."""
    try:
        with closing(Cache(request.catalog.parent, read_only=read_only)) as cache:
            project = Project(request, cache, report)
            with closing(project.sources):
                yield project
    except ReadError as error:
        report.add(Problem("error", shown(request.catalog), None, error.cause, error.fix))
        raise EncyclopediaError(report.problems) from None
    except EncyclopediaError as error:
        report.add(*error.problems)
        raise EncyclopediaError(report.problems) from None


@contextmanager
def open_to_change(request: Request, report: Report) -> Iterator[Project]:
    """For the commands that write `entries.lock`: one at a time."""
    private = request.catalog.parent / FOLDER_NAME
    if not request.catalog.is_file():
        raise no_catalog(request.catalog)
    prepare_private_folder(private)
    with locked(private / "release.lock"), open_project(request, report) as project:
        project.archive.recover()
        yield project
