"""Our own Markdown, read back into a tree."""

from __future__ import annotations

import re

from encyclopedia.errors import ReadError
from encyclopedia.formats.markdown import parser as commonmark
from encyclopedia.tree import Node, Nodes

# The parser takes an author's "\[" to open a formula. In what we write it is a bracket, so
# a noncharacter holds its place.
_HELD_BRACKET = "\ufdd0"
_ESCAPE = re.compile(r"\\[\\\[]")


def read_page(markdown: str) -> Nodes:
    held = _ESCAPE.sub(_hold, markdown.replace(_HELD_BRACKET, "\ufffd"))
    try:
        return _restored(commonmark.blocks(held, curated=False))
    except ReadError:
        return [Node("listing", text=markdown)]


def _hold(escape: re.Match[str]) -> str:
    return _HELD_BRACKET if escape[0] == "\\[" else escape[0]


def _restored(nodes: Nodes) -> Nodes:
    for node in nodes:
        if isinstance(node, Node):
            node.text = node.text.replace(_HELD_BRACKET, "\\[")  # code and TeX have no escapes
            node.children = _restored(node.children)
    return [node.replace(_HELD_BRACKET, "[") if isinstance(node, str) else node for node in nodes]
