"""Tells apart table rows with the same first cell, as one model on two data sets."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, partial

from encyclopedia.formats import without_markup
from encyclopedia.model import Record

_MOST_LEADING = 4  # cells that together may name a row


def keys_of_namesakes(*states: Sequence[Record]) -> Iterator[Callable[[Record], Hashable]]:
    """Yield the keys that pair rows of one name, surest first: leading cells and other words."""
    names = (Counter(one.name for one in state if one.kind == "cell") for state in states)
    shared = {name for counts in names for name in counts if counts[name] > 1}
    plain = cache(without_markup)

    def key(with_words: bool, leading: int, record: Record) -> Hashable:
        if record.kind != "cell" or record.name not in shared:
            return id(record)  # pairs with nothing
        cells = [(plain(header), plain(cell)) for header, cell in record.fields]
        words = [one for one in cells[leading:] if with_words and not _is_figure(one[1])]
        return *cells[:leading], *words

    for with_words in (True, False) if shared else ():
        yield from (partial(key, with_words, count) for count in range(_MOST_LEADING, 0, -1))


def _is_figure(cell: str) -> bool:
    """Return whether a cell is a measurement such as "76.1 ms", and no name such as "CIFAR-10"."""
    return next(filter(str.isalnum, cell), "").isdigit()
