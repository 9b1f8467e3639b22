"""Expands macros in the formulas of a text that is not LaTeX."""

from collections.abc import Sequence

from encyclopedia.formats.latex.macros import THEOREM_NAME
from encyclopedia.model import Macro, Record
from encyclopedia.tree import Nodes


def macros_of(record: Record) -> Sequence[Macro]:
    """For the parser of its format."""
    if record.environment:
        return (*record.macros, Macro(THEOREM_NAME, record.environment))
    return record.macros


def with_expanded_formulas(tree: Nodes, macros: Sequence[Macro]) -> Nodes:
    return tree
