"""An entry, sorted into the sections of its page. Every writer starts from it."""

from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from encyclopedia.book.chapter_names import chapters_phrase
from encyclopedia.catalog.headings import HEADINGS, page_headings
from encyclopedia.errors import Note, ReadError
from encyclopedia.kinds import BY_NAME, kind_of
from encyclopedia.kinds.kind import Kind
from encyclopedia.markup.composer import Composer
from encyclopedia.model import Chapter, Curated, FrozenPage, Page, Pairs, Record, Site
from encyclopedia.page import wording
from encyclopedia.page.history_blocks import is_corrected
from encyclopedia.paths import stem
from encyclopedia.support.strings import counted
from encyclopedia.support.svg import safe_svg
from encyclopedia.tree import Nodes

_MOST_BACKLINKS = 40
_NOT_FROZEN = ("used-in", "related", "see-also")
_ONLY_IF_ASKED_FOR = ("passages", "dependencies")
_KINDS_IN: dict[str, list[Kind]] = {
    section: sorted((k for k in BY_NAME.values() if k.section == section), key=lambda k: k.rank)
    for section in ("", *HEADINGS)
}


class Section(NamedTuple):
    id: str
    heading: str
    empty: str  # what it says if it has nothing to show, and else ""

    @property
    def template(self) -> str:
        return f"sections/{self.id}.html"


class Article:
    """docs/templates.md describes the attributes, which users' templates read."""

    def __init__(self, site: Site, shown: Page | FrozenPage, composer: Composer) -> None:
        self.site, self.composer = site, composer
        self.content, self.curated = shown.content, shown.content.curated
        self.frozen = shown if isinstance(shown, FrozenPage) else None
        self.page = shown if isinstance(shown, Page) else Page(shown.content)
        online = self.curated.online_page.strip()
        if online.lower() == "none":
            self.curated = replace(self.curated, online_page="")
        self.online_page = online if online.lower().startswith(("http://", "https://")) else ""
        self.corrections = sorted(self.content.corrections, key=_age)
        self.refuting = [record for record in self.corrections if record.roles]
        self.newest_stamp = self.content.newest_stamp
        self.backlinks = self.page.backlinks[:_MOST_BACKLINKS]
        self.more_backlinks = len(self.page.backlinks) - len(self.backlinks)
        self.chapters = _chapters(tuple([use.chapter for use in self.page.used_in]))
        self.open_corrections = (self.frozen or self.page.impact).open_corrections
        self.figure = self.diagram = ""
        self.placed: dict[str, list[Record]] = defaultdict(list)
        self.aside: list[Record] = []
        self.anchors: dict[int, str] = {}
        self.sections: tuple[Section, ...] = ()

    def anchor(self, record: Record) -> str:
        """The id of the block that shows a record, or "" if only Status names it."""
        return self.anchors.get(id(record), "")

    def heading(self, section: str) -> str:
        return page_headings(self.site.headings)[section]

    def records_in(self, section: str) -> Nodes:
        kinds = (kind for kind in _KINDS_IN[section] if self.placed[kind.name])
        return [one for k in kinds for one in k.show(getattr(self, k.variable), self.composer)]

    @property
    def standing(self) -> str:
        """Curated: that of the entry's volume, then its own."""
        volume = self.curated.volume.standing if self.curated.volume else ""
        return " ".join(dict.fromkeys([volume, self.curated.standing])).strip()

    @property
    def release_state(self) -> str:
        releases, revision = self.page.releases, self.content.revision
        if self.frozen:
            return f"released {self.frozen.date}".rstrip()
        if releases and releases[-1].revision == revision:
            return f"released {releases[-1].date}".rstrip()
        return "not yet released"

    @property
    def evidence(self) -> list[tuple[str, str]]:
        """How one knows, in a few words for each section that tells it: (its id, the words)."""
        found = []
        for kind in (kind for kinds in _KINDS_IN.values() for kind in kinds):
            number, what, remark = kind.evidence(self.placed)
            if number:
                words = counted(number, what).replace(" ", "\u00a0", 1)
                found.append((kind.section, f"{words} ({remark})" if remark else words))
        return found


def compose(site: Site, shown: Page | FrozenPage) -> Article:
    content, name = shown.content, stem(shown.content.curated.id)
    if isinstance(shown, FrozenPage):
        entry = Article(site, shown, Composer(content, "../", f"{name}.{content.revision}"))
    else:
        entry = Article(site, shown, Composer(content, "", name))
    entry.figure, taken = _figure(content.curated, entry.composer), wording.Anchors()
    for record in content.records:
        if (kind := kind_of(record)).is_shown(record, content):
            (entry.aside if record.aside else entry.placed[kind.name]).append(record)
            entry.anchors[id(record)] = taken.claim(wording.record_anchor(record.kind, record.name))
    for kind in BY_NAME.values():
        setattr(entry, kind.variable, kind.arrange(entry.placed[kind.name], entry.composer))
    entry.sections = _sections(
        _filled(entry), content.incomplete, bool(entry.frozen), site.headings
    )
    if entry.frozen and is_corrected(entry.frozen):
        later = "corrected after this revision: see the notice at the top"
        entry.sections = tuple(
            one._replace(empty=later) if one.empty and one.id == "failures-and-corrections" else one
            for one in entry.sections
        )
    if not site.empty_sections:
        kept = (one for one in entry.sections if not one.empty or one.id in content.incomplete)
        entry.sections = tuple(kept)
    return entry


@lru_cache(maxsize=1024)
def _chapters(chapters: tuple[Chapter, ...]) -> str:
    """Many titles are only counted, since the list below them gives each."""
    is_long = sum(not chapter.number for chapter in chapters) > 2
    return counted(len(chapters), "chapter") if is_long else chapters_phrase(chapters)


def _filled(entry: Article) -> frozenset[str]:
    own = {
        "conditions": entry.curated.conditions,
        "first-stated": entry.curated.first_stated,
        "failures-and-corrections": entry.corrections or entry.open_corrections,
        "dependencies": entry.page.impact.rests_on or entry.page.impact.supports,
        "used-in": entry.page.used_in or entry.curated.volume or entry.page.impact.watched_in,
        "related": entry.page.related,
        "see-also": entry.aside or entry.backlinks,
        "status": True,
    }
    with_records = [BY_NAME[name].section for name, records in entry.placed.items() if records]
    return frozenset([*with_records, *(section for section, holds in own.items() if holds)])


@cache
def _sections(
    filled: frozenset[str], incomplete: tuple[str, ...], frozen: bool, headings: Pairs
) -> tuple[Section, ...]:
    empty = {"invariance-envelope": "none declared"}
    empty |= dict.fromkeys(_NOT_FROZEN if frozen else (), "not kept with a revision")
    empty |= dict.fromkeys(incomplete, "not available in this build")
    return tuple(
        Section(name, heading, "" if name in filled else empty.get(name, "none"))
        for name, heading in page_headings(headings).items()
        if name not in _ONLY_IF_ASKED_FOR or name in (*filled, *incomplete)
    )


def _figure(curated: Curated, composer: Composer) -> str:
    """The path of the entry's figure, or "" if it has none that can be shown."""
    try:
        svg = curated.figure and safe_svg(curated.figure)
    except ReadError as error:
        cause = f"{error.cause}, so it is left out"
        composer.notes[Note(cause, error.fix, error.line, f"figures/{curated.id}.svg")] = None
        return ""
    return svg and composer.add_file(f"figures/{composer.stem}.svg", svg)


def _age(record: Record) -> int:
    return -max([stamp.time for stamp in record.stamps], default=0)
