"""The one rule by which formulas are told from the Markdown around them."""

import re

from encyclopedia.tree import Node, Nodes, append

# Pandoc's rule, by which "$10, then $20" is text: no space inside either dollar, and no digit
# after the last. A digit may follow a symbol, as in "$\sim$5".
DOLLAR_MATH = (
    r"\$(?![\s$])(?:\\(?:text[a-z]*|mbox)\{[^{}]*\}|[^$\\`]|\\[\s\S])++(?<!\s)\$(?!\d)"
    r"|\$(?:\\[a-zA-Z]+|[<>=+~-])\$"
)
MATH = re.compile(
    r"\$\$(?P<display>(?:[^$\\]|\\[\s\S]|\$(?!\$))++)\$\$"
    r"|\$`(?P<quoted>[^`]+)`\$"
    rf"|(?P<dollars>{DOLLAR_MATH})"
    r"|\\\((?P<round>(?:[^\\]|\\[^()])++)\\\)"
    r"|\\\[(?P<square>(?:[^\\]|\\[^\[\]])++)\\\]"
)
# Markdown writes plain brackets the same way: \[refuted\], \[3, 4\].
_BRACKETED_WORDS = re.compile(r"(?:[^\W_]{2}|[\d@])(?:[^\W_]|[ ,.;:@'-])*")


def math_at(text: str, position: int) -> tuple[Node, int] | None:
    """The formula that starts at `position`, and where it ends."""
    found = MATH.match(text, position)
    if not found or not found.lastgroup:
        return None
    kind, tex = found.lastgroup, found[found.lastgroup]
    if tex.isspace() or (kind == "square" and _BRACKETED_WORDS.fullmatch(tex)):
        return None
    if kind == "dollars":
        tex = tex[1:-1]
    return Node("display" if kind in ("display", "square") else "math", text=tex), found.end()


def title_nodes(title: str) -> Nodes:
    """A title is plain text, but for its formulas."""
    if "$" not in title and "\\" not in title:
        return [title] if title else []
    nodes: Nodes = []
    position = 0
    for opener in re.finditer(r"\\\$|\$|\\\(", title):
        if opener.start() >= position and (found := math_at(title, opener.start())):
            append(nodes, title[position : opener.start()])
            nodes.append(Node("math", text=found[0].text))
            position = found[1]
    append(nodes, title[position:])
    return nodes
