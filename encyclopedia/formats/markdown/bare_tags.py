"""The few HTML tags that are markup. One with an attribute, or without its partner, is text."""

import re
from typing import cast

from encyclopedia.formats.markdown.nesting import too_deep
from encyclopedia.tree import DEEPEST, Kind, Node, Nodes, append

TAG = re.compile(r"<(/?)(su[bp]|del|s|ins) *>", re.IGNORECASE)
_ALONE = re.compile(r"^</?(?:del|s|ins)>$", re.MULTILINE)


def paired(inline: Nodes) -> Nodes:
    """Put what stands between two tags in a node. Until now each tag is a "literal" node."""
    stack: list[tuple[str, str, Nodes]] = [("", "", [])]
    for piece in inline:
        if isinstance(piece, str) or piece.kind != "literal":
            append(stack[-1][2], piece)
            continue
        name = piece.text.strip("</ >").lower()
        if piece.text[1] != "/":
            stack.append((name, piece.text, []))
            if len(stack) > DEEPEST:
                raise too_deep()
        elif any(name == opened for opened, _, _ in stack):
            while stack[-1][0] != name:
                _give_up(stack)
            inner = stack.pop()[2]
            stack[-1][2].append(Node(cast(Kind, name), inner))
        else:
            append(stack[-1][2], piece.text)
    while stack[1:]:
        _give_up(stack)
    return stack[0][2]


def _give_up(stack: list[tuple[str, str, Nodes]]) -> None:
    _, written, inner = stack.pop()
    for piece in (written, *inner):
        append(stack[-1][2], piece)


def paired_blocks(blocks: Nodes, source: str) -> Nodes:
    """Strike or underline the blocks between two tags that stand on lines of their own."""
    if not (alone := set(_ALONE.findall(source))):
        return blocks
    done: Nodes = []
    name, start = "", 0
    for block in blocks:
        match block:
            case Node("paragraph", [str(only)]) if only == f"</{name}>" and only in alone:
                del done[start]
                _mark(done[start:], cast(Kind, name))
                name = ""
                continue
            case Node("paragraph", [str(only)]) if only in alone and only[1] != "/":
                name, start = only[1:-1], len(done)
        done.append(block)
    return done


def _mark(blocks: Nodes, kind: Kind) -> None:
    for block in blocks:
        if isinstance(block, str):
            continue
        if block.kind == "formula":
            block.kind, block.children = "paragraph", [Node("display", text=block.text)]
        if block.kind in ("paragraph", "line", "heading", "cell"):
            block.children = [Node(kind, block.children)]
        else:
            _mark(block.children, kind)
