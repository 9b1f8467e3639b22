"""An entry as Markdown: ID.md, which the PDF is also made from."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import quote

from encyclopedia import markup
from encyclopedia.formats.markdown.math import title_nodes
from encyclopedia.model import Link, Pairs, Record, Site, Stamp
from encyclopedia.page import wording
from encyclopedia.paths import frozen_path, markdown_path
from encyclopedia.tree import Node
from encyclopedia.writers.markdown import MarkdownWriter, escape_md

if TYPE_CHECKING:
    from encyclopedia.page.article import Article
    from encyclopedia.page.composer import Exhibit

Blocks = Iterator[str]


def entry_markdown(site: Site, entry: Article, render: markup.Renderer) -> str:
    writer = _Writer(site, entry, render)
    blocks = list(writer.opening())
    for section in entry.sections:
        blocks.append(f"## {section.heading}")
        blocks += [section.empty] if section.empty else writer.section(section.id)
    return "\n\n".join([block.strip("\n") for block in blocks if block]) + "\n"


class _Writer:
    """A method for each section, named after its id."""

    def __init__(self, site: Site, entry: Article, render: markup.Renderer) -> None:
        self.site, self.entry, self.curated, self.render = site, entry, entry.curated, render

    def section(self, section_id: str) -> Blocks:
        blocks: Blocks = getattr(self, section_id.replace("-", "_"))()
        return blocks

    def opening(self) -> Blocks:
        entry, curated, curated_md = self.entry, self.curated, self.render.curated_md
        yield f"# {_title(curated.title)}"
        volume = f" · {_title(wording.volume_name(curated.volume))}" if curated.volume else ""
        yield f"*{curated.kind.capitalize()}*{volume}"
        if entry.definition:
            yield from self._quotation(entry.definition)
        yield curated_md(curated.definition)
        if curated.known_as:
            yield f"Also known as {curated_md(curated.known_as)}"
        if entry.corrections:
            names = "; ".join(_named(record) for record in entry.corrections)
            yield f"> **Corrected.** See Failures and corrections: {names}."
        if entry.standing:
            yield f"**Standing.** {curated_md(entry.standing)}"
        yield from (f"> **Missing from this page.** {escape_md(gap)}" for gap in entry.content.gaps)
        if entry.figure:
            yield f"![{escape_md(curated.title)}]({entry.figure})"
        yield curated_md(curated.caption)
        if curated.example:
            yield from ("**Worked example.**", curated_md(curated.example))

    def equation(self) -> Blocks:
        for record in self.entry.equations:
            yield from self._quotation(record)

    def conditions(self) -> Blocks:
        yield _list(map(self.render.curated_md, self.curated.conditions))
        yield "*Curated in the catalogue.*"

    def ledger(self) -> Blocks:
        for group in self.entry.ledger:
            yield f"### {group.heading}"
            for row in group.records:
                yield from self._row(row)

    def first_stated(self) -> Blocks:
        yield self.render.curated_md(self.curated.first_stated)
        yield _list(_stamps(record.stamps) for record in self.entry.references if record.stamps)

    def measurements(self) -> Blocks:
        entry, cell_md = self.entry, self.render.cell_md
        for record, exhibits in entry.measurements:
            yield self.render.curated_md(record.note)
            for exhibit in exhibits:
                yield from _exhibit(exhibit)
            whole = record.download and f" [The whole file]({quote(record.download)})."
            yield _source(record) + whole
        for header, rows in entry.cells:
            body = [[cell_md(row, cell) for _, cell in row.fields] for row in rows]
            titles = [cell_md(rows[0], title) for title in header]
            yield _table(titles, ["---"] * len(header), body)
            yield f"*Quoted from* {_stamps(stamp for row in rows for stamp in row.stamps)}."
        if entry.values:
            yield "Numbers in the text that are bound to data:"
        for values in entry.values:
            yield _list(
                f"{escape_md(one.note)} is {_code(one.name)}, recorded as {_code(one.text)}."
                for one in values
            )
            yield _source(values[0])

    def failures_and_corrections(self) -> Blocks:
        for record in self.entry.errata:
            yield from self._quotation(record)
        yield _list(f"{_named(record)} is shown in full above." for record in self.entry.refuting)

    def invariance_envelope(self) -> Blocks:
        for group in self.entry.envelope:
            yield f"### {escape_md(group.heading)}"
            for test in group.records:
                yield f"#### {escape_md(test.name)}"
                yield from self._labelled(test, wording.fields_of_test(test))

    def machine_checked(self) -> Blocks:
        for record, verdict in self.entry.proofs:
            yield f"### {escape_md(record.name)}"
            yield escape_md(verdict.summary)
            yield _list(f"{_code(flag.word)} on line {flag.line}" for flag in verdict.flags)
            for one in verdict.theorems:
                yield self.render.cell_md(record, one.theorem.doc)
                yield _lean(one.theorem.statement)
                yield f"{_code(one.theorem.name)}: {escape_md(one.summary)}"
            yield _source(record)

    def used_in(self) -> Blocks:
        book = f"*{_title(self.site.book_title)}*" if self.site.book_title else "The book"
        yield f"{book}, {_title(self.entry.chapters)}."
        yield _list(
            _title(wording.chapter_name(use.chapter))
            + " (cites this entry)" * use.cites
            + "".join(f"\n- {_title(section)}" for section in use.sections)
            for use in self.entry.page.used_in
        )

    def related(self) -> Blocks:
        yield _links(self.entry.page.related) + "."

    def see_also(self) -> Blocks:
        entry = self.entry
        if entry.backlinks:
            more = f", and {entry.more_backlinks:,} more" if entry.more_backlinks else ""
            yield f"Entries that link here: {_links(entry.backlinks)}{more}."
        if entry.aside:
            yield "### Records that do not name this entry"
        for record in entry.aside:
            yield from self._row(record) if record.kind == "ledger" else self._quotation(record)

    def status(self) -> Blocks:
        entry, curated, page = self.entry, self.curated, self.entry.page
        facts = [f"Revision `{entry.content.revision}`, {entry.release_state}."]
        if entry.newest_stamp and entry.newest_stamp.date:
            facts.append(f"Newest stamp: {entry.newest_stamp.date}.")
        if curated.reviewed:
            facts.append(f"Reviewed: {escape_md(curated.reviewed)}.")
        if entry.online_page:
            facts.append(f"[Online page]({quote(entry.online_page, safe=':/?#&=%@+,;~')}).")
        yield " ".join(facts)
        yield _list(f"{_named(one)}: {_stamps(one.stamps)}" for one in entry.content.records)
        if page.releases:
            yield "### History"
            history = [("Not yet released", page.unreleased)] if page.unreleased else []
            for one in reversed(page.releases):
                link = f"[Revision {one.revision}]({frozen_path(one.entry.id, one.revision)})"
                history.append((f"{link} {escape_md(one.date)}".rstrip(), one.changes))
            yield _list(
                when + "".join(f"\n- {escape_md(wording.change_heading(one))}" for one in changes)
                for when, changes in history
            )

    def _quotation(self, record: Record) -> Blocks:
        yield self.render.quoted_md(record)
        yield _source(record)

    def _row(self, row: Record) -> Blocks:
        classes = f" ({escape_md(', '.join(row.classes))})" if row.classes else ""
        yield f"#### {_title(row.name)}{classes}"
        yield from self._labelled(row, wording.further_cells(row))

    def _labelled(self, record: Record, cells: Pairs) -> Blocks:
        for header, cell in cells:
            label = f"**{_title(header)}:** " if header.strip() else ""
            yield label + (self.render.cell_md(record, cell) or "—")
        yield _source(record)


@lru_cache(maxsize=4096)  # headers, chapters and linked titles recur
def _title(text: str) -> str:
    if "$" not in text and "\\" not in text:
        return escape_md(text)
    return MarkdownWriter("").cell(title_nodes(" ".join(text.split())))


def _named(record: Record) -> str:
    classes = f" ({escape_md(', '.join(record.classes))})" if record.classes else ""
    return f"{wording.kind_of(record)} {_title(record.name)}{classes}"


def _code(text: str) -> str:
    text = " ".join(text.split())
    if "`" not in text:
        return f"`{text}`"
    return MarkdownWriter("").blocks([Node("line", [Node("code", text=text)])])


def _lean(text: str) -> str:
    return MarkdownWriter("").blocks([Node("listing", text=text, title="lean")])


def _stamps(stamps: Iterable[Stamp]) -> str:
    return "; ".join(map(_stamp, stamps))


@lru_cache(maxsize=256)  # a page shows each stamp twice
def _stamp(stamp: Stamp) -> str:
    if not stamp.commit:
        return f"{_code(stamp.place)}, uncommitted"
    place, url, commit = _code(stamp.place), stamp.url, wording.short_commit(stamp.commit)
    return f"{f'[{place}]({url})' if url else place} at `{commit}`, {stamp.date}"


def _source(record: Record) -> str:
    run = record.run_commit and f"; run at {_code(wording.short_commit(record.run_commit))}"
    return f"*{wording.origin_of(record)} from* {_stamps(record.stamps)}{run}."


def _links(entries: Iterable[Link]) -> str:
    return "; ".join([f"[{_title(entry.title)}]({markdown_path(entry.id)})" for entry in entries])


def _list(items: Iterable[str]) -> str:
    return "\n".join(["- " + item.strip("\n").replace("\n", "\n  ") for item in items])


def _exhibit(exhibit: Exhibit) -> Blocks:
    table = exhibit.table
    if table.title:
        yield f"**{_title(table.title)}**"
    if exhibit.chart_file:
        yield f"![{escape_md(table.title or 'Chart')}]({exhibit.chart_file})"
    body = [
        ["*missing*" if cell is None else escape_md(cell) for cell in row] for row in table.rows
    ]
    rules = ["--:" if numeric else "---" for numeric in table.numeric]
    yield _table([_title(column) for column in table.columns], rules, body) if rules else "No rows."
    yield f"{escape_md(table.note)} [CSV]({exhibit.csv})".lstrip()


def _table(header: list[str], rules: list[str], body: list[list[str]]) -> str:
    return "\n".join([f"| {' | '.join(cells)} |" for cells in (header, rules, *body)])
