"""The texts of one entry, as HTML and as Markdown. Each is read once for both."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from markupsafe import Markup

from encyclopedia.errors import Note, ReadError
from encyclopedia.formats.markdown import quick
from encyclopedia.formats.markdown.math import title_nodes
from encyclopedia.model import Content, Record
from encyclopedia.page.links import Resolver
from encyclopedia.support.text import tidy
from encyclopedia.tree import Node, Nodes, paragraphs
from encyclopedia.writers.html import HtmlWriter
from encyclopedia.writers.markdown import MarkdownWriter

_CURATED_HEADING = 3  # curated text stands in a section of the page
_ONE_PARAGRAPH = re.compile(r"[^\W\d_].*")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\u2028\u2029]")
_LIST_ITEM = re.compile(r" +(?:[-+*]|\d+[.)]) ")

# Markup() would first ask each string whether it has an __html__ method.
as_markup: Callable[[str], Markup] = partial(str.__new__, Markup)


class Renderer:
    """`root` leads from the page back to the top of the site: "" or "../"."""

    def __init__(self, content: Content | None, root: str = "") -> None:
        self.notes: list[Note] = []
        self._content, self._root = content, root
        self._links = Resolver(content, root)
        # Each record is held with its tree, so that its id cannot pass to another.
        self._trees: dict[tuple[int, str, bool], tuple[Nodes, Record | None]] = {}

    def curated(self, text: str) -> Markup:
        return self._html(self._tree(None, text), None)

    def curated_inline(self, text: str) -> Markup:
        return self._html(self._tree(None, text, inline=True), None)

    def quoted(self, record: Record, heading_level: int = 3) -> Markup:
        return self._html(self._tree(record, record.text), record, heading_level)

    def cell(self, record: Record, text: str) -> Markup:
        return self._html(self._tree(record, text, inline=True), record)

    def curated_md(self, text: str) -> str:
        return MarkdownWriter(self._root, _CURATED_HEADING).blocks(self._tree(None, text))

    def quoted_md(self, record: Record, heading_level: int = 3) -> str:
        return MarkdownWriter(self._root, heading_level).blocks(self._tree(record, record.text))

    def cell_md(self, record: Record, text: str) -> str:
        """One line, which may stand in a table."""
        return MarkdownWriter(self._root).cell(self._tree(record, text, inline=True))

    def _html(self, tree: Nodes, record: Record | None, level: int = _CURATED_HEADING) -> Markup:
        writer = HtmlWriter(self._root, level, partial(self._refused_formula, record))
        return as_markup(writer.write(tree).rstrip("\n"))

    def _tree(self, record: Record | None, text: str, *, inline: bool = False) -> Nodes:
        key = (id(record), text, inline)
        if known := self._trees.get(key):
            return known[0]
        if not inline and record is None and _ONE_PARAGRAPH.fullmatch(text):
            tree = paragraphs(self._tree(None, text, inline=True))
        else:
            tree = self._resolved(record, text, inline=inline)
        self._trees[key] = tree, record
        return tree

    def _resolved(self, record: Record | None, text: str, *, inline: bool) -> Nodes:
        text = tidy(text) if text.isprintable() else _CONTROL.sub(" ", tidy(text)).strip("\n")
        tree = _read_quickly(record, text, inline=inline)
        if tree is not None and not self._links.may_change_plain(text):
            return tree
        try:
            tree = self._read(record, text, inline=inline) if tree is None else tree
        except ReadError as error:
            self._note(record, "", f"a text is shown as its source: {error.cause}", error.fix)
            tree = [text if inline else Node("listing", text=text)]
        links = Resolver(self._content, self._root, record) if record else self._links
        return links.resolve(tree)

    def _read(self, record: Record | None, text: str, *, inline: bool) -> Nodes:
        if record and not inline and record.syntax == "latex":
            from encyclopedia.formats.latex import parser as latex

            return latex.blocks(record, text, partial(self._unknown_command, record))
        if record and not inline and record.syntax != "markdown":
            return [Node("listing", text=text, title=record.syntax)]
        from encyclopedia.formats.markdown import parser as commonmark

        if inline:
            return commonmark.inline(text.strip(), curated=not record, cell=bool(record))
        return commonmark.blocks(_out_of_its_list(text, record), curated=not record)

    def _refused_formula(self, record: Record | None, tex: str, error: ReadError) -> None:
        short = " ".join(tex.split())
        short = short if len(short) <= 60 else short[:57] + "..."
        cause = f"the formula ${short}$ cannot be typeset: {error.cause}"
        fix = error.fix or "its source is shown; mend it, or write \\$ for a dollar sign"
        self._note(record, tex.strip().partition("\n")[0], cause, fix)

    def _unknown_command(self, record: Record, command: str) -> None:
        cause = f"the LaTeX command {command} is not known, so it is shown as written"
        self._note(record, command, cause, "define it with \\newcommand or \\providecommand")

    def _note(self, record: Record | None, words: str, cause: str, fix: str) -> None:
        note = Note(cause, fix)
        if record and record.stamps:
            stamp = record.stamps[0]
            spans = [run.lines for run in record.stamps if run.lines]
            lines = [line for first, last in spans for line in range(first, last + 1)]
            index = record.text.count("\n", 0, max(record.text.find(words), 0))
            line = lines[min(index, len(lines) - 1)] if lines else None
            note = Note(cause, fix, line, f"{stamp.repo}/{stamp.path}")
        if note not in self.notes:
            self.notes.append(note)


def _read_quickly(record: Record | None, text: str, *, inline: bool) -> Nodes | None:
    if inline:
        return None if "\\|" in text else quick.inline(text.strip())
    return None if record and record.syntax != "markdown" else quick.blocks(text)


def _out_of_its_list(text: str, record: Record | None) -> str:
    """An excerpt from within a list is indented, and would otherwise be read as code."""
    indent = len(text) - len(text.lstrip(" "))
    if not indent or not (_LIST_ITEM.match(text) or record is None or record.kind == "equation"):
        return text
    return re.sub(rf"(?m)^ {{1,{indent}}}", "", text)


def title_html(title: str) -> Markup:
    """Plain text, but for its formulas. One that cannot be typeset shows its source."""
    writer = HtmlWriter("", _CURATED_HEADING, lambda _tex, _error: None)
    return Markup(writer.write(title_nodes(title)))
