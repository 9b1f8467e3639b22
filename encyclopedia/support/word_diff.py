"""The words that differ between two texts."""

import re
from difflib import SequenceMatcher
from typing import Literal

Piece = tuple[Literal["same", "removed", "added"], str]

_WORD = re.compile(r"\s*\S+\s*")
_CONTEXT = 8
# Matching is quadratic at worst, so very long texts are compared by whole lines.
_MOST_WORDS = 5000


def word_diff(old: str, new: str) -> list[Piece]:
    """Pieces in reading order, spaces included. Long unchanged stretches are elided."""
    before, after = _WORD.findall(old), _WORD.findall(new)
    if max(len(before), len(after)) > _MOST_WORDS:
        before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    bare = [word.strip() for word in before], [word.strip() for word in after]
    pieces: list[Piece] = []
    for action, a, b, c, d in SequenceMatcher(None, *bare).get_opcodes():
        if action == "equal":
            head = _CONTEXT if a or c else 0
            tail = _CONTEXT if b < len(before) or d < len(after) else 0
            words = after[c:d] if d < len(after) else before[a:b]
            if len(words) > head + tail + _CONTEXT and head + tail:
                words = [*words[:head], "… ", *words[len(words) - tail :]]
            pieces.append(("same", "".join(words)))
            continue
        if b > a:
            pieces.append(("removed", "".join(before[a:b])))
        if d > c:
            pieces.append(("added", "".join(after[c:d])))
    return pieces
