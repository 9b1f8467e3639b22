"""The page of corrections, newest first, and its Atom feed."""

import re
from collections import Counter
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from encyclopedia.formats.markdown.math import title_nodes
from encyclopedia.kinds.ledger import claim_of
from encyclopedia.markup.blocks import paragraph
from encyclopedia.markup.composer import Composer
from encyclopedia.model import Link, Page, Record, RecordKind, Stamp
from encyclopedia.page.wording import record_anchor
from encyclopedia.paths import page_path
from encyclopedia.site.jobs import Made
from encyclopedia.site.lists import listing
from encyclopedia.site.lists.listing import Listing
from encyclopedia.site.theme import Theme
from encyclopedia.support.text import listed
from encyclopedia.tree import Node, Nodes
from encyclopedia.writers.plain import opening, plain

_FEED = "corrections.xml"
_RECENT = 100  # these are summarized, and are in the feed
_NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")
_LAST_SECOND = 253402300799  # of the year 9999, past which a date cannot be written


class Correction(Struct, array_like=True):
    kind: RecordKind
    name: str
    label: str
    opening: Record | None  # what to summarize
    stamp: Stamp
    entries: list[Link]

    @property
    def href(self) -> str:
        return f"{page_path(self.entries[0].id)}#{record_anchor(self.kind, self.name)}"

    @property
    def summary(self) -> str:
        from encyclopedia.writers.renderer import gloss_html

        return gloss_html(self.opening_words())

    def opening_words(self) -> Nodes:
        """Of a row's claim, or of what follows an erratum's heading."""
        if not (record := self.opening):
            return []
        if record.fields:
            return opening([paragraph(*Composer(None).cell(record, claim_of(record.fields)))])
        blocks = Composer(None).quoted(record)
        has_heading = blocks[1:] and isinstance(blocks[0], Node) and blocks[0].kind == "heading"
        return opening(blocks[1:] if has_heading else blocks)


def gather(pages: list[Page]) -> list[Correction]:
    found: dict[tuple[str, tuple[Stamp, ...]], Correction] = {}
    for page in pages:
        curated = page.content.curated
        for record in page.content.corrections:
            key = (record.name, record.stamps)
            if key not in found and record.stamps:
                found[key] = _correction(record)
            if key in found:
                found[key].entries.append(Link(curated.id, curated.title))
    ordered = sorted(found.values(), key=lambda one: _recency(one.stamp), reverse=True)
    for one in ordered[_RECENT:]:
        one.opening = None
    return ordered


def _recency(stamp: Stamp) -> tuple[bool, int]:
    return not stamp.commit, stamp.time


def _correction(record: Record) -> Correction:
    label, newest = ", ".join(record.classes) or "erratum", max(record.stamps, key=_recency)
    return Correction(record.kind, record.name, label, record, newest, [])


def make(theme: Theme, given: Listing) -> Made:
    files = listing.render(theme, given, "lists/corrections.html", corrections=given.data)
    return Made({**files, _FEED: _feed(theme, given.data)})


def _feed(theme: Theme, corrections: list[Correction]) -> bytes:
    from uuid import NAMESPACE_URL, uuid5

    feed = uuid5(NAMESPACE_URL, (theme.site.url or theme.site.title) + _FEED)
    seen: Counter[str] = Counter()
    identified = []
    # An id holds no commit, so a reworded erratum is an update to a reader, not a new item.
    for one in reversed(corrections):
        key = f"{one.kind}\n{one.stamp.repo}\n{one.name}"
        seen[key] += 1
        identified.append((f"{key}\n{seen[key]}", one))
    items = [
        {
            "id": uuid5(feed, key).urn,
            "title": f"{plain(Composer(None).curated_inline(one.name))} ({one.label})",
            "updated": _moment(one.stamp.time),
            "href": one.href,
            "summary": f"{plain(one.opening_words())} Bears on {_titles(one.entries)}.",
        }
        for key, one in reversed(identified[-_RECENT:])
    ]
    updated = _moment(max((one.stamp.time for one in corrections), default=0))
    return _NOT_IN_XML.sub(b"", theme.render(_FEED, id=feed.urn, updated=updated, items=items))


def _titles(entries: list[Link]) -> str:
    return listed([plain(title_nodes(entry.title)) for entry in entries])


def _moment(time: int) -> str:
    since = timedelta(seconds=min(max(time, 0), _LAST_SECOND))
    return (datetime(1970, 1, 1, tzinfo=UTC) + since).strftime("%Y-%m-%dT%H:%M:%SZ")
