"""What is printed for a character that no font has."""

import unicodedata

from encyclopedia.errors import Problem
from encyclopedia.support.strings import counted

_LOOK_ALIKES = {"✅": "✓", "❌": "✗", "❎": "✗", "⭐": "★", "❗": "!", "❓": "?"}
_NAMED_IN_WARNING = 8


def stand_in(character: str) -> str:
    if character in _LOOK_ALIKES:
        return _LOOK_ALIKES[character]
    if unicodedata.category(character) == "So" and (name := unicodedata.name(character, "")):
        return f"[{name.lower()}]"
    return f"[U+{ord(character):04X}]"


def missing_glyphs(characters: list[str]) -> Problem:
    shown = [f"{each} as {stand_in(each)}" for each in characters[:_NAMED_IN_WARNING]]
    more = ", ..." if len(characters) > len(shown) else ""
    lack = f"the PDF's fonts lack {counted(len(characters), 'character')}"
    cause = f"{lack}, so it prints {', '.join(shown)}{more}"
    fix = "put a font that has them in templates/pdf/fonts/ beside the catalogue"
    is_harmless = _LOOK_ALIKES.keys() >= set(characters)
    return Problem("note" if is_harmless else "warning", "", None, cause, fix)
