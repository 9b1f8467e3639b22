"""What all list pages share."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from encyclopedia.formats.markdown.curated import ENTRY_LINK
from encyclopedia.markup.composer import site_composer
from encyclopedia.model import Edition, Link, Pairs
from encyclopedia.site.jobs import Job, Made
from encyclopedia.site.theme import Theme

if TYPE_CHECKING:
    from encyclopedia.writers.renderer import Renderer

# A longer list than this gives names alone, which is easier to scan and far lighter.
MOST_GLOSSED = 1000
# In the order of the navigation. name: (label there, title of the page)
_LISTS = {
    "index": ("A to Z", ""),
    "kinds": ("By kind", "Entries by kind"),
    "volumes": ("By volume", "Entries by volume"),
    "chapters": ("By chapter", "Entries by chapter"),
    "reading-map": ("Reading map", "Reading map"),
    "ledger": ("Ledger", "The ledger by class"),
    "checked": ("Machine checked", "Machine-checked results"),
    "corrections": ("Corrections", "Corrections"),
    "provenance": ("Provenance", "Provenance"),
    "all": ("All on one page", ""),
    "about": ("About", "About this encyclopedia"),
}
# Every page links to these, so that no entry's page depends on which lists are empty.
_ALWAYS = frozenset(["index", "ledger", "corrections", "provenance", "about"])


class Context(Struct, frozen=True):
    browse: Pairs  # the name and label of each list that the site has
    links: dict[str, Link]  # the entries that the description and the volumes' standings name


class Listing(Struct, frozen=True):
    name: str
    context: Context
    data: Any


Maker = Callable[[Theme, Listing], Made]


def context(edition: Edition, has_content: Callable[[str], object]) -> Context:
    shown = (name for name in _LISTS if name in _ALWAYS or has_content(name))
    entries = [page.content.curated for page in edition.pages]
    texts = {edition.site.description, *(one.volume.standing for one in entries if one.volume)}
    named = {found[1] for text in texts for found in ENTRY_LINK.finditer(text)}
    links = {
        name: Link(one.id, one.title)
        for one in entries
        for name in (one.id, *one.aliases)
        if name in named
    }
    return Context(tuple((name, _LISTS[name][0]) for name in shown), links)


def job(name: str, make: Maker, shared: Context, data: object) -> Job:
    return Job(f"list:{name}", make, Listing(name, shared, data))


def renderer(listing: Listing) -> Renderer:
    from encyclopedia.writers.renderer import Renderer

    return Renderer(site_composer(listing.context.links))


def render(theme: Theme, listing: Listing, template: str, **variables: Any) -> dict[str, bytes]:
    name, title = listing.name, _LISTS[listing.name][1]
    page = theme.render(
        template, root="", name=name, title=title, browse=listing.context.browse, **variables
    )
    return {theme.pages[name]: page}
