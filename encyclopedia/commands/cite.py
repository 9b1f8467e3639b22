"""`cite`: the citation of an entry's released revision."""

from __future__ import annotations

from encyclopedia.errors import Report
from encyclopedia.project import Project
from encyclopedia.selection.stamping import Stamper
from encyclopedia.writers.citations import Citation, citation


def cite(project: Project, name: str) -> Citation:
    report, site = project.report, project.catalog.site
    report.stop_on_errors()
    listing = project.catalog.find(name)
    if not site.url:
        cause = "the site has no address, so the citation's link is relative"
        report.warn(project.catalog.main.name, None, cause, 'set [site] url = "https://..."')
    last = project.archive.last_release(listing.entry.id, listing.entry.aliases)
    if not last:
        (content,) = Stamper(project.library).contents([project.gatherer.draft(listing)])
        report.stop_on_errors()
        cause = "it is unreleased, so this citation has no permanent address"
        report.add(listing.problem("warning", (), cause, "run: encyclopedia release"))
        return citation(
            site, content, content.newest_stamp.date if content.newest_stamp else "", False
        )

    frozen = project.archive.content(last[0], last[1].revision)
    report.stop_on_errors()
    assert frozen
    # The released revision can be cited even where today's records cannot be read.
    gatherer = project.gatherer_of(project.sources, Report())
    if gatherer.draft(listing).content.revision != frozen.revision:
        cause = "it has changed since its release; this cites the released revision"
        if gatherer.unopened:
            cause = "its repositories are not all here, so it may have changed since its release"
        fix = "see `encyclopedia status`, then run `encyclopedia release`"
        report.add(listing.problem("warning", (), cause, fix))
    return citation(site, frozen, last[1].date, True)
