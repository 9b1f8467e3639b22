"""What the catalogue's own text may hold: its marks, its references, and formulas in titles."""

import re

from encyclopedia.formats.markdown.math import MATH, math_at
from encyclopedia.tree import Node, Nodes, append

ENTRY_LINK = re.compile(r"\[\[([a-z0-9][a-z0-9-]*)(?:\|([^\]\n]+))?\]\]")
VALUE = re.compile(r"\{\{ *([A-Za-z_][\w.-]*) *\}\}")
CODE_SPAN = re.compile(r"`([^`\n]+)`")
FILE_REFERENCE = re.compile(r"([^/\\\s]+)[/\\](.+?)(?::(\d{1,9})(?:[-\u2013](\d{1,9}))?)?")
COMMIT_REFERENCE = re.compile(r"(?<![\w.-])([\w.-]+) ((?=[a-f]*\d)[0-9a-f]{7,64})(?![\w-])")
_CODE_OR_MATH = re.compile(rf"`[^`]*`|\\\$|{MATH.pattern}")


def without_code_and_math(text: str) -> str:
    return _CODE_OR_MATH.sub(" ", text)


def title_nodes(title: str) -> Nodes:
    """Return a title as plain text with its formulas."""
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
