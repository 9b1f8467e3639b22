"""How the texts of a LaTeX record become the tree."""

from collections.abc import Sequence

from encyclopedia.formats.latex.macros import THEOREM_NAME
from encyclopedia.formats.reader import Reader
from encyclopedia.model import Macro


class LatexReader(Reader):
    expands_macros = True

    def macros(self) -> Sequence[Macro]:
        name = self.record.environment
        return (*self.record.macros, Macro(THEOREM_NAME, name)) if name else self.record.macros
