"""Expands macros in the formulas of a text that is not LaTeX."""

from collections.abc import Sequence

from encyclopedia.formats.latex.macros import THEOREM_NAME
from encyclopedia.formats.markdown.curated import title_nodes
from encyclopedia.formulas.definers import DEFINER
from encyclopedia.formulas.modes import Modes
from encyclopedia.formulas.portable import formula_tokens
from encyclopedia.formulas.tokens import Refused
from encyclopedia.model import Macro, Record
from encyclopedia.tree import Nodes, stripped

_FORMULAS = ("math", "display", "formula")


def macros_of(record: Record) -> Sequence[Macro]:
    """For the parser of its format."""
    if record.environment:
        return (*record.macros, Macro(THEOREM_NAME, record.environment))
    return record.macros


def with_expanded_formulas(tree: Nodes, macros: Sequence[Macro]) -> Nodes:
    """What one formula defines holds in those after it."""
    modes = Modes({macro.name: macro for macro in macros})
    _expand(tree, modes)
    return tree


def expanded_title(title: str, macros: Sequence[Macro]) -> str:
    """Titles and headings are shown on many pages, far from their macros."""
    if not macros:
        return title
    nodes = with_expanded_formulas(title_nodes(title), macros)
    return "".join(one if isinstance(one, str) else f"${one.text.strip()}$" for one in nodes)


def _expand(nodes: Nodes, modes: Modes) -> None:
    """A formula that only defines leaves nothing, nor does a paragraph of such."""
    emptied = set()
    for index, node in enumerate(nodes):
        if isinstance(node, str):
            continue
        if node.children:
            _expand(node.children, modes)
            if node.kind == "paragraph" and not stripped(node.children):
                emptied.add(index)
        elif node.kind in _FORMULAS and _has_macros(node.text, modes):
            tex = modes.formula(formula_tokens(node.text), display=node.kind != "math")
            node.text = tex if isinstance(tex, str) else Refused(node.text, tex)
            if not node.text.strip():
                emptied.add(index)
    if emptied:
        nodes[:] = [node for index, node in enumerate(nodes) if index not in emptied]


def _has_macros(tex: str, modes: Modes) -> bool:
    return "\\" in tex and bool(modes.macros or DEFINER.search(tex))
