"""New refutations and errata that no entry uses."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from encyclopedia.errors import ReadError
from encyclopedia.formats import format_of
from encyclopedia.formats.document import Document
from encyclopedia.kinds.kind import Found
from encyclopedia.kinds.ledger.lookup import ledger_tables, open_ledger
from encyclopedia.model import RecordKind, Span
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File

ERRATA_PATH = re.compile(r"errat(a|um)|corrigend", re.IGNORECASE)
# Any other new file, such as errata/2026-10.md, holds one erratum, which its title names.
_COLLECTION = re.compile(r"(errata|corrigenda)[^/]*$", re.IGNORECASE)


class Unclaimed(NamedTuple):
    kind: RecordKind
    record: str
    file: File
    line: int


def find_unclaimed(old: Files, new: Files, quoted: list[Found]) -> list[Unclaimed]:
    used: dict[tuple[object, ...], list[Span]] = {}
    for found in quoted:
        if found.file and found.record.digest:
            used.setdefault(_same_file(found.file), []).extend(found.spans)
    unclaimed: dict[tuple[object, ...], Unclaimed] = {}
    for item, (first, last) in [*_refutations(old, new), *_errata(old, new, quoted)]:
        if not any(a <= last and first <= b for a, b in used.get(_same_file(item.file), ())):
            unclaimed.setdefault((*_same_file(item.file), first), item)
    return list(unclaimed.values())


def _same_file(file: File) -> tuple[str, str]:
    """Without its repository, which may be listed under two names."""
    return file.path, file.blob


def _refutations(old: Files, new: Files) -> Iterator[tuple[Unclaimed, Span]]:
    for table in ledger_tables(new):
        known = set()
        with suppress(ReadError):
            _, ledger, roles = open_ledger(old, table)
            known = {row.id for row in ledger.rows if "corrects" in map(roles.get, row.classes)}
        with suppress(ReadError):
            file, ledger, roles = open_ledger(new, table)
            for row in ledger.rows:
                if row.id not in known and "corrects" in map(roles.get, row.classes):
                    yield Unclaimed("ledger", row.id, file, row.spans[0][0]), row.spans[0]


def _errata(old: Files, new: Files, quoted: list[Found]) -> Iterator[tuple[Unclaimed, Span]]:
    for (repo, path), by_paragraph in _errata_files(new, quoted).items():
        try:
            file = new.file(repo, path)
            before, is_new = {}, True
            with suppress(ReadError):
                if (former := old.file(repo, path)).blob == file.blob:
                    continue
                before, is_new = _blocks(old.document(former), by_paragraph), False
            document = new.document(file)
            blocks = _blocks(document, by_paragraph)
            if is_new and not (by_paragraph or _COLLECTION.search(path)):
                blocks.update({s.span: s.title for s in document.sections})
        except ReadError:
            continue
        names, reported = set(before.values()), 0
        for span, name in sorted(blocks.items()):
            if name not in names and span[0] > reported:
                reported = span[1]
                yield Unclaimed("erratum", name, file, span[0]), span


def _errata_files(files: Files, quoted: Iterable[Found]) -> dict[tuple[str, str], bool]:
    """Files named for errata, and those whose sections entries quote as errata.

    True for one whose errata are paragraphs or list items. Any other file from which an entry
    quotes a paragraph, such as a chapter, is left out: its new paragraphs are seldom errata.
    """
    errata = {
        (snapshot.name, path): False
        for snapshot in files.sources.survey()[0]
        for path in snapshot.paths_like(ERRATA_PATH)
        if format_of(path).name in ("markdown", "text", "latex")
    }
    for found in quoted:
        if found.file and found.record.kind == "erratum":
            prefix = files.sources.get(found.file.repo).repository.prefix
            key = found.file.repo, found.file.path.removeprefix(prefix)
            if found.blocks[0].shape == "section":
                errata.setdefault(key, False)
            elif key in errata:
                errata[key] = True
    return errata


def _blocks(document: Document, by_paragraph: bool) -> dict[Span, str]:
    sections = list(document.sections)
    headings = {section.span[0] for section in sections}
    if sections and sections[0].level == 1 and all(other.level > 1 for other in sections[1:]):
        del sections[0]  # the file's title
    blocks = {section.span: section.title for section in sections}
    for span in document.passages if by_paragraph or not sections else ():
        if span[0] not in headings:
            blocks.setdefault(span, document.first_words(span))
    return blocks
