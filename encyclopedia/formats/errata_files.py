"""The single errata of a file that is named for them."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from encyclopedia.formats.lines import Item, paragraphs
from encyclopedia.model import Span

PLURAL = re.compile(r"\b(?:errata|corrigenda|corrections|retractions)\b", re.IGNORECASE)
_SINGULAR = re.compile(
    r"\b(?:erratum|corrigendum|correction|retraction|retracted)\b", re.IGNORECASE
)
_ONLY_A_TITLE = re.compile(r"(?:list of |known )?" + PLURAL.pattern + r"\W*", re.IGNORECASE)


class Outline(NamedTuple):
    text: Sequence[str]  # the lines, blank where they hold no running text
    headings: Sequence[tuple[int, int, str]]  # each line, level and plain title
    listed: Sequence[Item]  # list items and rows


def is_only_a_title(heading: str) -> bool:
    """Whether it says no more than that errata follow."""
    return bool(_ONLY_A_TITLE.fullmatch(heading))


def single_errata(outline: Outline) -> Iterator[Item]:
    """The list items and rows, and what is left of each section. A paragraph has no name yet."""
    yield from outline.listed
    text, headings = list(outline.text), list(outline.headings)
    for first, last in (item.span for item in outline.listed):
        text[first - 1 : last] = [""] * (last - first + 1)
    title = headings.pop(0)[2] if _has_title(headings) else ""
    starts = [line for line, _, _ in headings]
    firsts = {item.span[0] for item in outline.listed}
    runs = [run for run in paragraphs(text) if not _leads_in(text, run, firsts)]
    for number, own in groupby(runs, lambda run: bisect_right(starts, run[0])):
        spans = tuple(own)
        if number:
            yield _remaining(headings[number - 1][2], spans)
        elif _SINGULAR.search(title) or (
            title and not PLURAL.search(title) and not headings and not outline.listed
        ):
            yield _remaining(title, spans)
        else:
            # The introduction is all above the first item or section, or else one paragraph.
            end = min(
                [*starts, *firsts],
                default=0 if text[spans[0][0] - 1].startswith("**") else spans[0][1],
            )
            yield from (Item("", "passage", span) for span in spans if span[0] > end)


def _has_title(headings: Sequence[tuple[int, int, str]]) -> bool:
    if not headings:
        return False
    (_, level, words), *others = headings
    is_above_all = all(other[1] > level for other in others)
    return is_only_a_title(words) or (is_above_all and (level == 1 or bool(PLURAL.search(words))))


def _leads_in(text: Sequence[str], run: Span, firsts: set[int]) -> bool:
    """Such as "In the second printing:", above a list."""
    ends_open = text[run[1] - 1].rstrip().endswith(":")
    return ends_open and run[0] == run[1] and not firsts.isdisjoint(range(run[1], run[1] + 5))


def _remaining(name: str, spans: tuple[Span, ...]) -> Item:
    return Item(name, "section", (spans[0][0], spans[-1][1]), runs=spans)
