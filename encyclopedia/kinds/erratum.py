"""`errata`: the sections, paragraphs and list items that a regular expression matches."""

from functools import partial

from encyclopedia.catalog.keys import Match
from encyclopedia.catalog.load import Listing
from encyclopedia.errors import Note
from encyclopedia.formats import format_of
from encyclopedia.formats.document import Named
from encyclopedia.formats.latex.comments import typeset_text
from encyclopedia.formats.lines import cut
from encyclopedia.identity import excerpt_digest
from encyclopedia.kinds.kind import Found, Kind
from encyclopedia.kinds.matching import no_match
from encyclopedia.model import Record
from encyclopedia.sources.files import Files
from encyclopedia.sources.preamble import macros_for
from encyclopedia.sources.snapshot import File
from encyclopedia.stamps.trail import Block
from encyclopedia.support.patterns import Pattern
from encyclopedia.support.text import tidy


class Erratum(Kind):
    name, key, label = "erratum", "errata", "Erratum"
    section, variable = "failures-and-corrections", "errata"

    def select(self, wanted: Match, listing: Listing, files: Files) -> list[Found]:
        file = files.file(wanted.repo, wanted.file)
        matching = partial(_matching, files, file, wanted.match)
        matches = files.recall("errata", list[tuple[Named, str]], file, matching, wanted.match)
        return [_found(files, file, wanted.match, *match) for match in matches]


def _matching(files: Files, file: File, source: str) -> list[tuple[Named, str]]:
    pattern, document = Pattern(source), files.document(file)
    text = files.once(("searchable", file), lambda _: tidy("\n".join(document.searchable)))
    if matches := document.blocks_at([index + 1 for index in pattern.matching_lines(text)]):
        return [(block, cut(document.lines, block.span)) for block in matches]
    raise no_match(files, file, source, "line", "in a code fence or a comment")


def _found(files: Files, file: File, source: str, block: Named, text: str) -> Found:
    syntax = format_of(file.path).name
    if syntax == "latex" and not Pattern(source).matching(typeset_text(text).split("\n")):
        syntax = "code"  # the erratum is in a comment, which typesetting would drop
    if "\x1b[" in text:
        cause = "this erratum holds terminal colour codes, which can hide its heading"
        files.warn(file, [Note(cause, "save the file without them", block.span[0])])
    macros = macros_for(files, file, text) if syntax == "latex" else ()
    digest = excerpt_digest(text, macros)
    record = Record("erratum", block.name, text, digest, syntax=syntax, macros=macros)
    return Found(record, file, (Block(block.shape, text),), (block.span,))
