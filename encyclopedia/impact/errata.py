"""Every correction that the sources hold: errata wherever they stand, and refuting ledger rows."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from encyclopedia.errors import ReadError
from encyclopedia.formats import format_of
from encyclopedia.formats.document import Document
from encyclopedia.formats.lines import Item, Section, cut, trimmed
from encyclopedia.impact import self_titled
from encyclopedia.impact.watched import prose_files
from encyclopedia.kinds.ledger.lookup import ledger_tables, open_ledger
from encyclopedia.model import RecordKind, Span, Stamp
from encyclopedia.selection.locations import Located
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File, Snapshot
from encyclopedia.stamps.shapes import Block
from encyclopedia.stamps.walk import Excerpt, stamp_all
from encyclopedia.support.text import composed, digest

ERRATA_PATH = re.compile(r"errat(a|um)|corrigend", re.IGNORECASE)
# Of a file's name or title. Any other, as errata/2026-10.md, holds the one erratum of its title.
_COLLECTION = re.compile(r"errata|corrigenda", re.IGNORECASE)
_NO_ERRATA = re.compile(
    r"(?:^|/)\.|/[0-9a-f]{12}\.json$|template[^/]*$|/readme[^/]*$", re.IGNORECASE
)
_KEYED = (".json", ".jsonl", ".ndjson", ".yaml", ".yml", ".toml")
_TABULAR = (".csv", ".tsv")
_LINE_MARK = re.compile(r"^[\s>#]*(?:(?:[-*+]|\d+[.)]) )?", re.MULTILINE)
_WORD_OR_SIGN = re.compile(r"[^\W_]+|(?<!-)-(?!-)|[+<>=^/±−≠≤≥]")
_Block = tuple[Item, str]  # with its words


class Erratum(NamedTuple):
    """A correction where its author wrote it."""

    kind: RecordKind  # "erratum", "ledger", or "reference" for a passage that was rewritten
    name: str
    file: File
    span: Span
    shape: str  # as `Document.spans` takes it
    text: str
    heading: str = ""  # all that it stands under, one to a line
    runs: tuple[Span, ...] = ()  # its lines, if they are not all of `span`

    @property
    def key(self) -> str:
        return words_key(self.text)


def plain_words(text: str) -> str:
    """The same for a text that is moved, wrapped anew or given other markers."""
    return " ".join(_WORD_OR_SIGN.findall(_LINE_MARK.sub("", composed(text))))


def words_key(text: str) -> str:
    return digest(plain_words(text))[:16]


def stamps_of(files: Files, corrections: Iterable[Erratum]) -> dict[Erratum, Stamp]:
    by_repo: dict[str, dict[Erratum, Excerpt]] = {}
    for one in corrections:
        text = cut(files.document(one.file).lines, one.span)
        block = Block("lines" if one.runs else one.shape, text, one.span[0])
        by_repo.setdefault(one.file.repo, {})[one] = Excerpt(one.file, block)
    found = {}
    for repo, own in by_repo.items():
        stamps = stamp_all(files.sources.get(repo), set(own.values()), files.cache)
        found.update({one: stamps[excerpt] for one, excerpt in own.items()})
    return found


def find_corrections(files: Files, entries: Mapping[str, Located]) -> list[Erratum]:
    """Open or not, in the order of their files and lines."""
    # A fault in a file is told by the entry that reads it, or by the scan of the prose.
    found = files.traced(partial(_find, entries))[0]
    # A repository may be listed under two names.
    distinct = {(one.file[1:3], one.span, one.name): one for one in reversed(found)}
    return sorted(distinct.values(), key=lambda one: (one.file, one.span))


def _find(entries: Mapping[str, Located], files: Files) -> list[Erratum]:
    found: list[Erratum] = []
    read = dict.fromkeys(prose_files(files).all)
    for table in ledger_tables(files):
        with suppress(ReadError):
            file, ledger, roles = open_ledger(files, table)
            read[file] = None
            found += [
                Erratum("ledger", row.id, file, row.spans[0], "row", row.text)
                for row in ledger.rows
                if "corrects" in map(roles.get, row.classes)
                and row.id.strip("[] ").lower() not in roles
            ]
    read.update((at.file, None) for entry in entries.values() for at in entry.locations)
    rows, named = {(one.file, one.span[0]) for one in found}, set(_files_named_for_errata(files))
    searched = [*sorted(named), *(file for file in read if file not in named)]
    for file in searched if files.cache.is_cold else ():
        files.expect(file)
    for file in searched:
        with suppress(ReadError):
            scan = partial(_itemized if file in named else _self_titled, files, file)
            found += [
                Erratum(
                    "erratum",
                    block.name,
                    file,
                    block.span,
                    block.shape,
                    text,
                    block.heading,
                    block.runs,
                )
                for block, text in files.recall("errata-found", list[_Block], file, scan)
                if (file, block.span[0]) not in rows
            ]
    return found


def _files_named_for_errata(files: Files) -> Iterator[File]:
    for snapshot in files.sources.survey()[0]:
        for path in snapshot.paths_like(ERRATA_PATH):
            is_readable = format_of(path).understood or path.lower().endswith(_KEYED + _TABULAR)
            if is_readable and not _NO_ERRATA.search(path) and not _is_built(snapshot, path):
                with suppress(ReadError):
                    yield files.file(snapshot.name, path)


def _is_built(snapshot: Snapshot, path: str) -> bool:
    """Whether it is a page of a site of ours that was committed."""
    folders = [path[: found.end()] for found in re.finditer(r"^|/", path)]
    return any(
        snapshot.has(f"{at}provenance.json") and snapshot.has(f"{at}corrections.xml")
        for at in folders
    )


def _itemized(files: Files, file: File) -> list[_Block]:
    document = files.document(file)
    if not document.lines or document.lines[0].startswith("#!"):
        return []
    title = None if _COLLECTION.search(posixpath.basename(file.path)) else _title(document)
    if not title:
        return _with_words(document, _from_their_headings(document))
    items = list(_from_their_headings(document)) if _COLLECTION.match(title.name) else []
    return _with_words(document, [*_opening(document, items[0]), *items] if items else [title])


def _opening(document: Document, first: Item) -> Iterator[Item]:
    """What stands between the title and the first item: in a file for one occasion, the news."""
    title, *others = (section.span[0] for section in document.sections[:2])
    for span in document.spans("passage"):
        if title < span[0] and span[1] < min([first.span[0], *others]):
            yield Item(document.first_words(span), "passage", span)


def _title(document: Document) -> Item | None:
    """The section that holds all the rest of the file, if there is one."""
    if document.sections:
        first, whole = document.sections[0], trimmed(document.lines, 1, len(document.lines))
        if first.span[0] < first.span[1] == whole[1]:
            return Item(document.plain(first.title), "section", first.span)
    return None


def _from_their_headings(document: Document) -> Iterator[Item]:
    """A section's text starts at its heading, unless an item stands between them."""
    sections, reached, passed = document.sections, 0, 0
    around: list[Section] = []
    for item in document.items:
        above = bisect_right(sections, item.span[0], key=lambda section: section.span[0])
        around = [one for one in (*around, *sections[passed:above]) if one.span[1] >= item.span[0]]
        if item.shape == "section" and above:
            whole = sections[above - 1].span
            span = (whole[0] if whole[0] > reached else item.span[0]), item.span[1]
            covered = sum(last - first + 2 for first, last in item.runs)
            is_filled = span == whole and covered > item.span[1] - item.span[0] + 1
            item = item._replace(span=span, runs=() if is_filled else item.runs)
        reached, passed = item.span[1], above
        yield item._replace(heading="\n".join(one.title for one in around))


