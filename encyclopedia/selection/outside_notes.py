"""The footnotes and link definitions that an excerpt needs from elsewhere in its file."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from encyclopedia.formats import format_named, format_of
from encyclopedia.formats.document import Document
from encyclopedia.formats.lines import cut
from encyclopedia.history.shapes import Block, Excerpt
from encyclopedia.identity import excerpt_digest
from encyclopedia.kinds.kind import Found
from encyclopedia.model import Span
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File

_Definition = tuple[Span, str, str]  # its lines, its text, and those lines as they stand
_Definitions = dict[str, _Definition]


def with_notes(found: Found, files: Files) -> Found:
    """Return the record with its notes. Each gets a stamp, and counts towards the revision."""
    record, file, own = found.record, found.file, format_named(found.record.syntax)
    if not (file and own.parse and own.scan.note_mark in record.text):
        return found
    is_native = format_of(file.path).name == own.name
    defined = files.once(("notes", file), partial(_definitions, file)) if is_native else {}
    if not defined or not (needed := sorted(_needed(found, own.scan, defined))):
        return found
    notes = "\n\n".join(text for _, text, _ in needed)
    # In the order of their words, so that moving one changes no revision.
    digest = excerpt_digest("\n\n".join([record.digest, *sorted(text for _, text, _ in needed)]))
    also = [Excerpt(file, Block("lines", lines, span[0])) for span, _, lines in needed]
    record = replace(record, notes=notes, digest=digest)
    return found._replace(record=record, also=(*found.also, *also))


def _definitions(file: File, files: Files) -> _Definitions:
    def find() -> _Definitions:
        document = files.document(file)
        return {key: (*one, cut(document.lines, one[0])) for key, one in document.notes.items()}

    return files.recall("notes", _Definitions, file, find)


def _needed(found: Found, scan: type[Document], defined: _Definitions) -> Iterator[_Definition]:
    """Yield the definitions outside the excerpt that it uses, or that its footnotes use."""
    unread, seen = [found.record.text], set()
    while unread:
        for key in scan.note_keys(unread.pop()):
            if key in defined and key not in seen:
                seen.add(key)
                line = defined[key][0][0]
                if not any(first <= line <= last for first, last in found.spans):
                    unread.append(defined[key][1])
                    yield defined[key]
