"""The page of corrections, newest first, and its Atom feed."""

import re
from collections import Counter
from datetime import UTC, datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from encyclopedia.formats.markdown.curated import title_nodes
from encyclopedia.kinds import kind_of
from encyclopedia.kinds.ledger import claim_of
from encyclopedia.markup.blocks import joined, paragraph
from encyclopedia.markup.composer import Composer
from encyclopedia.markup.plain import opening, plain
from encyclopedia.model import Change, Correction, Edition, Link, Record, Stamp
from encyclopedia.page.wording import record_anchor
from encyclopedia.paths import frozen_path, page_path
from encyclopedia.site.jobs import Made
from encyclopedia.site.lists import listing
from encyclopedia.site.lists.listing import Listing
from encyclopedia.site.theme import Theme
from encyclopedia.support.strings import listed
from encyclopedia.tree import Node, Nodes

_FEED = "corrections.xml"
_RECENT = 100  # these are summarized, and are in the feed
_MOST_SUMMARIZED = 2  # differences
_NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")
_LAST_SECOND = 253402300799  # of the year 9999, past which a date cannot be written


class Item(Struct, array_like=True):
    """A correction, as templates get it."""

    name: str
    label: str
    href: str
    stamp: Stamp  # of its landing
    entries: list[Link]
    key: str  # the same in every build, however it is reworded
    opening: Record | Change | None  # what to summarize

    @property
    def summary(self) -> str:
        from encyclopedia.writers.renderer import gloss_html

        return gloss_html(self.opening_words())

    def opening_words(self) -> Nodes:
        """Return the start of a row's claim, of an erratum's body, or of a difference."""
        if not (record := self.opening):
            return []
        if isinstance(record, Change):
            return _summary(record)
        if record.fields:
            return opening([paragraph(*Composer(None).cell(record, claim_of(record.fields)))])
        blocks = Composer(None).quoted(record)
        has_heading = blocks[1:] and isinstance(blocks[0], Node) and blocks[0].kind == "heading"
        return opening(blocks[1:] if has_heading else blocks)


class Items(Struct, array_like=True):
    items: list[Item]  # newest first
    updated: int | None


def gather(edition: Edition) -> Items:
    seen: Counter[str] = Counter()
    items = []
    for age, one in reversed(list(enumerate(edition.corrections))):
        kind = one.record.kind + (" changed" if one.change else "")
        seen[key := f"{kind}\n{one.landed.repo}\n{one.first_name}"] += 1
        items.append(_item(one, f"{key}\n{seen[key]}", is_recent=age < _RECENT))
    newest = (page.content.newest_stamp for page in edition.pages)
    stamps = [one.stamp for one in items] or filter(None, newest)
    return Items(items[::-1], max((stamp.time for stamp in stamps), default=None))


def _item(one: Correction, key: str, *, is_recent: bool) -> Item:
    record, entry = one.record, one.entries[0].id
    page = frozen_path(entry, one.frozen_in) if one.frozen_in else page_path(entry)
    href = f"{page}#{record_anchor(record.kind, record.name)}"
    label, summarized = ", ".join(record.classes) or "erratum", one.change or record
    if change := one.change:
        label = f"{kind_of(record).noun} changed"
        href = page if one.frozen_in else f"{page}#history"
        summarized = replace(change, differences=change.differences[: _MOST_SUMMARIZED + 1])
    recent = summarized if is_recent else None
    return Item(record.name, label, href, one.landed, list(one.entries), key, recent)


def _summary(change: Change) -> Nodes:
    """Summarize a change's first differences, as in "recall: 0.91 → 0.40"."""
    from encyclopedia.page.shown_changes import pieces_of

    summaries: list[Nodes] = []
    for one in change.differences[:_MOST_SUMMARIZED]:
        pieces = pieces_of(change, one, Composer(None))[0]
        before, after = (
            [node for how, nodes in pieces if how != other for node in nodes]
            for other in ("added", "removed")
        )
        sides = [opening([paragraph(*side)]) if side else ["none"] for side in (before, after)]
        name = "" if one.field == "text" else f"{one.field}: "
        summaries += [[name, *sides[0], " → ", *sides[1]]] if pieces else []
    return joined(summaries + [["…"]] * bool(change.differences[_MOST_SUMMARIZED:]))


def make(theme: Theme, given: Listing) -> Made:
    files = listing.render(theme, given, "lists/corrections.html", corrections=given.data.items)
    return Made({**files, _FEED: _feed(theme, given.data)})


def _feed(theme: Theme, corrections: Items) -> bytes:
    from uuid import NAMESPACE_URL, uuid5

    feed = uuid5(NAMESPACE_URL, (theme.site.url or theme.site.title) + _FEED)
    items = [
        {
            "id": uuid5(feed, one.key).urn,
            "title": f"{plain(Composer(None).curated_inline(one.name))} ({one.label})",
            "updated": _moment(one.stamp.time),
            "href": one.href,
            "summary": f"{plain(one.opening_words())} Bears on {_titles(one.entries)}.",
        }
        for one in corrections.items[:_RECENT]
    ]
    updated = "" if corrections.updated is None else _moment(corrections.updated)
    return _NOT_IN_XML.sub(b"", theme.render(_FEED, id=feed.urn, updated=updated, items=items))


def _titles(entries: list[Link]) -> str:
    return listed([plain(title_nodes(entry.title)) for entry in entries])


def _moment(time: int) -> str:
    since = timedelta(seconds=min(max(time, 0), _LAST_SECOND))
    return (datetime(1970, 1, 1, tzinfo=UTC) + since).strftime("%Y-%m-%dT%H:%M:%SZ")
