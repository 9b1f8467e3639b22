"""New refutations and errata that no entry uses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from encyclopedia.errors import ReadError
from encyclopedia.formats.markdown.outline import cut
from encyclopedia.formats.markdown.passages import ErrataFile, first_words, syntax_of
from encyclopedia.kinds.erratum import errata_file
from encyclopedia.model import RecordKind, Span
from encyclopedia.selection.drafts import Gatherer
from encyclopedia.sources.snapshot import File

ERRATA_PATH = re.compile(r"errat(a|um)|corrigend", re.IGNORECASE)
# Any other new file, such as errata/2026-10.md, holds one erratum, which its title names.
_COLLECTION = re.compile(r"(errata|corrigenda)[^/]*$", re.IGNORECASE)


class Unclaimed(NamedTuple):
    kind: RecordKind
    record: str
    file: File
    line: int


def find_unclaimed(old: Gatherer, new: Gatherer) -> list[Unclaimed]:
    used: dict[tuple[object, ...], list[Span]] = {}
    for draft in new.drafts.values():
        for found in draft.found:
            if found.file and found.record.kind != "reference":
                used.setdefault(_same_file(found.file), []).extend(found.spans)
    unclaimed: dict[tuple[object, ...], Unclaimed] = {}
    for item, (first, last) in [*_refutations(old, new), *_errata(old, new)]:
        if not any(a <= last and first <= b for a, b in used.get(_same_file(item.file), ())):
            unclaimed.setdefault((*_same_file(item.file), first), item)
    return list(unclaimed.values())


def _same_file(file: File) -> tuple[str, str]:
    """Without its repository, which may be listed under two names."""
    return file.path, file.blob


def _refutations(old: Gatherer, new: Gatherer) -> Iterator[tuple[Unclaimed, Span]]:
    for table in new.claims.tables:
        known = set()
        with suppress(ReadError):
            _, ledger, roles = old.claims.open(table)
            known = {row.id for row in ledger.rows if "corrects" in map(roles.get, row.classes)}
        with suppress(ReadError):
            file, ledger, roles = new.claims.open(table)
            for row in ledger.rows:
                if row.id not in known and "corrects" in map(roles.get, row.classes):
                    yield Unclaimed("ledger", row.id, file, row.spans[0][0]), row.spans[0]


def _errata(old: Gatherer, new: Gatherer) -> Iterator[tuple[Unclaimed, Span]]:
    for (repo, path), by_paragraph in _errata_files(new).items():
        try:
            file = new.library.file(repo, path)
            before, is_new = {}, True
            with suppress(ReadError):
                if (former := old.library.file(repo, path)).blob == file.blob:
                    continue
                before, is_new = _blocks(errata_file(old.library, former), by_paragraph), False
            document = errata_file(new.library, file)
            blocks = _blocks(document, by_paragraph)
            if is_new and not (by_paragraph or _COLLECTION.search(path)):
                blocks.update({s.span: s.title for s in document.sections.values()})
        except ReadError:
            continue
        names, reported = set(before.values()), 0
        for span, name in sorted(blocks.items()):
            if name not in names and span[0] > reported:
                reported = span[1]
                yield Unclaimed("erratum", name, file, span[0]), span


def _errata_files(gatherer: Gatherer) -> dict[tuple[str, str], bool]:
    """Files named for errata, and those whose sections entries quote as errata.

    True for one whose errata are paragraphs or list items. Any other file from which an entry
    quotes a paragraph, such as a chapter, is left out: its new paragraphs are seldom errata.
    """
    files = {
        (snapshot.name, path): False
        for snapshot in gatherer.library.sources.survey()[0]
        for path in snapshot.paths_like(ERRATA_PATH)
        if syntax_of(path) in ("markdown", "text", "latex")
    }
    for draft in gatherer.drafts.values():
        for found in draft.found:
            if found.file and found.record.kind == "erratum":
                prefix = gatherer.library.sources.get(found.file.repo).repository.prefix
                key = found.file.repo, found.file.path.removeprefix(prefix)
                if found.blocks[0].shape == "section":
                    files.setdefault(key, False)
                elif key in files:
                    files[key] = True
    return files


def _blocks(document: ErrataFile, by_paragraph: bool) -> dict[Span, str]:
    sections = list(document.sections.values())
    headings = {section.span[0] for section in sections}
    if sections and sections[0].level == 1 and all(other.level > 1 for other in sections[1:]):
        del sections[0]  # the file's title
    blocks = {section.span: section.title for section in sections}
    for span in document.passages if by_paragraph or not sections else ():
        if span[0] not in headings:
            blocks.setdefault(span, first_words(cut(document.lines, span)))
    return blocks
