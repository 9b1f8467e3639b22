"""Finding a pattern in a long text that seldom holds it."""

import re
from collections.abc import Iterator


def matches_at(
    openings: re.Pattern[str], pattern: re.Pattern[str], text: str
) -> Iterator[re.Match[str]]:
    """As `pattern.finditer`, if `openings` finds the first character of every match.

    `re` skips ahead quickly only to a character or a class that a pattern plainly starts with.
    """
    reached = 0
    for opening in openings.finditer(text):
        if (start := opening.start()) >= reached and (found := pattern.match(text, start)):
            reached = found.end()
            yield found
