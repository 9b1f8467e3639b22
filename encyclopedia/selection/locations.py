"""Where an entry's records stand today. A stamp says where they stood at its commit."""

from collections.abc import Mapping
from typing import NamedTuple

from encyclopedia.model import Content, RecordKind, Span
from encyclopedia.selection.drafts import Draft
from encyclopedia.sources.snapshot import File


class Location(NamedTuple):
    kind: RecordKind
    name: str
    file: File
    spans: tuple[Span, ...]  # none for a whole file


class Located(NamedTuple):
    content: Content
    locations: tuple[Location, ...]


def locations_of(draft: Draft) -> tuple[Location, ...]:
    """Return where an entry's records stand, except ledger rows, which move too often."""
    return tuple(
        Location(found.record.kind, found.record.name, file, found.spans)
        for found in draft.found
        if (file := found.file or found.refers_to) and found.record.kind != "ledger"
    )


def located(drafts: Mapping[str, Draft]) -> dict[str, Located]:
    return {name: Located(draft.content, locations_of(draft)) for name, draft in drafts.items()}
