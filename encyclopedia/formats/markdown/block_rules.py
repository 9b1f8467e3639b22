"""The blocks that markdown-it lacks, or would lose words of."""

import re

from markdown_it.rules_block import StateBlock, reference

from encyclopedia.formats.latex.labels import EQUATIONS
from encyclopedia.formats.markdown.cells import split_row
from encyclopedia.tree import Node

_FORMULA_LINES = 200
_OPENER = re.compile(rf"\$\$|\\\[|\\begin\{{((?:{'|'.join(sorted(EQUATIONS))})\*?)\}}")
# MyST and Quarto put a label there, and books a number or a full stop.
_AFTER_FORMULA = re.compile(r"\s*(\([\w.:-]+\)|\{#[\w.:-]+\}|[.,;]|)")
_DIVIDER = re.compile(r"\|? *:?-+:? *(?:\| *:?-+:? *)*+\|?")
_ALIGNMENTS = {(True, True): "center", (False, True): "right"}
_WIDEST = 200


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _push(state: StateBlock, node: Node) -> None:
    state.push("node", "", 0).meta["node"] = node


def formula(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A formula on lines of its own, any of which may look like a list or a heading."""
    opener = _OPENER.match(_line(state, start))
    if not opener or state.is_code_block(start):
        return False
    closer = f"\\end{{{opener[1]}}}" if opener[1] else opener[0].replace("[", "]")
    lines: list[str] = []
    for line in range(start, min(end, start + _FORMULA_LINES)):
        text = _line(state, line)[opener.end() if line == start else 0 :]
        if line > start and (state.sCount[line] < state.blkIndent if text else lines[0]):
            return False
        tex, closed, rest = text.partition(closer)
        lines.append(tex)
        if closed:
            break
    else:
        return False
    tex = "\n".join(lines).strip()
    if not tex or not (after := _AFTER_FORMULA.fullmatch(rest)):
        return False
    if line == start and closer == "\\]":
        return False  # the inline rule tells it from escaped brackets
    if not silent:
        _push(state, Node("formula", text=opener[0] + tex + closer if opener[1] else tex))
        if after[1]:
            _push(state, Node("paragraph", [after[1]]))
        state.line = line + 1
    return True


def definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A link's definition serves its links, and is still shown."""
    if _line(state, start).startswith("[^") or not reference(state, start, end, silent):
        return False
    if not silent:
        lines = (_line(state, line) for line in range(start, state.line))
        _push(state, Node("paragraph", [" ".join(lines)]))
    return True


def table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """As on GitHub, but code and math may hold pipes, and surplus cells join the last."""
    if start + 1 >= end or "|" not in (head := _line(state, start)) or state.is_code_block(start):
        return False
    divider = _line(state, start + 1)
    inside = state.sCount[start + 1] >= state.blkIndent
    if not (inside and "|" in divider and _DIVIDER.fullmatch(divider)):
        return False
    marks = [mark.strip() for mark in divider.strip("|").split("|")]
    aligned = [_ALIGNMENTS.get((mark[:1] == ":", mark[-1:] == ":"), "") for mark in marks]
    width = len(split_row(head))
    if not 0 < width <= _WIDEST:
        return False
    if not silent:
        state.line = _table_end(state, start + 2, end)
        state.push("table_open", "table", 1)
        for line in (start, *range(start + 2, state.line)):
            _row(state, split_row(_line(state, line), width), (aligned + [""] * width)[:width])
        state.push("table_close", "table", -1)
    return True


def _table_end(state: StateBlock, line: int, end: int) -> int:
    interrupting = state.md.block.ruler.getRules("blockquote")
    while line < end and not state.isEmpty(line) and state.sCount[line] >= state.blkIndent:
        if any(rule(state, line, end, True) for rule in interrupting):
            break
        line += 1
    return line


def _row(state: StateBlock, cells: list[str], aligned: list[str]) -> None:
    last = len(aligned) - 1
    cells = [*cells[:last], " | ".join(cells[last:])] + [""] * last
    state.push("tr_open", "tr", 1)
    for cell, alignment in zip(cells, aligned, strict=False):
        token = state.push("cell", "td", 0)
        token.content, token.info = cell, alignment
    state.push("tr_close", "tr", -1)
