"""The one rule for where a sentence ends."""

import re

# By their length, since a lookbehind has one width.
_ABBREVIATIONS = ("[A-Z]", "vs|al|cf|[Ee]q|Ch|Dr|St", r"e\.g|i\.e|Fig|Sec|Thm|Def|Eqs", "resp|Prop")
_NOT_ABBREVIATED = "".join(rf"(?<!\b(?:{words})\.)" for words in _ABBREVIATIONS)

SENTENCE_END = rf"[.!?]{_NOT_ABBREVIATED}[*_)\"”}}]*(?:\s++(?![a-z\d])|\Z)"
"""A stop with the closing marks and the space after it. An initial or an abbreviation has none."""


def sentences(text: str) -> list[str]:
    """Return the sentences of a text, without their stops."""
    return [sentence for sentence in re.split(SENTENCE_END, text) if sentence.strip()]
