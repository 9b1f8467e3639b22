"""Every file of the site, as jobs. A payload holds just what its files show."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING

from encyclopedia.model import Edition, Page
from encyclopedia.site import bibliography as references
from encyclopedia.site import entry, provenance, search
from encyclopedia.site import other_files as furniture
from encyclopedia.site.jobs import Digest, Job
from encyclopedia.site.lists import all_entries, corrections, entries, listing, records

if TYPE_CHECKING:
    from encyclopedia.site.theme import Theme

_MAKERS: dict[str, listing.Maker] = {
    "index": entries.make_index,
    "kinds": entries.make_groups,
    "volumes": entries.make_groups,
    "chapters": entries.make_groups,
    "reading-map": entries.make_reading_map,
    "ledger": records.make_ledger,
    "checked": records.make_checked,
    "provenance": records.make_provenance,
    "corrections": corrections.make,
}
_WRITERS = ("site.entry_files", "writers.search_document", "site.search.postings")


def plan(edition: Edition, theme: Theme) -> tuple[Iterator[Job], list[Digest]]:
    pages = entries.alphabetical(edition.pages)
    return _jobs(edition, theme, pages), all_entries.digests(pages, theme)


def warm_up(theme: Theme) -> None:
    """Load now what the jobs would load when they first need it."""
    theme.compile()
    for name in _WRITERS:
        import_module(f"encyclopedia.{name}")


def _jobs(edition: Edition, theme: Theme, pages: list[Page]) -> Iterator[Job]:
    """The longest first, so that the last to end are short."""
    yield from search.jobs(edition)
    yield from references.jobs(edition)
    shown: dict[str, object] = {
        **entries.gather(edition, pages),
        **records.gather(pages),
        "corrections": corrections.gather(pages),
        "reading-map": edition.reading_map,
        "all": pages,
    }
    lists = listing.context(edition, shown.get)
    for name, _ in lists.browse:
        if name in _MAKERS:
            yield listing.job(name, _MAKERS[name], lists, shown[name])
    yield provenance.job(edition)
    yield from furniture.jobs(edition, theme, lists)
    yield from entry.jobs(edition)
