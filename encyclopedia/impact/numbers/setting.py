"""What stands around a number, and how far two such settings agree."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from encyclopedia.impact.numbers.numerals import Numeral, numerals, words_of

REACH = 120  # characters on either side
_CLOSE = 3  # words on either side


class Setting(NamedTuple):
    close: frozenset[str]
    near: frozenset[str]  # these include the close ones
    neighbours: frozenset[Decimal]

    def with_names(self, words: Iterable[str]) -> "Setting":
        """With the words of a row's or a column's name."""
        names = frozenset(words)
        return Setting(self.close | names, self.near | names, self.neighbours)

    def with_topic(self, words: Iterable[str]) -> "Setting":
        return self._replace(near=self.near.union(words))


def setting_in(text: str, start: int, end: int) -> Setting:
    """Of the number that stands between these offsets."""
    before, after = text[max(start - REACH, 0) : start], text[end : end + REACH]
    if start > REACH:
        before = before.partition(" ")[2]
    if end + REACH < len(text):
        after = after.rpartition(" ")[0]
    left, right = words_of(before), words_of(after)
    others = neighbours([*numerals(before), *numerals(after)])
    return Setting(frozenset(left[-_CLOSE:] + right[:_CLOSE]), frozenset(left + right), others)


def neighbours(numbers: Iterable[Numeral]) -> frozenset[Decimal]:
    """Those with enough digits to tell anything."""
    return frozenset(abs(one.value) for one in numbers if one.digits >= 2)


def agreement(one: Setting, other: Setting, *, apart: Iterable[Decimal]) -> int:
    """Two points for each close word and each neighbouring number, and one for any other word."""
    numbers = (one.neighbours & other.neighbours).difference(apart)
    return len(one.near & other.near) + len(one.close & other.close) + 2 * len(numbers)
