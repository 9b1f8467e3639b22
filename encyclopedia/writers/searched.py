"""What the search index takes from an entry. Apart from its writer, which is slow to load."""

from encyclopedia.model import Frozen

Passage = tuple[str, str, str]
"""The id of its block on the page, its label if the text does not give that, and its text."""


class Shown(Frozen, array_like=True, gc=False):
    """An entry, as results and previews show it. In the order of `toEntry` in search.js."""

    id: str
    path: str
    title: list[str]  # words and MathML in turn, words first and last
    kind: str
    corrected: bool
    names: list[str]
    definition: list[str]  # as the title
    passages: list[Passage]


class SearchDocument(Frozen, array_like=True, gc=False):
    shown: Shown
    title: str
    definition: str
    labels: list[str]  # of its equations: names that count only when typed whole
