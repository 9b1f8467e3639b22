"""An excerpt of a LaTeX source, such as a theorem, to the tree."""

import re
from collections.abc import Callable, Sequence

from encyclopedia.formats.latex.comments import without_false_branches
from encyclopedia.formats.latex.macros import THEOREM_NAME
from encyclopedia.formats.latex.running_text import TextReader
from encyclopedia.formats.statements import THEOREMS
from encyclopedia.formulas.modes import Modes
from encyclopedia.formulas.tokens import Stream, joined, split, tokenize
from encyclopedia.model import Macro
from encyclopedia.tree import BLOCKS, Node, Nodes, append, padded_table, paragraphs, stripped

_LISTS = re.compile(r"itemize|enumerate|description|compactitem|(?:compact|inpara|aspara)enum")
_WITHOUT_OPTION = re.compile(
    r"center|flush\w+|subequations|document|small|samepage|sloppypar|footnotesize"
)
_UNTITLED = re.compile(rf"{_WITHOUT_OPTION.pattern}|figure|table|minipage|multicols")
_COUNTERS = {"\\alph": "a", "\\Alph": "A", "\\roman": "i", "\\Roman": "I"}


def blocks(text: str, macros: Sequence[Macro], unknown: Callable[[str], None]) -> Nodes:
    """Return an excerpt as the tree, calling `unknown` with each command that stays as written."""
    # In Markdown, as in KaTeX, \empty is the empty set.
    modes = Modes({macro.name: macro for macro in (Macro("empty", ""), *macros)})
    tokens = modes.text(tokenize(without_false_branches(text)))
    named = next((macro.body for macro in macros if macro.name == THEOREM_NAME), "")
    return _Reader(unknown, named).blocks(tokens)


class _Reader(TextReader):
    def __init__(self, unknown: Callable[[str], None], named: str) -> None:
        super().__init__(unknown)
        self._named = named  # what the document calls the outermost theorem

    def blocks(self, tokens: list[str], lead: Nodes | None = None) -> Nodes:
        done: Nodes = []
        line = list(lead or [])
        for piece in self.read(tokens):
            if isinstance(piece, Node) and piece.kind in BLOCKS:
                done += paragraphs(line) + ([piece] if piece.children or piece.text else [])
                line = []
            else:
                append(line, piece.lstrip() if isinstance(piece, str) and line == lead else piece)
        return done + paragraphs(line)

    def environment(self, name: str, body: list[str]) -> Nodes:
        kind, stream = name.rstrip("*"), Stream(body)
        if kind in ("quote", "quotation"):
            return [Node("quote", self.blocks(body))]
        option = None if _WITHOUT_OPTION.fullmatch(kind) else stream.optional()
        if _LISTS.fullmatch(kind):
            return self._list(kind, joined(option or []), stream.rest())
        if kind in ("tabular", "tabularx", "longtable"):
            if name in ("tabular*", "tabularx"):
                stream.argument()
            stream.argument()
            return self._table(stream.rest())
        if kind in ("minipage", "multicols"):
            stream.argument()
        if _UNTITLED.fullmatch(kind):
            return self.blocks(stream.rest())
        if kind == "proof" and option:
            return self.blocks(stream.rest(), [Node("strong", self.inline(option)), ". "])
        if kind == "restatable":
            kind, _command = stream.name(), stream.name()
        word, self._named = self._named or THEOREMS.get(kind, kind.capitalize()), ""
        lead: Nodes = [Node("strong", self.inline(tokenize(word)))]
        for piece in [" (", *stripped(self.inline(option)), "). "] if option else [". "]:
            append(lead, piece)
        return self.blocks(stream.rest(), lead)

    def _list(self, kind: str, option: str, tokens: list[str]) -> Nodes:
        before, *parts = split(tokens, "\\item")
        items: Nodes = []
        labelled = False
        for part in parts:
            stream = Stream(part)
            label = stream.optional()
            labelled |= bool(label)
            lead: Nodes = [Node("strong", self.inline(label)), " "] if label else []
            items.append(Node("item", self.blocks(stream.rest(), lead)))
        if labelled or "enum" not in kind:
            return [*self.blocks(before), Node("bullets", items, "-")]
        counter = re.search(r"\\(?:[aA]lph|[rR]oman)|(?<![\w\\])[aAiI](?!\w)", option)
        style = _COUNTERS.get(counter[0], counter[0]) if counter else ""
        first = int(start[1]) if (start := re.search(r"\bstart *= *(\d{1,9})", option)) else 1
        return [*self.blocks(before), Node("numbers", items, ".", style, first)]

    def _table(self, tokens: list[str]) -> Nodes:
        rows = [
            [one for cell in split(row, "&") for one in self._cells(cell)]
            for row in split(tokens, "\\\\")
        ]
        return [padded_table([[*row] for row in rows if any(cell.children for cell in row)])]

    def _cells(self, tokens: list[str]) -> list[Node]:
        """Return a cell, and an empty one for each further column that it spans."""
        spans = re.search(r"\\multicolumn\s*\{?(\d\d?)", "".join(tokens))
        further = int(spans[1]) - 1 if spans else 0
        return [Node("cell", stripped(self.inline(tokens))), *[Node("cell")] * further]
