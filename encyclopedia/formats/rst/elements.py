"""The elements that docutils gives, each as nodes of the tree."""

import re
from typing import Any

from encyclopedia.formats.markdown.dialects import worded
from encyclopedia.formats.rst.outline import REFERRING_ROLE
from encyclopedia.tree import BLOCKS, Kind, Node, Nodes

MARKED = "\x01"
"""Stands before the name of a directive, so that docutils takes it for a comment."""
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
_CODE_ROLES = re.compile(
    r"code|literal|samp|file|command|program|kbd|(?:\w+:)?(?:func|class|meth|mod|attr|obj|data)"
)
_COUNTERS = {"loweralpha": "a", "upperalpha": "A", "lowerroman": "i", "upperroman": "I"}
_WEB = re.compile(r"https?://|mailto:", re.IGNORECASE)


def around(node: Any, inner: Nodes, depth: int) -> Nodes:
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
            return [Node("cell", inline(inner)), *[Node("cell")] * node.get("morecols", 0)]
        case "table":
            return [_table(inner)]
    return inner


def leaf(node: Any) -> Nodes | None:
    match node.tagname:
        case "literal":
            return [Node("code", text=" ".join(node.astext().split()))]
        case "literal_block" | "doctest_block":
            return [Node("listing", text=node.astext().replace(MARKED, ""))]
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


def aligned(tex: str) -> str:
    """Sphinx aligns a formula of several lines without being told."""
    is_split = "\\\\" in tex and not tex.startswith("\\begin")
    return (
        f"\\begin{{aligned}}{tex}\\end{{aligned}}"
        if is_split and "&" in re.sub(r"(?s)\\begin.*\\end", "", tex)
        else tex
    )


def inline(read: Nodes) -> Nodes:
    flat: Nodes = []
    for node in read:
        if isinstance(node, str) or node.kind not in BLOCKS:
            flat.append(node)
        elif node.kind in ("formula", "listing"):
            flat.append(Node("math" if node.kind == "formula" else "code", text=node.text))
        else:
            flat += [" "] * bool(flat) + inline(node.children)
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
