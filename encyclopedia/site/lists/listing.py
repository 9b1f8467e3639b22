"""What all list pages share."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from encyclopedia.markup.composer import site_composer, site_links
from encyclopedia.model import Edition, Link, Pairs
from encyclopedia.site.theme import SITE_PAGES, Theme

if TYPE_CHECKING:
    from encyclopedia.writers.renderer import Renderer

# A longer list than this gives names alone, which is easier to scan and far lighter.
MOST_GLOSSED = 1000
# Every page links to these, so that no entry's page depends on which lists are empty.
_ALWAYS = frozenset(["index", "ledger", "corrections", "provenance", "about"])


class Context(Struct, frozen=True):
    browse: Pairs  # the name and label of each list that the site has
    links: dict[str, Link]  # the entries that the description and the volumes' standings name


class Listing(Struct, frozen=True):
    name: str
    context: Context
    data: Any


def context(edition: Edition, has_content: Callable[[str], object]) -> Context:
    shown = (name for name in SITE_PAGES if name in _ALWAYS or has_content(name))
    return Context(tuple((name, SITE_PAGES[name][0]) for name in shown), site_links(edition))


def renderer(listing: Listing) -> Renderer:
    from encyclopedia.writers.renderer import Renderer

    return Renderer(site_composer(listing.context.links))


def render(theme: Theme, listing: Listing, template: str, **variables: Any) -> dict[str, bytes]:
    name, title = listing.name, SITE_PAGES[listing.name][1]
    page = theme.render(
        template, root="", name=name, title=title, browse=listing.context.browse, **variables
    )
    return {theme.pages[name]: page}
