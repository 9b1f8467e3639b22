"""What makes a revision.

Stored citations depend on these hashes, so nothing here may change.
tests/revisions/test_stored_formats.py holds them to a release.
"""

import re
from collections.abc import Iterable

from encyclopedia.model import Curated, Macro, Record, TableSpec
from encyclopedia.support.text import digest, tidy

CURATED_FIELDS = (
    "title",
    "kind",
    "definition",
    "known_as",
    "conditions",
    "first_stated",
    "standing",
    "example",
    "caption",
    "figure",
)
_EMPHASIS = re.compile("[*_`]")


def _hash(*parts: str) -> str:
    return digest("\0".join(parts))[:32]


def excerpt_digest(text: str, macros: Iterable[Macro] = ()) -> str:
    meanings = (f"{m.name} {m.arguments} {m.default} {tidy(m.body)}" for m in macros)
    return _hash(tidy(text), *meanings)


def row_digest(text: str) -> str:
    """Padding and outer pipes do not count, so that realigning a table changes no revision."""
    return _hash("|".join(map(str.strip, tidy(text).split("|"))).strip("|"))


def data_digest(selected: str, tables: Iterable[TableSpec]) -> str:
    wording = (
        "\n".join([table.title, *(f"{column.title} {column.format}" for column in table.columns)])
        for table in tables
    )
    return _hash(selected, *wording)


def value_digest(name: str, selected: str, printed: str, format: str) -> str:
    return _hash(name, selected, printed, format)


def curated_text(curated: Curated, name: str) -> str:
    value: str | tuple[str, ...] = getattr(curated, name)
    return value if isinstance(value, str) else "\n\n".join(value)


def without_references(text: str, references: Iterable[str]) -> str:
    """A reference is a link, so mending its path or lines changes no revision."""
    for written in references:
        text = text.replace(f"`{written}`", "``")
    return tidy(text).strip()


def headers(row: Record) -> list[str]:
    return [" ".join(_EMPHASIS.sub("", tidy(name)).casefold().split()) for name, _ in row.fields]


def image_versions(record: Record) -> list[str]:
    """The start of each image's blob, which the name of the site's copy holds."""
    return [copy.rsplit(".", 2)[1] for _, copy in record.images]


def share_of(record: Record, references: Iterable[str]) -> str:
    note = record.note and without_references(record.note, references)
    return f"{record.kind} {record.digest} {note}"


def revision_of(curated: Curated, records: Iterable[Record]) -> str:
    references, shares = [], []
    for record in records:
        if record.kind == "reference":
            references.append(record.name)
        else:
            shares.append(record)
    texts = [
        f"{name} {without_references(text, references)}"
        for name in CURATED_FIELDS
        if (text := curated_text(curated, name))
    ]
    excerpts = sorted(share_of(record, references) for record in shares)
    return _hash(*texts, *excerpts)[:12]
