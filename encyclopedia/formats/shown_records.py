"""A record without what its own text hides. Its digest and its stamps stay."""

from collections import ChainMap
from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from encyclopedia.errors import Note
from encyclopedia.formats import format_named
from encyclopedia.formats.hiding import Conditions, Shown, blanked, outermost, shown
from encyclopedia.formats.latex.hidden import hidden_in_macro
from encyclopedia.formats.latex.macros import used_in
from encyclopedia.formats.markdown.comments import in_html
from encyclopedia.formats.markdown.hidden import without_hidden
from encyclopedia.model import Content, Macro, Record
from encyclopedia.support.strings import has_other_words

_MARKDOWN = ("definition", "known_as", "first_stated", "standing", "example", "caption")
_DATA_ROWS = ("json", "yaml", "toml", "csv")


class ShownRecord(NamedTuple):
    record: Record
    doubts: list[Note]  # a warning for each condition that could not be decided
    by_setting: bool  # as in `Hidden`


def shown_record(record: Record, conditions: Conditions, text: str | None = None) -> ShownRecord:
    """Return the record as it may be published. `text` is its text, if that is known already."""
    parts: list[Shown] = []
    scan, before = format_named(record.syntax).scan, record
    if record.macros:
        record = replace(record, macros=_shown_macros(record.macros, conditions, parts.append))

    def show(written: str) -> str:
        parts.append(scan.shown_excerpt(written, conditions))
        return parts[-1].text

    def plain(written: str) -> str:
        left = blanked(written, scan.hidden_in(written, conditions))
        return written if left == written else " ".join(left.split())

    if record.syntax in _DATA_ROWS and record.fields:
        record = replace(record, text=_only_its_fields(record))
    elif record.kind not in ("reference", "measurement"):
        record = replace(record, text=show(record.text) if text is None else text)
        if record.fields or record.notes:
            fields = tuple([(show(header), show(cell)) for header, cell in record.fields])
            name, classes = plain(record.name), tuple(map(plain, record.classes))
            notes = record.notes and show(record.notes)
            record = replace(record, fields=fields, name=name, classes=classes, notes=notes)
    if record != before:
        record = _without_unused(record)
    doubts = [doubt for part in parts for doubt in part.doubts]
    return ShownRecord(record, doubts, any(part.by_setting for part in parts))


def without_curated_comments(content: Content) -> Content:
    """Return the entry without the comments in what the catalogue says of it."""
    curated = content.curated
    texts = {name: without_hidden(text) for name in _MARKDOWN if (text := getattr(curated, name))}
    conditions = tuple(map(without_hidden, curated.conditions))
    figure = blanked(curated.figure, in_html(curated.figure)) if curated.figure else ""
    records = [
        replace(one, note=without_hidden(one.note)) if one.syntax == "data" and one.note else one
        for one in content.records
    ]
    curated = replace(curated, conditions=conditions, figure=figure, **texts)
    return replace(content, curated=curated, records=tuple(records))


def _shown_macros(
    macros: Iterable[Macro], conditions: Conditions, note: Callable[[Shown], None]
) -> tuple[Macro, ...]:
    known = ChainMap({macro.name: macro for macro in macros}, conditions.macros_at(0))  # type: ignore[arg-type]
    found = []
    for macro in macros:
        if pieces := outermost(hidden_in_macro(macro, known)):
            note(body := shown(macro.body, pieces))
            macro = replace(macro, body=body.text)
        found.append(macro)
    return tuple(found)


def _only_its_fields(row: Record) -> str:
    """Return the text of a row of data. Its lines may hold comments and other rows too."""
    fields = "\n".join(f"{name}: {value}" for name, value in row.fields)
    said = f"{fields} {row.heading} {row.name} test entries entry none"
    holds_more = has_other_words(row.text, said) and (row.kind != "test" or "#" in row.text)
    return fields if holds_more else row.text


def _without_unused(record: Record) -> Record:
    """Return the record without the macros and images that only its hidden text used."""
    text = "\n".join([record.text, record.notes, *(header for header, _ in record.fields)])
    macros = record.macros and used_in(text, {macro.name: macro for macro in record.macros})
    images = tuple([image for image in record.images if image[0] in text])
    return replace(record, macros=macros, images=images)
