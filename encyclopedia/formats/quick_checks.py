"""What a format can tell from a few lines, so that a walk through history need not scan a file."""

import re
from collections.abc import Iterable


class QuickChecks:
    """Tests of a few lines that spare a whole scan. Each default asks for the scan."""

    opens: re.Pattern[str] | None = None  # matches the first line of a delimited block
    closes: re.Pattern[str] | None = None  # is found in its last line
    far_reaching: re.Pattern[bytes] | None = None  # all that can affect statements elsewhere

    def closes_itself(self, block: str) -> bool:
        """Return whether a labelled block holds both its own delimiters."""
        if not (self.opens and self.closes):
            return False
        return bool(self.opens.match(block) and self.closes.search(block.rpartition("\n")[2]))

    def is_whole_row(self, text: str) -> bool:
        """Return whether the text is one table row, whatever stands around it."""
        return False

    def may_hide(self, data: bytes) -> bool:
        """Return whether the text may open or close a code block or a comment around blocks."""
        return True

    def leaves_open(self, data: bytes) -> bool:
        """Return whether a file fails to close such a block, and so hides more than was meant."""
        return False

    def may_define(self, data: bytes, label: str) -> bool:
        """Return whether the text may give a block this label or tag."""
        return True

    def cells_of_rows(self, lines: list[str], below: Iterable[list[str]]) -> list[str] | None:
        """Return the cells of edited lines, or None unless all are rows of a table's body.

        `below` holds the lines that follow each edit, up to the second that is not blank.
        """
        return None
