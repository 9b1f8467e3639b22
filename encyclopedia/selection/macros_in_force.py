"""The macros that an entry's formulas need."""

from encyclopedia.catalog.load import Listing
from encyclopedia.kinds.kind import Found
from encyclopedia.model import Macro
from encyclopedia.sources.files import Files


def with_macros(found: Found, files: Files) -> Found:
    return found


def curated_macros(listing: Listing, files: Files) -> tuple[Macro, ...]:
    return ()