def _self_titled(files: Files, file: File) -> list[_Block]:
    if not self_titled.MAY_HOLD_ONE.search(files.text(file)):
        return []
    document, suffix = files.document(file), posixpath.splitext(file.path)[1].lower()
    if suffix in _KEYED:
        found = list(self_titled.in_data(document))
    elif suffix in _TABULAR:
        found = _with_words(document, self_titled.in_columns(document))
    elif not format_of(file.path).understood:
        found = []
    elif (title := _title(document)) and title.name.lower() in ("errata", "corrigenda"):
        return _with_words(document, _from_their_headings(document))
    else:
        found = _with_words(document, self_titled.in_prose(document))
    outermost: list[_Block] = []
    for block, text in sorted(found, key=lambda pair: (pair[0].span[0], -pair[0].span[1])):
        if (
            not outermost
            or block.span[1] > outermost[-1][0].span[1]
            or block.span == outermost[-1][0].span
        ):
            outermost.append((block, text))
    return outermost


def _with_words(document: Document, blocks: Iterable[Item]) -> list[_Block]:
    return [(block, _words(document, block)) for block in blocks]


def _words(document: Document, block: Item) -> str:
    if block.fields:  # rows may share a line
        return " | ".join(cell for _, cell in block.fields)
    if not block.runs:
        return cut(document.lines, block.span)
    opening = [(block.span[0],) * 2] * (block.span[0] < block.runs[0][0])
    return "\n\n".join(cut(document.lines, run) for run in [*opening, *block.runs])
