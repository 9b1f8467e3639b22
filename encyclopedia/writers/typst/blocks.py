"""An entry's Markdown page as calls of the functions in templates/pdf/."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import PurePosixPath
from urllib.parse import unquote

from encyclopedia.errors import ReadError
from encyclopedia.support.text import digest
from encyclopedia.tree import Node, Nodes, words
from encyclopedia.writers.typst.breaks import breakable, word_parts
from encyclopedia.writers.typst.code import array, boolean, call, content, string
from encyclopedia.writers.typst.equations import formula

_WEB = re.compile(r"(?:https?|ftp)://|mailto:", re.IGNORECASE)
_LONGEST_ADDRESS = 8000  # Typst refuses a longer one
_EMPTY_SECTION = re.compile(r"none(?: declared)?\.?", re.IGNORECASE)
_MARKS = {"strong": "strong", "em": "emph", "s": "strike"}
_SOURCES = ("Quoted from", "Computed from", "Curated in the catalogue.")
_FINE_PRINT = ("Used in", "Status")
_SHORT_BLOCK = 400  # characters
_ALERTS = ("Corrected.", "Missing from this page.")


@dataclass
class Setting:
    """What the pages of one book share."""

    files: Mapping[str, bytes]
    site_url: str
    entries: dict[str, str]  # the ids in the book, by the path of their Markdown page
    refused: dict[str, str] = field(default_factory=dict)  # why Typst refuses a piece of code
    risky: dict[str, None] = field(default_factory=dict)  # the pieces that it might refuse
    images: dict[str, bytes] = field(default_factory=dict)  # by their name in the code


class PageWriter:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self.warnings: list[tuple[str, str]] = []  # cause and fix

    def body(self, nodes: Nodes) -> str:
        """All that stands below an entry's title and kind."""
        sections: list[list[Node]] = [[]]
        for node in _only_nodes(nodes):
            if node.kind == "heading" and node.number == 2:
                sections.append([])
            sections[-1].append(node)
        opening, *rest = sections
        return content([self._blocks(list(opening)), *map(self._section, rest)])

    def inline(self, nodes: Nodes) -> str:
        return content(map(self._span, nodes))

    def _section(self, nodes: list[Node]) -> str:
        heading, body = self.inline(nodes[0].children), nodes[1:]
        if len(body) == 1 and _EMPTY_SECTION.fullmatch(said := words(body[0].children)):
            return call("empty-section", heading, string(said))
        if words(nodes[0].children) not in _FINE_PRINT:
            return call("section", heading, self._blocks(list(body)))
        return call("fine-section", heading, content(map(self._fine_print, body)))

    def _fine_print(self, block: Node) -> str:
        """In a list, the items of an inner list run on."""
        if block.kind != "bullets":
            return self._block(block)
        items = []
        for item in _only_nodes(block.children):
            match item.children:
                case [Node("line", lead), Node("bullets", inner)]:
                    details = (self._blocks(each.children) for each in _only_nodes(inner))
                    items.append(call("run-on", self.inline(lead), array(details)))
                case blocks:
                    items.append(self._blocks(blocks))
        return call("list", *items)

    def _blocks(self, nodes: Nodes) -> str:
        blocks = list(_only_nodes(nodes))
        written = [self._block(block) for block in blocks]
        # A stamp stays on the page of what it stamps, and a notice on that of the definition.
        for at, (block, following) in enumerate(pairwise(blocks)):
            clings = _is_source(following) or _is_alert(following)
            short = block.kind in ("paragraph", "formula") and len(words([block])) < _SHORT_BLOCK
            if clings and short:
                written[at] = call("with-next", written[at])
        return content(written)

    def _block(self, node: Node) -> str:
        match node.kind:
            case "heading":
                level = str(max(node.number, 3))
                return call("heading", self.inline(node.children), level=level)
            case "quote":
                style = "notice" if _is_alert(node) else "quotation"
                return call(style, self._blocks(node.children))
            case "bullets" | "numbers":
                items = [self._blocks(item.children) for item in _only_nodes(node.children)]
                if node.kind == "bullets":
                    return call("list", *items)
                return call("enum", *items, start=str(node.number))
            case "listing":
                return call("listing", array(map(breakable, node.text.split("\n"))))
            case "table":
                return self._table(node)
            case "formula":
                return self._formula(node.text, display=True)
            case "rule":
                return "divider-line()"
            case "line":
                return self.inline(node.children)
        return self._paragraph(node)

    def _paragraph(self, node: Node) -> str:
        style = "source" if _is_source(node) else "paragraph"
        match node.children:
            case [Node("link", ["CSV"], target)] if target in self._setting.files:
                return "[]"  # a download button, of no use on paper
            case [Node("image")]:
                style = "illustration"
            case [Node("strong")]:
                style = "lead-in"
            case [Node("strong", label), *rest] if words(label).endswith(":"):
                return call("field", self.inline(label), self.inline(rest))
        return call(style, self.inline(node.children))

    def _table(self, node: Node) -> str:
        rows = [list(_only_nodes(row.children)) for row in _only_nodes(node.children)]
        width = max(map(len, rows))
        rows = [row + [Node("cell")] * (width - len(row)) for row in rows]
        columns = (
            array(
                [
                    column[0].text or "left",
                    array(self.inline(cell.children) for cell in column),
                    array(dict.fromkeys(self._widest([c.children for c in column]))),
                ]
            )
            for column in zip(*rows, strict=True)
        )
        return call("fitted-table", *columns)

    def _widest(self, cells: list[Nodes]) -> Iterator[str]:
        """The pieces of a column that no line can break: it must be as wide as any of them."""
        leaves = [leaf for cell in cells for leaf in _leaves(cell)]
        for kind in ("", "code"):
            parts = (
                part
                for leaf in leaves
                if (leaf.kind if isinstance(leaf, Node) else "") == kind
                for word in words([leaf]).split()
                for part in word_parts(word)
            )
            for part in sorted(dict.fromkeys(parts), key=len)[-4:]:
                yield call("code" if kind else "strong", string(part))
        for leaf in _only_nodes(leaves):
            if leaf.kind in ("math", "display"):
                yield self._span(leaf)

    def _span(self, node: Node | str) -> str:
        if isinstance(node, str):
            return breakable(node.replace("\n", " "))
        match node.kind:
            case "strong" | "em" | "s":
                return call(_MARKS[node.kind], self.inline(node.children))
            case "code":
                return call("code", breakable(node.text))
            case "math" | "display":
                return self._formula(node.text, display=node.kind == "display")
            case "break":
                return "linebreak()"
            case "link":
                return self._link(node)
            case "image":
                return self._image(node)
        return self.inline(node.children or [node.text])

    def _link(self, node: Node) -> str:
        setting, label, target = self._setting, self.inline(node.children), node.text
        if target in setting.entries:
            return call("entry-link", string(setting.entries[target]), label)
        if target in setting.files and target.endswith(".md"):
            return label  # an entry that was not picked
        if not _WEB.match(target) and target[:1] not in "#/":
            target = setting.site_url + target
        if _WEB.match(target) and len(target.encode()) < _LONGEST_ADDRESS:
            return call("link", string(target), label)
        return label

    def _formula(self, tex: str, *, display: bool) -> str:
        try:
            return self._accepted(formula(tex, display=display))
        except ReadError as error:
            cause = f"the PDF shows the formula ${' '.join(tex.split())[:60]}$ as its source"
            self.warnings.append((f"{cause}: {error.cause}", "write it with other commands"))
            return call("unset-formula", breakable(tex), block=boolean(display))

    def _image(self, node: Node) -> str:
        path, described = unquote(node.text), words(node.children)
        try:
            if path not in self._setting.files:
                raise ReadError("it is no file of the site")
            data = self._setting.files[path]
            name = digest(data) + (".svg" if PurePosixPath(path.lower()).suffix == ".svg" else "")
            self._setting.images[name] = data
            return self._accepted(call("picture", string(name), string(described)))
        except ReadError as error:
            cause = f"the PDF leaves out the image {path}: {error.cause}"
            self.warnings.append((cause, "save it as SVG, PNG, JPEG, GIF or WebP"))
            return breakable(f"[Image: {described or path}]")

    def _accepted(self, code: str) -> str:
        if code in self._setting.refused:
            raise ReadError(self._setting.refused[code])
        self._setting.risky[code] = None
        return code


def _only_nodes(nodes: Nodes) -> Iterator[Node]:
    return (node for node in nodes if isinstance(node, Node))


def _leaves(nodes: Nodes) -> Iterator[Node | str]:
    for node in nodes:
        yield from _leaves(node.children) if isinstance(node, Node) and node.children else [node]


def _is_source(block: Node) -> bool:
    match block:
        case Node("paragraph", [Node("em", opening), *_]):
            return words(opening) in _SOURCES
    return False


def _is_alert(block: Node) -> bool:
    return block.kind == "quote" and words(block.children).startswith(_ALERTS)
