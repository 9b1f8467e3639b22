"""The footnotes and link definitions that an excerpt needs from elsewhere in its file."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from encyclopedia.formats import format_of
from encyclopedia.formats.lines import cut
from encyclopedia.formats.markdown.curated import without_code_and_math
from encyclopedia.formats.markdown.hidden import without_hidden
from encyclopedia.history.trail import Block
from encyclopedia.history.walk import Excerpt
from encyclopedia.identity import excerpt_digest
from encyclopedia.kinds.kind import Found
from encyclopedia.model import Span
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File

_Definitions = dict[str, tuple[Span, str, str]]
"""By key: its lines, its Markdown, and its lines as they stand."""

_LABEL = r"(?:[^\[\]\\]|\\.){1,999}+"
# The words of `[words](target)` and of `[words][label]` are no label.
_USE = re.compile(rf"(?<!\\)\[(?:(\^{_LABEL})\]|({_LABEL})\](?!\([^()\s]*[ )]|\[[^\]^]))")


def with_notes(found: Found, files: Files) -> Found:
    """Each gets a stamp of its own, and counts towards the revision."""
    record, file = found.record, found.file
    if "[" not in record.text or record.syntax != "markdown" or not file:
        return found
    defined = files.once(("notes", file), lambda own: _remembered(own, file))
    if not defined or not (needed := sorted(_needed(record.text, found.spans, defined))):
        return found
    notes = "\n\n".join(text for _, text, _ in needed)
    # In the order of their words, so that moving one changes no revision.
    digest = excerpt_digest("\n\n".join([record.digest, *sorted(text for _, text, _ in needed)]))
    also = [Excerpt(file, Block("lines", lines, span[0])) for span, _, lines in needed]
    record = replace(record, notes=notes, digest=digest)
    return found._replace(record=record, also=(*found.also, *also))


def _remembered(files: Files, file: File) -> _Definitions:
    return files.recall("notes", _Definitions, file, lambda: _definitions(files, file))


def _definitions(files: Files, file: File) -> _Definitions:
    document = files.document(file)
    if format_of(file.path).name != "markdown" or not any("]:" in one for one in document.lines):
        return {}
    from encyclopedia.formats.markdown import parser

    defined = parser.definitions("\n".join(document.searchable))
    return {key: (span, text, cut(document.lines, span)) for key, (span, text) in defined.items()}


def _needed(
    text: str, own: tuple[Span, ...], defined: _Definitions
) -> Iterator[tuple[Span, str, str]]:
    """A footnote may need others in turn."""
    from encyclopedia.formats.markdown.notes import key_of

    unread, seen = [text], set()
    while unread:
        for mark, label in _USE.findall(without_code_and_math(without_hidden(unread.pop()))):
            if (key := key_of(mark or label)) in defined and key not in seen:
                seen.add(key)
                line = defined[key][0][0]
                if not any(first <= line <= last for first, last in own):
                    unread.append(defined[key][1])
                    yield defined[key]
