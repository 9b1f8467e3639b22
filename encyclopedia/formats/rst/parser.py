"""An excerpt of reStructuredText to the tree, through docutils. No directive of its own runs."""

import re
import textwrap
from functools import cache
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import states

from encyclopedia.errors import ReadError
from encyclopedia.formats.lines import indent_of
from encyclopedia.formats.markdown.fences import HOLDS_CODE
from encyclopedia.formats.rst.elements import MARKED, aligned, around, leaf
from encyclopedia.formats.rst.outline import OPTION, titles
from encyclopedia.formats.statements import directive_kind
from encyclopedia.tree import DEEPEST, Node, Nodes, append, led_by, run_in

_LONGEST_LINE = 10_000  # docutils takes quadratic time on unclosed marks
_UNPRINTED = ("comment", "system_message", "substitution_definition", "colspec")
_UNPRINTED_DIRECTIVES = ("index", "highlight", "meta", "currentmodule", "default-role", "role")
_DIRECTIVE = re.compile(r"^(\s*\.\. +)([\w:+.-]+? ?::(?:\s|$))")


def blocks(excerpt: str, depth: int = 0) -> Nodes:
    lines = textwrap.dedent(excerpt.replace(MARKED, " ")).split("\n")
    if depth > DEEPEST // 4 or any(len(line) > _LONGEST_LINE for line in lines):
        raise ReadError("it is nested too deeply, or has too long a line", "quote less of it")
    if lines[1:] and indent_of(lines[0]) and any(titles([lines[0].strip(), lines[1]])):
        lines[0] = lines[0].strip()  # it was inset under a line that is not quoted
    marked = (_DIRECTIVE.sub(rf"\1{MARKED}\2", line) for line in lines)
    document = utils.new_document("excerpt", _settings())
    try:
        rst.Parser(inliner=_inliner()).parse("\n".join(marked), document)
        return _Reader(depth).children(document, 0)
    except RecursionError:
        raise ReadError("it is nested too deeply", "quote less of it") from None


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(rst.Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    return settings


def _inliner() -> Any:
    """Return an inliner that keeps each role as written, since docutils lacks Sphinx's roles."""

    def interpreted(source: str, text: str, role: str, _line: int) -> Any:
        return [nodes.inline(source, role=role, written=utils.unescape(text, True))], []

    inliner: Any = states.Inliner()  # a subclass would lose its patterns
    inliner.interpreted = interpreted
    return inliner


class _Reader:
    def __init__(self, depth: int) -> None:
        self._depth = depth  # of directives

    def children(self, parent: Any, depth: int) -> Nodes:
        if depth + 2 * self._depth > DEEPEST // 2:
            raise RecursionError
        read: Nodes = []
        for child in parent.children:
            for piece in self._read(child, depth + 1):
                append(read, piece)
        return read

    def _read(self, node: Any, depth: int) -> Nodes:
        name = node.tagname
        if name == "#text":
            return [node.astext()]
        if name == "comment" and node.astext().startswith(MARKED):
            return self._directive(node.astext().replace(MARKED, ""))
        if name == "system_message":  # it holds what docutils could not read
            unread = node.findall(nodes.literal_block) if node["level"] > 2 else ()
            return [Node("listing", text=one.astext()) for one in unread]
        if name in _UNPRINTED:
            return []
        if whole := leaf(node):
            return whole
        return around(node, self.children(node, depth), depth)

    def _directive(self, source: str) -> Nodes:
        head, _, rest = source.partition("\n")
        name, _, argument = (part.strip() for part in head.partition("::"))
        above, _, below = f"\n{rest}".partition("\n\n")
        above = "\n".join(line for line in above.split("\n") if not OPTION.match(f" {line}"))
        name, body = name.lower(), f"{above}\n\n{below}".strip("\n")
        if name == "math":
            parts = re.split(r"\n\s*\n", f"{argument}\n{body}".strip())
            return [Node("formula", text=aligned(part.strip())) for part in parts if part]
        if name in _UNPRINTED_DIRECTIVES:
            return []
        if HOLDS_CODE.fullmatch(name):
            code, language = (body, argument) if "code" in name else (f".. {source}", "")
            return [Node("listing", text=code, title=language)]
        known, depth, title = directive_kind(name), self._depth + 1, Nodes()
        if known or name in ("admonition", "topic", "sidebar", "rubric", "list-table", "table"):
            title = run_in(Node("line", blocks(argument, depth)))
        elif argument:
            body = f"{argument}\n{above.strip()}\n\n{below}".replace("\n\n\n", "\n\n")
        inner = blocks(body, depth)
        if name in ("glossary", "only", "container"):
            return inner
        lead: Nodes = [Node("strong", title or [name.capitalize()])]
        if known:
            named: Nodes = [" (", *title, ")"] if title else []
            lead = [Node("strong", [known[1].capitalize()]), *named]
        return led_by([*lead, "."], inner) or [Node("paragraph", [*lead, "."])]
