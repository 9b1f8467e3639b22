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
from encyclopedia.formats.markdown.dialects import worded
from encyclopedia.formats.markdown.fences import HOLDS_CODE
from encyclopedia.formats.rst.outline import OPTION, REFERRING_ROLE, titles
from encyclopedia.formats.statements import directive_kind
from encyclopedia.tree import BLOCKS, DEEPEST, Kind, Node, Nodes, append

_LONGEST_LINE = 10_000  # docutils takes quadratic time on unclosed marks
_AS_THEY_ARE: dict[str, Kind] = {
    "paragraph": "paragraph",
    "strong": "strong",
    "emphasis": "em",
    "title_reference": "em",
    "block_quote": "quote",
    "list_item": "item",
    "line": "paragraph",
    "attribution": "paragraph",
    "row": "row",
}
_UNPRINTED = ("comment", "system_message", "substitution_definition", "colspec")
_UNPRINTED_DIRECTIVES = ("index", "highlight", "meta", "currentmodule", "default-role", "role")
_CODE_ROLES = re.compile(
    r"code|literal|samp|file|command|program|kbd|(?:\w+:)?(?:func|class|meth|mod|attr|obj|data)"
)
_COUNTERS = {"loweralpha": "a", "upperalpha": "A", "lowerroman": "i", "upperroman": "I"}
_WEB = re.compile(r"https?://|mailto:", re.IGNORECASE)
_DIRECTIVE = re.compile(r"(\s*\.\. +)([\w:+.-]+? ?::(?:\s|$))")
_MARKED = "\x01"


def blocks(excerpt: str, depth: int = 0) -> Nodes:
    lines = textwrap.dedent(excerpt.replace(_MARKED, " ")).split("\n")
    if depth > DEEPEST // 4 or any(len(line) > _LONGEST_LINE for line in lines):
        raise ReadError("it is nested too deeply, or has too long a line", "quote less of it")
    if lines[1:] and indent_of(lines[0]) and any(titles([lines[0].strip(), lines[1]])):
        lines[0] = lines[0].strip()  # it was inset under a line that is not quoted
    # To docutils, each directive is then a comment, which `_directive` reads.
    marked = (
        _DIRECTIVE.sub(rf"\1{_MARKED}\2", line, 1) if _DIRECTIVE.match(line) else line
        for line in lines
    )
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
    """Keeps each role as it is written, since Sphinx's are not docutils'."""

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
        if name == "comment" and node.astext().startswith(_MARKED):
            return self._directive(node.astext().replace(_MARKED, ""))
        if name == "system_message":  # it holds what docutils could not read
            return [
                Node("listing", text=one.astext())
                for one in node.findall(nodes.literal_block)
                if node["level"] > 2
            ]
        if name in _UNPRINTED:
            return []
        if leaf := _leaf(node):
            return leaf
        return _around(node, self.children(node, depth), depth)

    def _directive(self, source: str) -> Nodes:
        head, _, rest = source.partition("\n")
        name, _, argument = (part.strip() for part in head.partition("::"))
        above, _, below = f"\n{rest}".partition("\n\n")
        above = "\n".join(line for line in above.split("\n") if not OPTION.match(f" {line}"))
        name, body = name.lower(), f"{above}\n\n{below}".strip("\n")
        if name == "math":
            parts = re.split(r"\n\s*\n", f"{argument}\n{body}".strip())
            return [Node("formula", text=_aligned(part.strip())) for part in parts if part]
        if name in _UNPRINTED_DIRECTIVES:
            return []
        if HOLDS_CODE.fullmatch(name):
            is_code = "code" in name
            return [
                Node("listing", text=body if is_code else f".. {source}", title=argument * is_code)
            ]
        known = directive_kind(name)
        if known or name in ("admonition", "topic", "sidebar", "rubric", "list-table", "table"):
            title, inner = _inline(blocks(argument, self._depth + 1)), blocks(body, self._depth + 1)
        else:
            title, inner = (
                [],
                blocks(
                    f"{argument}\n{above.strip()}\n\n{below}".replace("\n\n\n", "\n\n")
                    if argument
                    else body,
                    self._depth + 1,
                ),
            )
        if name in ("glossary", "only", "container"):
            return inner
        lead: Nodes = [Node("strong", title or [name.capitalize()]), ". "]
        if known:
            lead = [
                Node("strong", [known[1].capitalize()]),
                *([" (", *title, "). "] if title else [". "]),
            ]
        match inner:
            case [Node("paragraph", inline), *others]:
                return [Node("paragraph", [*lead, *inline]), *others]
        return [Node("paragraph", lead), *inner]


