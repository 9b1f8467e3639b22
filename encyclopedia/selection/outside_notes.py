"""The footnotes and link definitions that an excerpt needs from elsewhere in its file."""

from encyclopedia.kinds.kind import Found
from encyclopedia.sources.files import Files


def with_notes(found: Found, files: Files) -> Found:
    return found
