"""What a citation names."""

from collections.abc import Iterable

from msgspec.structs import replace

from encyclopedia import paths
from encyclopedia.model import Change, Content, Curated, Frozen, FrozenPage, Link, Page, Site
from encyclopedia.page.corrected import has_correction


class Citation(Frozen):
    id: str
    title: str
    revision: str
    date: str  # "2026-09-10", or "" where nothing dates it
    url: str  # relative to the site's top if the site has no address
    authors: tuple[str, ...]
    site_title: str
    released: bool
    language: str = "en"
    warning: str = ""  # what became of the revision, such as "superseded"

    @property
    def key(self) -> str:
        return f"enc:{self.id}"

    @property
    def version(self) -> str:
        remark = self.warning if self.released else "unreleased"
        return f"Revision {self.revision}" + (f" ({remark})" if remark else "")

    @property
    def date_parts(self) -> tuple[int, ...]:
        return tuple(int(part) for part in self.date[:10].split("-") if part.isdecimal())


def citation(site: Site, content: Content, date: str, released: bool) -> Citation:
    """Cite exactly this content: its frozen page if it is released, else the entry's page."""
    return _citation(site, content.curated, content.revision, date, released)


def page_citation(site: Site, page: Page) -> Citation:
    """Cite the last release of an entry or, if there is none, the entry as it stands."""
    if page.releases:
        release = page.releases[-1]
        cited = _citation(site, release.entry, release.revision, release.date, True)
        return replace(cited, id=page.content.curated.id)
    return unreleased_citation(site, page.content)


def citations_on_page(site: Site, page: Page) -> tuple[Citation, Citation | None]:
    """Cite what the page shows, and also its last release if the page has changed since."""
    last = page_citation(site, page)
    if last.revision == page.content.revision:
        return last, None
    last = replace(last, warning=_superseded(page.unreleased))
    return unreleased_citation(site, page.content), last


def frozen_citation(site: Site, frozen: FrozenPage) -> Citation:
    warning = _superseded(frozen.changes) if frozen.superseded else ""
    if frozen.refuted:
        warning = "superseded and refuted" if frozen.superseded else "since refuted"
    if not frozen.current:
        warning = ", ".join(filter(None, (warning, "entry removed")))
    return replace(citation(site, frozen.content, frozen.date, True), warning=warning)


def _superseded(changes: Iterable[Change]) -> str:
    return "superseded and corrected" if has_correction(changes) else "superseded"


def unreleased_citation(site: Site, content: Content) -> Citation:
    stamp = content.newest_stamp
    return citation(site, content, stamp.date if stamp else "", False)


def _citation(
    site: Site, entry: Curated | Link, revision: str, date: str, released: bool
) -> Citation:
    path = paths.frozen_path(entry.id, revision) if released else paths.page_path(entry.id)
    return Citation(
        id=entry.id,
        title=" ".join(entry.title.split()),
        revision=revision,
        date=date,
        url=site.url + path,
        authors=site.authors,
        site_title=" ".join(site.title.split()),
        released=released,
        language=site.language,
    )
