"""A resolved tree as HTML. It has no ids, since a page joins many fragments."""

import re
from collections.abc import Callable
from html import escape

from encyclopedia.errors import ReadError
from encyclopedia.formulas.mathml import typeset
from encyclopedia.paths import page_path
from encyclopedia.tree import Node, Nodes, words
from encyclopedia.writers.places import page_address

_AROUND = {
    "paragraph": ("<p>", "</p>\n"),
    "line": ("", "\n"),
    "quote": ("<blockquote>\n", "</blockquote>\n"),
    "bullets": ("<ul>\n", "</ul>\n"),
    "rule": ("<hr>", "\n"),
    "strong": ("<strong>", "</strong>"),
    "em": ("<em>", "</em>"),
    "s": ("<s>", "</s>"),
    "break": ("<br>", ""),
}
_MATH_START = '<span class="math">'
_STOP = re.compile(r"[.,;:!?)\]]{1,3}")
_LANGUAGE = re.compile(r"[\w+-]+")


def _attribute(name: str, value: str) -> str:
    return f' {name}="{escape(value)}"' if value else ""


def _is_math(html: str) -> bool:
    return html.startswith(_MATH_START) and html.endswith("</math></span>")


def _glued(math: str, stop: str) -> str:
    """A browser may break after any formula, which would start a line with its comma."""
    head, start, last = math.rpartition(_MATH_START)
    return f'{head}<span style="white-space:nowrap">{start}{last}{stop}</span>'


def entry_link(entry_id: str, label: str, root: str, anchor: str = "") -> str:
    path = root + page_path(entry_id)
    address = f"{path}#{anchor}" if anchor else page_address(path)
    return f'<a class="entry-link" data-entry="{entry_id}" href="{address}">{label}</a>'


class HtmlWriter:
    def __init__(self, root: str, refused: Callable[[str, ReadError], None], top: int = 3) -> None:
        """`top` is the level of the highest headings."""
        self._root, self._refused, self._top = root, refused, top

    def write(self, nodes: Nodes) -> str:
        parts: list[str] = []
        for node in nodes:
            if isinstance(node, str):
                if parts and (stop := _STOP.match(node)) and _is_math(parts[-1]):
                    parts[-1], node = _glued(parts[-1], stop[0]), node[stop.end() :]
                parts.append(escape(node, quote=False))
            elif around := _AROUND.get(node.kind):
                parts.append(around[0] + self.write(node.children) + around[1])
            else:
                parts.append(getattr(self, "_" + node.kind)(node))
        return "".join(parts)

    def _heading(self, node: Node) -> str:
        if not node.children:
            return ""
        level = min(self._top + node.number - 1, 6)
        return f"<h{level}>{self.write(node.children)}</h{level}>\n"

    def _numbers(self, node: Node) -> str:
        start = "" if node.number == 1 else f' start="{node.number}"'
        return f"<ol{start}{_attribute('type', node.title)}>\n{self.write(node.children)}</ol>\n"

    def _item(self, node: Node) -> str:
        return f"<li>{self.write(node.children).rstrip()}</li>\n"

    def _listing(self, node: Node) -> str:
        language = _LANGUAGE.match(node.title)
        named = f' class="language-{language[0]}"' if language else ""
        return f'<pre tabindex="0"><code{named}>{escape(node.text, quote=False)}\n</code></pre>\n'

    def _table(self, node: Node) -> str:
        head, *body = (row for row in node.children if isinstance(row, Node))
        rows = "".join(self._row(row, "td") for row in body)
        return (
            f'<div class="scroll" tabindex="0"><table>\n<thead>\n{self._row(head, "th")}</thead>\n'
            + (f"<tbody>\n{rows}</tbody>\n" if rows else "")
            + "</table></div>\n"
        )

    def _row(self, row: Node, kind: str) -> str:
        cells = []
        for cell in row.children:
            assert isinstance(cell, Node)
            tag = kind if cell.children else "td"  # an empty header heads nothing
            aligned = f' style="text-align:{cell.text}"' if cell.text else ""
            cells.append(f"<{tag}{aligned}>{self.write(cell.children)}</{tag}>")
        return f"<tr>{''.join(cells)}</tr>\n"

    def _formula(self, node: Node) -> str:
        return f'<div class="scroll formula" tabindex="0">{self._typeset(node, True)}</div>\n'

    def _display(self, node: Node) -> str:
        opening = '<span class="scroll formula" tabindex="0">'
        return f"{opening}{self._typeset(node, True)}</span>"

    def _math(self, node: Node) -> str:
        pieces = self._typeset(node, False).split("<wbr>")
        return "<wbr>".join([f"{_MATH_START}{piece}</span>" for piece in pieces])

    def _typeset(self, node: Node, display: bool) -> str:
        try:
            return typeset(node.text, display=display)
        except ReadError as error:
            self._refused(node.text, error)
            return f'<code class="math-source">{escape(node.text.strip(), quote=False)}</code>'

    def _code(self, node: Node) -> str:
        return f"<code>{escape(node.text, quote=False)}</code>"

    def _footnote(self, node: Node) -> str:
        return f"<sup>{escape(node.text)}</sup>"

    def _link(self, node: Node) -> str:
        title = _attribute("title", node.title)
        return f'<a href="{escape(node.text)}"{title}>{self.write(node.children)}</a>'

    def _image(self, node: Node) -> str:
        described, title = escape(words(node.children)), _attribute("title", node.title)
        return f'<img src="{escape(node.text)}" alt="{described}"{title}>'

    def _entry(self, node: Node) -> str:
        return entry_link(escape(node.text), self.write(node.children), self._root)

    def _value(self, node: Node) -> str:
        title = _attribute("title", node.title)
        return f'<span class="value"{title}>{self.write(node.children)}</span>'

    def _hint(self, node: Node) -> str:
        return f"<span{_attribute('title', node.title)}>{self.write(node.children)}</span>"

    def _reference(self, node: Node) -> str:
        commit = f'<span class="commit"{_attribute("title", node.title)}>{escape(node.text)}</span>'
        return f'<span class="reference">{self.write(node.children)} ({commit})</span>'
