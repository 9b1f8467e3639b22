"""A file's lines, as its author wrote them and as its readers get them."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate

from encyclopedia.formats.hiding import Conditions, Hidden, Shown, blanked, outermost, shown
from encyclopedia.model import Span


class Source:
    """The part of a `Document` that knows what is hidden.

    Without `conditions` the file is read as it is written, which is how stamps follow it.
    """

    divider = ""  # see `hiding.shown`

    def __init__(self, lines: Sequence[str], conditions: Conditions | None = None) -> None:
        self.lines, self.conditions = lines, conditions

    @classmethod
    def hidden_in(cls, text: str, conditions: Conditions) -> Iterable[Hidden]:
        """Return what a text of this format hides, in any order. The pieces may overlap."""
        return ()

    @classmethod
    def shown_excerpt(cls, text: str, conditions: Conditions) -> Shown:
        """Return a piece of text without what it hides by itself."""
        pieces = outermost(cls.hidden_in(text, conditions))
        return shown(text, pieces, divider=cls.divider) if pieces else Shown(text)

    def shown_lines(self, span: Span) -> Shown:
        """Return these lines without what the file hides in them."""
        start, end = self._starts[span[0] - 1], self._starts[span[1]] - 1
        return shown(self._whole_text, self._outermost, start, end, self.divider, span[0])

    def printed_part(self, text: str, line: int) -> str:
        """Return a title or a cell from this line without what is hidden, and with no stand-in."""
        if not (self.conditions and self._hidden and text):
            return text
        if (
            self.is_live(line) and not self.printed_lines[line - 1].strip() and line > 1
        ):  # a title is put at line 1
            return ""
        return blanked(text, self.hidden_in(text, self.conditions.for_excerpt(line)))

    def _line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def is_live(self, line: int) -> bool:
        """Return whether the line holds anything that the book may print."""
        return bool(self.live_lines[line - 1].strip(" \t>"))

    @cached_property
    def hidden_spans(self) -> list[Span]:
        """The lines of each hidden piece, in order."""
        return [(self._line_at(one.start), self._line_at(one.end - 1)) for one in self._outermost]

    @cached_property
    def live_lines(self) -> Sequence[str]:
        """The lines in which blocks and citations are sought. An undecided branch stays."""
        every_edition = bool(self.conditions and self.conditions.every_edition)
        unsearched = (one for one in self._hidden if not one.is_searched)
        return self._without(
            [one for one in unsearched if not (every_edition and one.in_other_edition)]
        )

    @cached_property
    def printed_lines(self) -> Sequence[str]:
        """The lines without anything that is hidden."""
        return self._without(self._hidden)

    def _without(self, pieces: list[Hidden]) -> Sequence[str]:
        return blanked(self._whole_text, pieces).split("\n") if pieces else self.lines

    @cached_property
    def _hidden(self) -> list[Hidden]:
        found = self.hidden_in(self._whole_text, self.conditions) if self.conditions else ()
        return [one for one in found if one.start < one.end]

    @cached_property
    def _outermost(self) -> list[Hidden]:
        return outermost(self._hidden)

    @cached_property
    def _whole_text(self) -> str:
        return "\n".join(self.lines)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines)]
