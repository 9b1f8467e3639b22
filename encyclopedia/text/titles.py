"""Many titles, found in a text in one pass over its words."""

import re
from collections.abc import Iterable
from itertools import compress, count, pairwise

from encyclopedia.support.strings import composed

# Punctuation is a word of its own, so a title never spans two sentences. A hyphen is a space.
_PUNCTUATION = re.compile(r"[^\w\s]")
_USUAL = b"abcdefghijklmnopqrstuvwxyz0123456789 "
_ALIKE = (("’", "'"), ("-", " "), ("–", " "), ("\u2010", " "), ("\u2011", " "))


def words(text: str) -> list[str]:
    text = text.casefold()
    for typed, meant in _ALIKE:
        text = text.replace(typed, meant)
    unusual = text.encode().translate(None, _USUAL).decode()  # far less for `re` to look at
    for mark in set(_PUNCTUATION.findall(unusual)):
        text = text.replace(mark, f" {mark} ")
    return text.split()


class Titles:
    def __init__(self, titles: Iterable[tuple[str, str]]) -> None:
        """`titles` holds (entry id, title without markup)."""
        self._entries: dict[tuple[str, ...], list[str]] = {}
        self._single_words: set[str] = set()
        self._beginnings: set[tuple[str, ...]] = set()  # of two words or more, up to all
        for entry, title in titles:
            phrase = tuple(words(composed(title)))
            self._entries.setdefault(phrase, []).append(entry)
            if len(phrase) > 1:
                self._beginnings.update([phrase[:end] for end in range(2, len(phrase) + 1)])
            else:
                self._single_words.update(phrase)

    def find(self, text: str) -> set[str]:
        """Return the entries whose title stands in a text as whole words, in any case."""
        said = words(text)
        phrases: set[tuple[str, ...]] = {(word,) for word in self._single_words.intersection(said)}
        for at in compress(count(), map(self._beginnings.__contains__, pairwise(said))):
            for end in range(at + 2, len(said) + 1):
                if (phrase := tuple(said[at:end])) not in self._beginnings:
                    break
                phrases.add(phrase)
        return {entry for phrase in phrases for entry in self._entries.get(phrase, ())}
