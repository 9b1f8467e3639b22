"""The names and anchors that an entry's page, its Markdown and the lists share."""

from __future__ import annotations

import re
from functools import lru_cache

from encyclopedia.book.wording import chapter_label
from encyclopedia.model import Change, Chapter, Pairs, Record, RecordKind, Role, Volume

ROLES: dict[Role, str] = {
    "proves": "Proves",
    "measures": "Measures",
    "corrects": "Refutes or corrects",
    "other": "Other",
}
RECORD_KINDS: dict[str, str] = {
    "equation": "Equation",
    "definition": "Definition",
    "ledger": "Ledger row",
    "reference": "Reference",
    "measurement": "Measurement",
    "erratum": "Erratum",
    "cell": "Table row",
    "test": "Test",
    "lean": "Lean file",
    "curated": "Curated text",
    "entry": "Entry",
}
PROOF_STATUSES = {"checked": "checked", "sorry": "rests on sorry", "unchecked": "not checked here"}
_NOT_IN_SLUG = re.compile(r"[^a-z0-9]+")
_LONG_HASH = re.compile(r"[0-9a-f]{40,64}")
_EMPHASIS = re.compile("[*_`]")
_CLAIM_HEADER = re.compile("claim|statement|hypothesis|prediction", re.IGNORECASE)
_AROUND_CLASSES = re.compile(r"[\s*_`\[\],;/+]+")


class Anchors:
    """Hands out the ids of one page, each once."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def claim(self, wanted: str) -> str:
        uses = self._uses[wanted] = self._uses.get(wanted, 0) + 1
        # No slug holds "_", so a numbered id cannot be wanted later.
        return wanted if uses == 1 else f"{wanted}_{uses}"


@lru_cache(maxsize=1024)
def slug(text: str) -> str:
    return _NOT_IN_SLUG.sub("-", text[:80].lower()).strip("-")


def record_anchor(kind: RecordKind, name: str) -> str:
    return f"{kind}-{slug(name)}"


def short_commit(commit: str) -> str:
    """What follows the hash, such as "-dirty", is kept."""
    found = _LONG_HASH.match(commit)
    return commit[:7] + commit[found.end() :] if found else commit


def kind_of(record: Record) -> str:
    return "Value" if record.syntax == "value" else RECORD_KINDS[record.kind]


def origin_of(record: Record) -> str:
    return "Computed" if record.kind == "measurement" else "Quoted"


def claim_of(fields: Pairs) -> str:
    """The cell of a ledger row that says what is claimed."""
    for header, cell in fields[1:]:
        if _CLAIM_HEADER.search(header):
            return cell
    return max((cell for _, cell in fields[:2]), key=len, default="")


def further_cells(row: Record) -> Pairs:
    """The cells of a ledger row that say more than its heading, which has its id and classes."""
    classes, cells = _bare_classes("".join(row.classes)), row.fields
    if cells and (cells[0][1] == row.name or _bare_words(cells[0][1]) == _bare_words(row.name)):
        cells = cells[1:]
    return tuple(
        (header, cell)
        for header, cell in cells
        if not (classes and len(cell) < 80 and _bare_classes(cell) == classes)
    )


def _bare_words(text: str) -> list[str]:
    return _EMPHASIS.sub("", text).split()


@lru_cache(maxsize=256)
def _bare_classes(text: str) -> str:
    return _AROUND_CLASSES.sub("", text).lower()


def fields_of_test(test: Record) -> Pairs:
    """Without the outcome and the transformation, which stand in the headings above."""
    return tuple(
        (key.replace("_", " ").capitalize(), value)
        for key, value in test.fields
        if key not in ("outcome", "transformation", "id", "entries")
    )


def change_heading(change: Change) -> str:
    """As in "Ledger row GO-5 changed"."""
    name = "" if change.kind in ("curated", "entry") else change.record
    return " ".join(filter(None, (RECORD_KINDS[change.kind], name, change.change)))


def volume_name(volume: Volume) -> str:
    return f"Volume {volume.number}: {volume.title}"


@lru_cache(maxsize=1024)
def chapter_anchor(chapter: Chapter) -> str:
    return f"in-{slug(chapter.path[-80:])}"


@lru_cache(maxsize=1024)
def chapter_name(chapter: Chapter) -> str:
    label = chapter_label(chapter)
    return label if chapter.title in ("", label) else f"{label}: {chapter.title}"
