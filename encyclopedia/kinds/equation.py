"""`equations`: formulas by their tag in the book, and equations or theorems by their label."""

import re
from functools import partial

from encyclopedia.catalog.load import Listing
from encyclopedia.errors import Note, ReadError, nearest
from encyclopedia.formats import format_of
from encyclopedia.formats.document import Named
from encyclopedia.formats.lines import cut, with_neighbours
from encyclopedia.identity import excerpt_digest
from encyclopedia.kinds.kind import Found, Kind
from encyclopedia.model import Record
from encyclopedia.sources.book_files import chapters, in_the_chapters
from encyclopedia.sources.files import Files
from encyclopedia.sources.preamble import macros_for
from encyclopedia.sources.snapshot import File
from encyclopedia.stamps.trail import Block

_IN_A_FILE = re.compile(r"([^:]+):(.+?)#(.+)")
_Tagged = tuple[Named, str]  # with its text


class Equation(Kind):
    name, key, label = "equation", "equations", "Equation"
    section, variable = "equation", "equations"

    def select(self, wanted: str, listing: Listing, files: Files) -> list[Found]:
        if parts := _IN_A_FILE.fullmatch(wanted):
            return [_labelled(files, files.file(parts[1], parts[2]), parts[3])]
        tagged = files.once(("tags",), _tags_of_the_book)
        if wanted not in tagged:
            for file in chapters(files):
                if format_of(file.path).name == "latex" and wanted in files.document(file).labels:
                    return [_labelled(files, file, wanted)]
            fix = nearest(wanted, tagged, "tags") or f"write $$ ... \\tag{{{wanted}}} $$"
            raise ReadError(f'no equation tagged "{wanted}" {in_the_chapters(files)}', fix)
        (file, (block, text)), *others = tagged[wanted]
        place = f"{file}:{block.span[0]}"
        cause = f'the tag "{wanted}" is also at {place}, and that equation is the one shown'
        for other, (twin, _) in others:
            files.warn(other, [Note(cause, "give each equation its own tag", twin.span[0])])
        syntax = "latex" if format_of(file.path).name == "latex" else "markdown"
        return [_found(files, file, block, text, syntax)]

    def context(self, found: Found, files: Files) -> str | None:
        return found.file and with_neighbours(files.document(found.file).lines, found.spans[0])


def _labelled(files: Files, file: File, label: str) -> Found:
    document = files.document(file)
    if not (span := document.labels.get(label)):
        cause = f'no equation or theorem has the label "{label}" in {files.at(file)}'
        raise ReadError(cause, nearest(label, document.labels, "labels") or "give it a \\label")
    return _found(files, file, Named(label, "label", span), cut(document.lines, span), "latex")


def _found(files: Files, file: File, block: Named, text: str, syntax: str) -> Found:
    macros = macros_for(files, file, text) if syntax == "latex" else ()
    digest = excerpt_digest(text, macros)
    record = Record("equation", block.name, text, digest, syntax=syntax, macros=macros)
    return Found(record, file, (Block(block.shape, text),), (block.span,))


def _tags_of_the_book(files: Files) -> dict[str, list[tuple[File, _Tagged]]]:
    index: dict[str, list[tuple[File, _Tagged]]] = {}
    for file in chapters(files):
        for tagged in files.recall("equations", list[_Tagged], file, partial(_tags, files, file)):
            index.setdefault(tagged[0].name, []).append((file, tagged))
    return index


def _tags(files: Files, file: File) -> list[_Tagged]:
    document = files.document(file)
    return [(block, cut(document.lines, block.span)) for block in document.tags]
