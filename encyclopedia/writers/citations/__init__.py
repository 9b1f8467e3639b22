"""A citation of one revision of an entry, and its forms."""

from encyclopedia.writers.citations.cited import (
    Citation,
    citation,
    citations_on_page,
    frozen_citation,
    page_citation,
)
from encyclopedia.writers.citations.styles import FORMATS, render, render_in_full
from encyclopedia.writers.citations.tags import meta_tags

__all__ = [
    "FORMATS",
    "Citation",
    "citation",
    "citations_on_page",
    "frozen_citation",
    "meta_tags",
    "page_citation",
    "render",
    "render_in_full",
]
