"""Text to the terms of the index. search-words.js folds and splits a query in the same way."""

import re
import unicodedata
from functools import cache
from operator import add

# Letters that Unicode does not take apart, and the final sigma.
_SPELLED = str.maketrans(
    dict(zip("ßæœþøłđðħıς", ["ss", "ae", "oe", "th", *"olddhiσ"], strict=True))
)
_HYPHENS = "-‐‑–−"
_INVISIBLE = "\xad\u200c\u200d\u2060"
# Thai, Lao, Myanmar, Khmer, kana and Han are written without spaces.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u9fff\U00020000-\U0003ffff"
_SPACED = f"[^ \\-{_UNSPACED}]+"
# A hyphen joins only before a digit, as in "GO-2".
_WORD = re.compile(f"[{_UNSPACED}]+|{_SPACED}(?:-(?=[0-9]){_SPACED})*")
_STARTS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
_CHUNK_BYTES = bytes(
    ord(letter.lower() if letter.isalnum() or letter == "-" else " ")
    for letter in map(chr, range(128))
) + bytes(range(128, 256))


def chunks(text: str) -> list[bytes]:
    """A first, fast split that leaves every hard case whole, for `terms` to finish."""
    return text.encode().translate(_CHUNK_BYTES).split()


def terms(chunk: bytes) -> list[str]:
    if chunk.isalnum():
        return [chunk.decode()]
    return [term for word in words(chunk.decode()) for term in _terms_of(word)]


def words(text: str) -> list[str]:
    if text.isascii():
        return _WORD.findall(text.encode().translate(_CHUNK_BYTES).decode())
    return _WORD.findall("".join(map(_fold, text)))


def _terms_of(word: str) -> list[str]:
    if _STARTS_UNSPACED(word):
        return [*word, *map(add, word, word[1:])]
    return [word, *word.split("-")] if "-" in word else [word]


@cache
def _fold(character: str) -> str:
    parts = unicodedata.normalize("NFKD", character).lower().translate(_SPELLED)
    return "".join(map(_fold_part, parts))


def _fold_part(part: str) -> str:
    category = unicodedata.category(part)[0]
    if category == "M" or part in _INVISIBLE:
        return ""
    return part if category in "LN" else "-" if part in _HYPHENS else " "
