"""What markdown-it is taught to find within a line. Each rule leaves a finished node."""

import re

from markdown_it.rules_inline import StateInline

from encyclopedia.formats.markdown.addresses import trimmed_address
from encyclopedia.formats.markdown.curated import ENTRY_LINK, VALUE
from encyclopedia.formats.markdown.math import math_at
from encyclopedia.tree import Node

_LONGEST_LINK = 500  # or a line of unclosed links would take quadratic time
_BREAK = re.compile(r"<br ?/?>\n?", re.IGNORECASE)
_SCHEME = re.compile(r"(?<![a-zA-Z0-9])https?\Z")
_AFTER_SCHEME = re.compile(r"://\w[^\s<>\"`]*")
_TEX_EMPHASIS = re.compile(r"\\(emph|textit|textbf)\{([^{}\\$`*]+)\}")
_FOOTNOTE = re.compile(r"\[\^([^\s\[\]]+)\]")


def _found(state: StateInline, silent: bool, node: Node, end: int) -> bool:
    if end > state.posMax:
        return False
    if not silent:
        state.push("node", "", 0).meta["node"] = node
    state.pos = end
    return True


def math(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "$\\":
        return False
    if found := math_at(state.src, state.pos):
        return _found(state, silent, *found)
    if not state.src.startswith("$$", state.pos, state.posMax):
        return False
    # The second dollar of an unclosed pair opens nothing.
    state.pending += "" if silent else "$$"
    state.pos += 2
    return True


def line_break(state: StateInline, silent: bool) -> bool:
    """A cell has no other way to break a line."""
    found = state.env.get("cell") and _BREAK.match(state.src, state.pos)
    return _found(state, silent, Node("break"), found.end()) if found else False


def tex_emphasis(state: StateInline, silent: bool) -> bool:
    r"""An `\emph{word}` that came along from a paper."""
    if not (found := _TEX_EMPHASIS.match(state.src, state.pos)):
        return False
    node = Node("strong" if found[1] == "textbf" else "em", [found[2]])
    return _found(state, silent, node, found.end())


def curated_mark(state: StateInline, silent: bool) -> bool:
    if not state.env["curated"]:
        return False
    if found := VALUE.match(state.src, state.pos):
        return _found(state, silent, Node("value", text=found[1], title=found[0]), found.end())
    found = ENTRY_LINK.match(state.src, state.pos, state.pos + _LONGEST_LINK)
    if not found or state.linkLevel:
        return False
    node = Node("entry", [found[2]] if found[2] else [], found[1], found[0])
    return _found(state, silent, node, found.end())


def footnote(state: StateInline, silent: bool) -> bool:
    """A note stays where it was written, so one that is never cited is not lost."""
    found = _FOOTNOTE.match(state.src, state.pos)
    if silent or not found or found[1] not in state.env.get("footnotes", ()):
        return False
    starts_line = state.src[state.pos - 1 : state.pos] in ("", "\n")
    defines = starts_line and state.src.startswith(":", found.end())
    if defines and state.pos:
        state.push("hardbreak", "br", 0)
    return _found(state, silent, Node("footnote", text=found[1]), found.end() + defines)


def bare_address(state: StateInline, silent: bool) -> bool:
    # Plain text runs up to the colon, so the scheme has been read already.
    if silent or state.linkLevel or state.src[state.pos] != ":":
        return False
    scheme = _SCHEME.search(state.pending[-6:])
    rest = scheme and _AFTER_SCHEME.match(state.src, state.pos, state.posMax)
    if not scheme or not rest:
        return False
    state.pending = state.pending.removesuffix(scheme[0])
    address = scheme[0] + trimmed_address(rest[0])
    end = state.pos + len(address) - len(scheme[0])
    return _found(state, silent, Node("link", [address], address), end)
