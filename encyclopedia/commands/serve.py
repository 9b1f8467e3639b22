"""The build behind `serve`: uncommitted text included, and no error fatal."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from encyclopedia.commands.build import Options, build
from encyclopedia.errors import EncyclopediaError, Report
from encyclopedia.project import Request, open_project
from encyclopedia.site.preview import Preview
from encyclopedia.support.cache import Cache


class Previewer:
    def __init__(self, request: Request, workers: int) -> None:
        self._request = replace(request, where=replace(request.where, uncommitted=True))
        self._workers = workers
        self._folder = request.catalog.resolve().parent
        self._sources: tuple[Path, ...] = ()

    def __call__(self, out: Path) -> Preview:
        report = Report()
        try:
            with open_project(self._request, report) as project:
                try:
                    build(project, Options(out, self._workers))
                finally:
                    self._sources = (
                        project.catalog.side_folder.resolve(),
                        *project.sources.places(),
                    )
        except EncyclopediaError as error:
            report.add(*error.problems)
        # Once is enough: fetching on every save would stall the preview.
        self._request = replace(self._request, where=replace(self._request.where, fetch=False))
        watched = tuple(dict.fromkeys([self._folder, *self._sources]))
        ignored = (Cache(self._folder).folder.resolve(),)
        return Preview(tuple(report.problems), not report.count("error"), watched, ignored)
