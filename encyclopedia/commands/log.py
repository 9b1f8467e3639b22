"""`log`: each commit that changed an entry's records."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from msgspec.structs import replace

from encyclopedia.catalog.load import Listing
from encyclopedia.errors import Report
from encyclopedia.identity import revision_of
from encyclopedia.model import Change, Content
from encyclopedia.project import Project
from encyclopedia.revisions.compare import compare
from encyclopedia.selection.drafts import Draft
from encyclopedia.sources.repository import Commit


class Step(NamedTuple):
    repo: str
    commit: Commit
    changes: list[Change]


def log(project: Project, name: str) -> list[Step]:
    """Newest first. Today's catalogue selects the records at every commit."""
    project.report.stop_on_errors()
    listing = project.catalog.find(name)
    gatherer = project.gatherer_of(project.sources, Report())
    draft = gatherer.draft(listing)
    project.report.add(*gatherer.unopened)
    project.report.stop_on_errors()
    repos = [snapshot.name for snapshot in project.sources.survey()[0] if snapshot.asked]
    steps = [step for repo in repos for step in _steps(project, listing, draft, repo)]
    return sorted(steps, key=lambda step: -step.commit.time)


def _steps(project: Project, listing: Listing, draft: Draft, repo: str) -> Iterator[Step]:
    sources = project.sources
    snapshot = sources.get(repo)
    with closing(snapshot.repository.history(snapshot.commit)) as history:
        for commit in history:
            if snapshot.asked.isdisjoint(commit.previous):
                continue
            if commit.parent:
                sources = sources.earlier({repo: commit.parent})
                older = project.gatherer_of(sources, Report()).draft(listing)
                changes = compare(older.content, draft.content)
                draft, snapshot = older, sources.get(repo)
            elif snapshot.repository.hides_parent(commit.sha):
                cause = f'"{repo}" is a shallow clone, so its history ends at {commit.sha[:7]}'
                project.report.warn("", None, cause, "run git fetch --unshallow there")
                return
            else:
                changes = compare(_without_repo(draft, repo), draft.content)
            if changes := [change for change in changes if change.kind != "curated"]:
                yield Step(repo, commit, changes)


def _without_repo(draft: Draft, repo: str) -> Content:
    records = tuple(f.record for f in draft.found if not f.file or f.file.repo != repo)
    content = draft.content
    return replace(content, records=records, revision=revision_of(content.curated, records))