def _around(node: Any, inner: Nodes, depth: int) -> Nodes:
    name = node.tagname
    if name in _AS_THEY_ARE:
        return [Node(_AS_THEY_ARE[name], inner)]
    match name:
        case "title":
            return [Node("heading", inner, number=depth)]
        case "term" | "field_name" | "label":
            return [Node("paragraph", [Node("strong", inner)])]
        case "bullet_list":
            return [Node("bullets", inner, "-")]
        case "enumerated_list":
            return [
                Node(
                    "numbers",
                    inner,
                    ".",
                    _COUNTERS.get(node["enumtype"], ""),
                    node.get("start", 1),
                )
            ]
        case "reference" if _WEB.match(node.get("refuri", "")):
            return [Node("link", inner, node["refuri"])]
        case "footnote_reference" | "citation_reference":
            return ["[", *(inner or ["*"]), "]"]
        case "entry":
            return [Node("cell", _inline(inner)), *[Node("cell")] * node.get("morecols", 0)]
        case "table":
            return [_table(inner)]
    return inner


def _leaf(node: Any) -> Nodes | None:
    match node.tagname:
        case "literal":
            return [Node("code", text=" ".join(node.astext().split()))]
        case "literal_block" | "doctest_block":
            return [Node("listing", text=node.astext().replace(_MARKED, ""))]
        case "transition":
            return [Node("rule")]
        case "substitution_reference":
            return [node.rawsource]
        case "inline":
            return _role(node["role"], " ".join(node["written"].split()))
    return None


def _role(role: str, written: str) -> Nodes:
    if role == "math":
        return [Node("math", text=written)]
    words, target = worded(written)
    if REFERRING_ROLE.fullmatch(role):
        reference = Node("ref", [words or target], target, words)
        return ["(", reference, ")"] if role.endswith("eq") else [reference]
    if _CODE_ROLES.fullmatch(role):
        return [Node("code", text=words or target)]
    if "cite" in role:
        return [f"[{written}]"]
    return (
        [Node("strong" if role == "strong" else "em", [written])]
        if role in ("", "emphasis", "strong")
        else [words or target]
    )


def _aligned(tex: str) -> str:
    """Sphinx aligns a formula of several lines without being told."""
    is_split = "\\\\" in tex and not tex.startswith("\\begin")
    return (
        f"\\begin{{aligned}}{tex}\\end{{aligned}}"
        if is_split and "&" in re.sub(r"(?s)\\begin.*\\end", "", tex)
        else tex
    )


def _inline(read: Nodes) -> Nodes:
    flat: Nodes = []
    for node in read:
        if isinstance(node, str) or node.kind not in BLOCKS:
            flat.append(node)
        elif node.kind in ("formula", "listing"):
            flat.append(Node("math" if node.kind == "formula" else "code", text=node.text))
        else:
            flat += [" "] * bool(flat) + _inline(node.children)
    return flat


def _table(inner: Nodes) -> Node:
    rows = [node for node in inner if isinstance(node, Node) and node.kind == "row"]
    width = max((len(row.children) for row in rows), default=0)
    return Node(
        "table",
        [
            Node("row", [*row.children, *[Node("cell")] * (width - len(row.children))])
            for row in rows
        ],
    )
