"""The sections of a page, and the blocks in them that come from the catalogue and not a record."""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from encyclopedia.kinds import kind_of
from encyclopedia.markup import blocks
from encyclopedia.markup.blocks import bullets, joined, line, literal, paragraph, strong, title
from encyclopedia.model import Link, Record
from encyclopedia.page import impact_blocks, wording
from encyclopedia.page.article import Article, Section
from encyclopedia.page.history_blocks import history_blocks
from encyclopedia.tree import Node, Nodes, led_by


class Blocks(NamedTuple):
    """A whole page, for the writers that set one block after another."""

    heading: Nodes  # one line
    kicker: Nodes  # one line: the kind and the volume
    opening: Nodes  # all up to the first section
    sections: list[tuple[Section, Nodes]]


def page_blocks(entry: Article) -> Blocks:
    curated = entry.curated
    volume: Nodes = [" · ", title(wording.volume_name(curated.volume))] if curated.volume else []
    kicker = [Node("em", [curated.kind.capitalize()]), *volume]
    sections = [(one, [] if one.empty else _section(entry, one)) for one in entry.sections]
    return Blocks([title(curated.title)], kicker, _opening(entry), sections)


def _opening(entry: Article) -> Nodes:
    curated, read = entry.curated, entry.composer.curated
    shown = [*entry.records_in(""), *read(curated.definition)]
    shown += led_by(["Also known as"], read(curated.known_as))
    if entry.corrections:
        names = joined(map(_named, entry.corrections))
        section = literal(entry.heading("failures-and-corrections"))
        shown.append(_notice("Corrected.", "See ", section, ": ", *names, "."))
    shown += impact_blocks.notices(entry)
    shown += led_by([strong("Standing.")], read(entry.standing))
    shown += [_notice("Missing from this page.", literal(gap)) for gap in entry.content.gaps]
    if entry.figure:
        shown.append(paragraph(Node("image", [curated.title], entry.figure)))
    shown += read(curated.caption)
    if curated.example:
        shown += paragraph(strong("Worked example.")), *read(curated.example)
    return shown


def _section(entry: Article, section: Section) -> Nodes:
    own = _OWN_BLOCKS.get(section.id)
    return own(entry) if own else entry.records_in(section.id)


def _conditions(entry: Article) -> Nodes:
    items = map(entry.composer.curated, entry.curated.conditions)
    return [
        *bullets(map(_tight, items)),
        Node("source", [Node("em", ["Curated in the catalogue."])]),
    ]


def _first_stated(entry: Article) -> Nodes:
    return [*entry.composer.curated(entry.curated.first_stated), *entry.records_in("first-stated")]


def _corrections(entry: Article) -> Nodes:
    pointers = ([line(*_named(row), " is shown in full above.")] for row in entry.refuting)
    quoted = entry.records_in("failures-and-corrections")
    return [*quoted, *bullets(pointers), *impact_blocks.open_corrections(entry)]


def _used_in(entry: Article) -> Nodes:
    volume = entry.curated.volume
    shown: Nodes = [paragraph(title(wording.volume_name(volume)), ".")] if volume else []
    if not entry.page.used_in:
        return shown
    book = Node("em", [title(entry.site.book_title)]) if entry.site.book_title else "The book"
    uses = (
        [
            line(title(wording.chapter_name(use.chapter)), " (cites this entry)" * use.cites),
            *bullets([line(title(heading))] for heading in use.sections),
        ]
        for use in entry.page.used_in
    )
    return [*shown, paragraph(book, ", ", title(entry.chapters), "."), *bullets(uses)]


def _related(entry: Article) -> Nodes:
    return [paragraph(*_links(entry.page.related), ".")]


def _see_also(entry: Article) -> Nodes:
    shown: Nodes = []
    if entry.backlinks:
        more = f", and {entry.more_backlinks:,} more" if entry.more_backlinks else ""
        shown.append(paragraph("Entries that link here: ", *_links(entry.backlinks), f"{more}."))
    if entry.aside:
        shown.append(blocks.heading(1, "Records that do not name this entry"))
    for record in entry.aside:
        shown += kind_of(record).show_one(record, entry.composer)
    return shown


def _status(entry: Article) -> Nodes:
    content, page = entry.content, entry.page
    facts: Nodes = ["Revision ", blocks.code(content.revision), f", {entry.release_state}."]
    if entry.newest_stamp and entry.newest_stamp.date:
        facts.append(f" Newest stamp: {entry.newest_stamp.date}.")
    if entry.curated.reviewed:
        facts += " Reviewed: ", literal(entry.curated.reviewed), "."
    if entry.online_page:
        address = quote(entry.online_page, safe=":/?#&=%@+,;~")
        facts += " ", Node("link", ["Online page"], address), "."
    elif entry.curated.online_page:
        facts += " Online page: ", literal(entry.curated.online_page), "."
    records = ([line(*_named(one), ": ", *blocks.stamps(one.stamps))] for one in content.records)
    return [paragraph(*facts), *bullets(records), *history_blocks(page)]


_OWN_BLOCKS = {
    "conditions": _conditions,
    "first-stated": _first_stated,
    "failures-and-corrections": _corrections,
    "dependencies": impact_blocks.dependencies,
    "used-in": lambda entry: _used_in(entry) + impact_blocks.watched(entry.page.impact.watched_in),
    "related": _related,
    "see-also": _see_also,
    "status": _status,
}


def _notice(lead: str, *inline: Node | str) -> Node:
    return Node("notice", [paragraph(strong(lead), " ", *inline)])


def _named(record: Record) -> Nodes:
    return [literal(wording.record_label(record)), " ", title(record.name), *blocks.classes(record)]


def _links(entries: Iterable[Link]) -> Nodes:
    return joined([Node("entry", [title(entry.title)], entry.id)] for entry in entries)


def _tight(item: Nodes) -> Nodes:
    match item:
        case [Node("paragraph", inline)]:
            return [line(*inline)]
    return item
