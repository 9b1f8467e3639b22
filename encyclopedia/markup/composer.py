"""Reads each text of one page once, for all writers."""

import re
from functools import partial

from encyclopedia.errors import Note, ReadError
from encyclopedia.formats import format_named
from encyclopedia.formats.markdown import excerpts
from encyclopedia.formats.markdown.hidden import without_hidden
from encyclopedia.markup.formula_macros import macros_of, with_expanded_formulas
from encyclopedia.markup.links import Resolver
from encyclopedia.model import Content, Curated, Link, Record
from encyclopedia.support.strings import tidy
from encyclopedia.tree import Node, Nodes, level_headings, paragraphs, run_in

_ONE_PARAGRAPH = re.compile(r"[^\W\d_].*")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\u2028\u2029]")


class Composer:
    """Gives trees with their links resolved, and collects the page's warnings and further files.

    `root` leads from the page back to the top of the site: "" or "../". `stem` sets the page's
    files apart from those of other entries and revisions.
    """

    def __init__(self, content: Content | None, root: str = "", stem: str = "") -> None:
        self.root, self.stem = root, stem
        self.notes: dict[Note, None] = {}
        self.files: dict[str, bytes] = {}  # by path in the site
        self._content, self._links = content, Resolver(content, root)
        # Each record is held with its tree, so that its id cannot pass to another.
        self._trees: dict[tuple[int, str, bool], tuple[Nodes, Record | None]] = {}

    def curated(self, text: str) -> Nodes:
        if _ONE_PARAGRAPH.fullmatch(text):
            return paragraphs(self.curated_inline(text))
        return self._tree(None, text, inline=False) if text else []

    def curated_inline(self, text: str) -> Nodes:
        return self._tree(None, text, inline=True)

    def quoted(self, record: Record) -> Nodes:
        return self._tree(record, record.text, inline=False)

    def cell(self, record: Record, text: str) -> Nodes:
        return self._tree(record, text, inline=True)

    def add_file(self, path: str, text: str) -> str:
        self.files[path] = text.encode()
        return path

    def warn(self, record: Record | None, words: str, cause: str, fix: str) -> None:
        """The warning points to the line of the record that holds `words`, as it is stamped."""
        note = Note(cause, fix)
        if record and record.stamps:
            stamp = record.stamps[0]
            spans = [run.lines for run in record.stamps if run.lines]
            lines = [line for first, last in spans for line in range(first, last + 1)]
            index = record.text.count("\n", 0, max(record.text.find(words), 0))
            line = lines[min(index, len(lines) - 1)] if lines else None
            note = Note(cause, fix, line, f"{stamp.repo}/{stamp.path}", record.digest)
        self.notes[note] = None

    def _tree(self, record: Record | None, text: str, *, inline: bool) -> Nodes:
        if known := self._trees.get(key := (id(record), text, inline)):
            return known[0]
        text = tidy(text) if text.isprintable() else _cleaned(text, record)
        try:
            tree = self._parse(record, text, inline=inline)
            if (owner := record or self._content) and not (record and record.syntax == "latex"):
                tree = with_expanded_formulas(tree, owner.macros)
        except ReadError as error:
            self.warn(record, "", f"a text is shown as its source: {error.cause}", error.fix)
            text = without_hidden(text) if not record or record.syntax == "markdown" else text
            tree = [text if inline else Node("listing", text=text)]
        if (record and (record.syntax != "markdown" or record.notes)) or self._links.may_change(
            text
        ):
            links = Resolver(self._content, self.root, record) if record else self._links
            tree = links.resolve(tree)
        self._trees[key] = tree, record
        return tree

    def _parse(self, record: Record | None, text: str, *, inline: bool) -> Nodes:
        if inline and record and record.syntax not in ("markdown", "lean", "toml"):
            return self._cell(record, text)
        notes = _cleaned(record.notes, record) if record and record.notes else ""
        if inline:
            return excerpts.parse_inline(text, curated=not record, notes=notes)
        if not record:
            blocks = excerpts.parse_blocks(text, curated=True)
        elif record.syntax == "markdown" and record.kind == "definition" and record.fields:
            term, meaning = (_cleaned(part, record) for part in record.fields[0])
            blocks = excerpts.parse_term(text, term, meaning, notes)
        elif record.syntax == "markdown":
            blocks = excerpts.parse_excerpt(text, notes)
        elif parse := format_named(record.syntax).parse:
            blocks = parse(text, macros_of(record), partial(self._unknown_command, record))
        else:
            return [Node("listing", text=text, title=record.syntax)]
        level_headings(blocks, [])
        return blocks

    def _cell(self, record: Record, text: str) -> Nodes:
        """Of a row in a format other than Markdown. Its paragraphs stand one below another."""
        if not format_named(record.syntax).parse:
            return [text]
        lines = (run_in(block) for block in self._parse(record, text, inline=False))
        return [piece for line in lines for piece in (Node("break"), *line)][1:]

    def _unknown_command(self, record: Record, command: str) -> None:
        cause = f"the LaTeX command {command} is not known, so it is shown as written"
        self.warn(record, command, cause, "define it with \\newcommand or \\providecommand")


def _cleaned(text: str, record: Record | None) -> str:
    tidied = tidy(text) if record and record.syntax != "markdown" else excerpts.tidy_markdown(text)
    return _CONTROL.sub(" ", tidied).strip("\n")


def site_composer(links: dict[str, Link]) -> Composer:
    """For curated text that belongs to no entry."""
    return Composer(Content(Curated("", "reference", ""), "", links=links))
