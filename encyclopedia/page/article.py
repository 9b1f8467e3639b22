"""An entry's records, sorted into the sections of its page. HTML and Markdown both follow it."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from encyclopedia.book.wording import chapters_phrase
from encyclopedia.formats.markdown.curated import CODE_SPAN
from encyclopedia.model import Content, FrozenPage, Page, Record
from encyclopedia.page import wording
from encyclopedia.page.composer import Exhibits
from encyclopedia.support.text import counted

if TYPE_CHECKING:
    from encyclopedia.proofs.theorems import Verdict

_OUTCOMES = ("proved", "survived", "boundary", "failed", "predicted")
_OUTCOME_ROLES = {"proved": "proves", "survived": "measures", "failed": "corrects"}
_MOST_BACKLINKS = 40
_chapters = lru_cache(maxsize=1024)(chapters_phrase)


class Section(NamedTuple):
    id: str
    heading: str
    empty: str  # what it says if it has nothing to show, and else ""

    @property
    def template(self) -> str:
        return f"sections/{self.id}.html"


_HEADINGS = (
    "Equation",
    "Conditions",
    "Ledger",
    "First stated",
    "Measurements",
    "Failures and corrections",
    "Invariance envelope",
    "Machine checked",
    "Used in",
    "Related",
    "See also",
    "Status",
)
_FILLED = tuple(Section(wording.slug(heading), heading, "") for heading in _HEADINGS)
_EMPTY = tuple(
    one._replace(empty="none declared" if one.id == "invariance-envelope" else "none")
    for one in _FILLED
)
_EMPTY_WHEN_FROZEN = tuple(
    one._replace(empty="not kept with a revision")
    if one.id in ("used-in", "related", "see-also")
    else one
    for one in _EMPTY
)


class Group(NamedTuple):
    heading: str
    role: str
    records: list[Record]


class Article:
    """docs/templates.md describes the attributes, which users' templates read."""

    def __init__(self, shown: Page | FrozenPage, exhibits: Exhibits) -> None:
        self.content = content = shown.content
        self.curated = content.curated
        self.frozen = shown if isinstance(shown, FrozenPage) else None
        self.page = shown if isinstance(shown, Page) else Page(content)
        self.figure = exhibits.figure(self.curated)
        self.online_page = _web_address(self.curated.online_page)
        self.corrections = sorted(content.corrections, key=_age)
        self.newest_stamp = content.newest_stamp

        by_kind, self._anchors = _place(content)
        self.definition = next(iter(by_kind["definition"]), None)
        self.equations = by_kind["equation"]
        self.ledger = _by_role(by_kind["ledger"])
        self.references = by_kind["reference"]
        self.measurements = [(record, exhibits.of(record)) for record in by_kind["measurement"]]
        self.values = _by_file(by_kind["value"])
        self.cells = [(list(head), list(rows)) for head, rows in groupby(by_kind["cell"], _header)]
        self.errata = by_kind["erratum"]
        self.refuting = [record for record in self.corrections if record.kind != "erratum"]
        self.envelope = _by_outcome(by_kind["test"])
        self.proofs = [(record, _verdict(record)) for record in by_kind["lean"]]
        self.aside = by_kind["aside"]
        self.backlinks = self.page.backlinks[:_MOST_BACKLINKS]
        self.more_backlinks = len(self.page.backlinks) - len(self.backlinks)
        self.chapters = _chapters(tuple([use.chapter for use in self.page.used_in]))
        self.sections = self._sections()

    def anchor(self, record: Record) -> str:
        """The id of the block that shows a record, or "" if only Status names it."""
        return self._anchors.get(id(record), "")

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
        rows = [row for group in self.ledger for row in group.records]
        classes = ", ".join(dict.fromkeys(name for row in rows for name in row.classes))
        data = [record for record, _ in self.measurements] + [values[0] for values in self.values]
        files = {(stamp.repo, stamp.path) for record in data for stamp in record.stamps}
        quoted_rows = sum(len(rows) for _, rows in self.cells)
        tests = sum(len(group.records) for group in self.envelope)
        failed = sum(len(group.records) for group in self.envelope if group.role == "corrects")
        statuses = {verdict.status for _, verdict in self.proofs}
        worst = next((one for one in ("sorry", "unchecked", "checked") if one in statuses), "")
        found = (
            ("ledger", len(rows), "ledger row", classes),
            ("measurements", len(files), "data file", ""),
            ("measurements", quoted_rows, "table row", ""),
            ("invariance-envelope", tests, "invariance test", f"{failed} failed" if failed else ""),
            ("machine-checked", len(self.proofs), "Lean file", wording.PROOF_STATUSES.get(worst)),
        )
        return [
            (
                section,
                counted(number, what).replace(" ", "\u00a0", 1)
                + (f" ({remark})" if remark else ""),
            )
            for section, number, what, remark in found
            if number
        ]

    def _sections(self) -> tuple[Section, ...]:
        holdings = (
            self.equations,
            self.curated.conditions,
            self.ledger,
            self.curated.first_stated,
            self.measurements or self.values or self.cells,
            self.corrections,
            self.envelope,
            self.proofs,
            self.page.used_in,
            self.page.related,
            self.aside or self.backlinks,
            True,
        )
        forms = zip(holdings, _FILLED, _EMPTY_WHEN_FROZEN if self.frozen else _EMPTY, strict=True)
        return tuple([filled if holds else empty for holds, filled, empty in forms])


def _place(content: Content) -> tuple[dict[str, list[Record]], dict[int, str]]:
    by_kind: dict[str, list[Record]] = defaultdict(list)
    anchors, taken = {}, wording.Anchors()
    stated = [span.strip() for span in CODE_SPAN.findall(content.curated.first_stated)]
    for record in content.records:
        if record.kind == "definition" and (content.curated.definition or by_kind["definition"]):
            continue
        if record.kind == "reference" and record.name not in stated:
            continue
        place = "aside" if record.aside else "value" if record.syntax == "value" else record.kind
        by_kind[place].append(record)
        anchors[id(record)] = taken.claim(wording.record_anchor(record.kind, record.name))
    return by_kind, anchors


def _by_role(rows: list[Record]) -> list[Group]:
    by_role: dict[str, list[Record]] = {}
    for row in rows:
        by_role.setdefault(row.role, []).append(row)
    headings = wording.ROLES.items()
    return [Group(heading, role, by_role[role]) for role, heading in headings if role in by_role]


def _by_outcome(tests: list[Record]) -> list[Group]:
    if not tests:
        return []
    by_outcome: dict[str, list[Record]] = {outcome: [] for outcome in _OUTCOMES}
    for test in tests:
        by_outcome.setdefault(next(iter(test.classes), "") or "no outcome", []).append(test)
    return [
        Group(outcome.capitalize(), _OUTCOME_ROLES.get(outcome, "other"), own)
        for outcome, own in by_outcome.items()
        if own
    ]


def _by_file(values: list[Record]) -> list[list[Record]]:
    by_stamps: dict[object, list[Record]] = defaultdict(list)
    for value in values:
        by_stamps[value.stamps].append(value)
    return list(by_stamps.values())


def _age(record: Record) -> int:
    return -max([stamp.time for stamp in record.stamps], default=0)


def _header(row: Record) -> tuple[str, ...]:
    return tuple(header for header, _ in row.fields)


def _verdict(record: Record) -> Verdict:
    from encyclopedia.proofs.theorems import verdict

    return verdict(record)


def _web_address(text: str) -> str:
    return text if text.lower().startswith(("http://", "https://")) else ""
