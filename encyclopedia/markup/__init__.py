"""Users' text, as HTML and as safe Markdown.

Readers (`quick`, `commonmark`, `latex`) make one `tree`; `links` resolves it; `to_html` and
`to_markdown` write it. `Renderer` joins them.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from encyclopedia.support.svg import safe_svg
    from encyclopedia.writers.markdown import escape_md
    from encyclopedia.writers.renderer import Renderer, title_html

__all__ = ["Renderer", "escape_md", "safe_svg", "title_html"]

_HOMES = {
    "Renderer": "encyclopedia.writers.renderer",
    "title_html": "encyclopedia.writers.renderer",
    "safe_svg": "encyclopedia.support.svg",
    "escape_md": "encyclopedia.writers.markdown",
}


def __getattr__(name: str) -> object:
    # Loaded on use, so that a command that needs only `plain` starts quickly.
    if name not in _HOMES:
        raise AttributeError(name)
    value = globals()[name] = getattr(import_module(_HOMES[name]), name)
    return value
