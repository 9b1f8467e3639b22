"""One segment's files: its terms in shards, its texts in bundles, and a list of both."""

from collections.abc import Sequence
from itertools import accumulate, chain

from msgspec import Struct

from encyclopedia.site.jobs import Made, unpacked
from encyclopedia.site.search.layout import piece, power_of_two, stable_hash
from encyclopedia.site.search.postings import common_terms, ending_shards, postings, term_shards
from encyclopedia.site.theme import Theme
from encyclopedia.support.strings import digest
from encyclopedia.writers.searched import SearchDocument

_BUNDLE_LETTERS = 24_000
_POSTINGS_PER_WORD = 16_000  # what one word of a query should load, over all segments
_MOST_SHARDS = 32


class Segment(Struct, frozen=True):
    number: int
    count: int
    documents: list[bytes]


def make_segment(_: Theme, segment: Segment) -> Made:
    bundles = _bundled([unpacked(one, SearchDocument) for one in segment.documents], segment.count)
    documents = list(chain.from_iterable(bundles))
    by_term = postings(documents)
    wanted = sum(map(len, by_term.values())) * segment.count / _POSTINGS_PER_WORD
    shards = min(power_of_two(wanted), _MOST_SHARDS)
    endings = power_of_two(shards / 4)
    kinds: dict[str, Sequence[object]] = {
        "terms": term_shards(by_term, len(documents), shards),
        "endings": ending_shards(by_term, endings),
        "texts": [[each.shown for each in bundle] for bundle in bundles],
    }
    files = dict(
        piece(f"{segment.number}/{kind}-{number}", data)
        for kind, pieces in kinds.items()
        for number, data in enumerate(pieces)
    )
    contents = {
        "segments": segment.count,
        "terms": shards,
        "endings": endings,
        "common": common_terms(by_term, len(documents)),
        "starts": list(accumulate(map(len, bundles), initial=0)),
        # Goes into the pieces' addresses, so that a browser's cache cannot mix two editions.
        "version": digest(b"".join(files.values()))[:8],
    }
    return Made(dict([*files.items(), piece(f"{segment.number}/contents", contents)]))


def _bundled(documents: list[SearchDocument], segments: int) -> list[list[SearchDocument]]:
    """Deal documents into bundles, by the bits of the id's hash that chose no segment."""
    letters = sum(len(each.definition) for each in documents)
    letters += sum(len(text) for each in documents for _, _, text in each.shown.passages)
    count = power_of_two(letters / _BUNDLE_LETTERS)
    bundles: list[list[SearchDocument]] = [[] for _ in range(count)]
    for each in sorted(documents, key=lambda each: each.shown.id):
        bundles[stable_hash(each.shown.id) // segments % count].append(each)
    return bundles
