"""The Jinja filters of parts/changes.html."""

from collections.abc import Callable, Sequence
from typing import Any

from markupsafe import Markup

from encyclopedia.model import Change
from encyclopedia.page.article import Article
from encyclopedia.page.history_blocks import is_corrected
from encyclopedia.page.shown_changes import Pieces, ShownChanges, shown_changes
from encyclopedia.writers.renderer import as_markup, inline_html

_TAGS = {"removed": "del", "added": "ins"}


def _shown(changes: Sequence[Change], entry: Article, brief: bool = False) -> ShownChanges:
    return shown_changes(changes, entry.composer, brief=brief)


def _marked(pieces: Pieces) -> Markup:
    parts = []
    for how, nodes in pieces:
        html, tag = str(inline_html(nodes)), _TAGS.get(how)
        parts.append(f" <{tag}>{html.strip()}</{tag}> " if tag else html)
    return as_markup(" ".join("".join(parts).split()).replace("</del> <ins>", "</del><ins>"))


CHANGE_FILTERS: dict[str, Callable[..., Any]] = {
    "shown": _shown,
    "marked": _marked,
    "is_corrected": is_corrected,
}
