"""Markdown to the tree, through markdown-it."""

import re
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from encyclopedia.errors import ReadError
from encyclopedia.formats.markdown import block_rules, inline_rules
from encyclopedia.tree import DEEPEST, Kind, Node, Nodes, append, paragraphs, words

_Environment = dict[str, Any]

_FOOTNOTE_DEFINITION = re.compile(r"^ {0,3}\[\^([^\s\[\]]+)\]:", re.MULTILINE)
_CONTAINERS: dict[str, Kind] = {
    "p": "paragraph",
    "blockquote": "quote",
    "ul": "bullets",
    "ol": "numbers",
    "li": "item",
    "table": "table",
    "tr": "row",
    "strong": "strong",
    "em": "em",
    "s": "s",
    "a": "link",
}


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return True  # `links` judges every target, for both outputs

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


@cache
def _parser() -> MarkdownIt:
    # Past maxNesting the parser drops text in silence, so our own limit must come first.
    parser = _Parser("commonmark", {"html": False, "maxNesting": DEEPEST + 5})
    parser.enable(["table", "strikethrough"])
    blocks, inline = parser.block.ruler, parser.inline.ruler
    blocks.at("table", block_rules.table, {"alt": ["paragraph", "reference"]})
    blocks.at("reference", block_rules.definition)
    interrupted = ["paragraph", "reference", "blockquote", "list"]
    blocks.before("table", "formula", block_rules.formula, {"alt": interrupted})
    for rule in (
        inline_rules.math,
        inline_rules.bare_address,
        inline_rules.curated_mark,
        inline_rules.footnote,
        inline_rules.tex_emphasis,
        inline_rules.line_break,
    ):
        inline.before("escape", rule.__name__, rule)
    return parser


def blocks(text: str, *, curated: bool) -> Nodes:
    notes = set(_FOOTNOTE_DEFINITION.findall(text))
    environment: _Environment = {"curated": curated, "footnotes": notes}
    return _tree(_parser().parse(text, environment), environment)


def inline(text: str, *, curated: bool, cell: bool = False) -> Nodes:
    return _inline(text, {"curated": curated, "cell": cell})


def _inline(text: str, environment: _Environment) -> Nodes:
    return _tree(_parser().parseInline(text, environment), environment)


def _tree(tokens: list[Token], environment: _Environment) -> Nodes:
    stack = [Node("item")]
    for token in tokens:
        if token.nesting > 0:
            stack.append(_container(token))
            if len(stack) > DEEPEST:
                raise ReadError(f"the text nests more than {DEEPEST} deep", "flatten it")
        elif token.nesting < 0:
            node = stack.pop()
            is_prose = node.kind in ("paragraph", "line")
            stack[-1].children += paragraphs(node.children, node.kind) if is_prose else [node]
        elif token.type == "inline":
            stack[-1].children += _tree(token.children or [], environment)
        else:
            append(stack[-1].children, _leaf(token, environment))
    return stack[0].children


def _container(token: Token) -> Node:
    if token.type == "heading_open":
        return Node("heading", number=int(token.tag[1]))
    if token.type == "link_open":
        return Node("link", text=str(token.attrs["href"]), title=str(token.attrs.get("title", "")))
    kind = "line" if token.hidden else _CONTAINERS[token.tag]
    if kind in ("bullets", "numbers"):
        return Node(kind, text=token.markup, number=int(token.attrs.get("start", 1)))
    return Node(kind)


def _leaf(token: Token, environment: _Environment) -> Node | str:
    match token.type:
        case "node":
            node: Node = token.meta["node"]
            if node.kind == "entry" and node.children:
                node.children = inline(words(node.children), curated=True)
            return node
        case "code_inline":
            code = token.content.replace("\\|", "|") if environment.get("cell") else token.content
            return Node("code", text=code)
        case "cell":
            return Node("cell", _inline(token.content, {**environment, "cell": True}), token.info)
        case "fence" if token.info.strip() in ("math", "{math}") and token.content.strip():
            return Node("formula", text=token.content.strip())
        case "fence" | "code_block":
            return Node("listing", text=token.content.removesuffix("\n"), title=token.info.strip())
        case "image":
            described = words(_tree(token.children or [], environment))
            source, title = token.attrs["src"], token.attrs.get("title", "")
            return Node("image", [described] if described else [], str(source), str(title))
        case "hardbreak":
            return Node("break")
        case "hr":
            return Node("rule")
    return "\n" if token.type == "softbreak" else token.content
