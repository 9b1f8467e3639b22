"""What a reStructuredText file hides from its readers."""

import re
from collections.abc import Iterator
from itertools import accumulate

from encyclopedia.formats.code_cells import hidden_cell
from encyclopedia.formats.displays import formula_comments
from encyclopedia.formats.hiding import UNDECIDED, Conditions, Hidden
from encyclopedia.formats.lines import indent_of
from encyclopedia.formats.rst.outline import Blocks
from encyclopedia.formats.sphinx_conditions import hidden_directive
from encyclopedia.model import Span

_MATH_ROLE = re.compile(r":math:`([^`]+)`")


def hidden_in(text: str, conditions: Conditions) -> Iterator[Hidden]:
    """Yield its comments and hidden directives. Each leaves `..`, which keeps two blocks apart."""
    lines = text.split("\n")
    blocks, starts = Blocks(lines), [0, *accumulate(len(line) + 1 for line in lines)]

    def offsets(span: Span) -> tuple[int, int]:
        return text.index("..", starts[span[0] - 1]), starts[span[1]] - 1

    for start, end in map(offsets, blocks.comments):
        if text[start + 2 : end].strip():
            yield Hidden(start + 2, end)
    for one in blocks.directives:
        start, end = offsets(one.span)
        if one.name == "math":
            yield from formula_comments(text, start, end, is_display=True)
            continue
        argument = text.index(one.argument, text.index("::", start)), one.argument
        options = " ".join(f":{name}: {value}" for name, (value, _) in one.options.items())
        piece = hidden_directive(one.name, argument, Hidden(start + 2, end), conditions, UNDECIDED)
        if piece := piece or (hidden_cell(start + 2, end, options, {}) if options else None):
            margin = " " * indent_of(lines[one.span[0] - 1])
            yield piece._replace(stand_in=piece.stand_in and f"\n\n{margin}{piece.stand_in}")
    for role in _MATH_ROLE.finditer(text):
        yield from formula_comments(text, *role.span(1), is_display=False)
