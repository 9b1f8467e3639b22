"""A formula of a LaTeX source in the tree: expanded, or else as its author wrote it."""

import re

from encyclopedia.errors import ReadError
from encyclopedia.formulas.mathml import typeset
from encyclopedia.formulas.modes import DIAGRAMS, Formula
from encyclopedia.formulas.tokens import Refused
from encyclopedia.tree import Node, Nodes

_DIAGRAM = re.compile(rf"\\(?:xymatrix|xy|tikz)(?![a-zA-Z])|\\begin\{{(?:{DIAGRAMS.pattern})\}}")
_UNPRINTED = re.compile(r"\\(?:label|index|uses|lean)\{(?:[^{}]|\{[^{}]*\})*+\}|\\leanok\b")


def formula_nodes(formula: Formula) -> Nodes:
    display, source, tex = formula.display, formula.source, formula.tex
    lead: Nodes = []
    if _DIAGRAM.search(tex if isinstance(tex, str) else source):
        tex = ReadError("it is a diagram", "its source is shown, and marked as that of a diagram")
        lead = [" ", Node("em", ["[Diagram, as its source:]"]), " "]
    elif isinstance(tex, str):
        try:
            typeset(tex, display=display)
            return [Node("display" if display else "math", text=tex)] if tex.strip() else []
        except ReadError as error:
            tex = error
    refused = Refused(_UNPRINTED.sub("", source), tex)
    return [*lead, Node("display" if display else "math", text=refused)]
