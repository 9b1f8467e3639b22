"""Expands macros in the formulas of a text that is not LaTeX."""

from collections.abc import Sequence

from encyclopedia.model import Macro
from encyclopedia.tree import Nodes


def with_expanded_formulas(tree: Nodes, macros: Sequence[Macro]) -> Nodes:
    return tree
