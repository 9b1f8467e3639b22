"""The opening words of a text, for lists. Each stands beside a link to the whole."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from msgspec import Struct

from encyclopedia import markup
from encyclopedia.formats.markdown import curated as prose
from encyclopedia.formulas.linear import plain
from encyclopedia.model import Content, Link

if TYPE_CHECKING:
    from markupsafe import Markup

_LENGTH = 240
_INLINE_MATH = re.compile(
    r"(?<![\\$])\$[^\s$](?:[^$\n]{0,300}[^\s$])?\$(?![\d$])|\\\(.{1,300}?\\\)"
)
_HOLE = "\ufffc"
_HEADWORD = re.compile(r"\A\s*(\*\*|__).+?\1[\s.:]*")


class Item(Struct, frozen=True, array_like=True, gc=False):
    """An entry, as a list shows it."""

    id: str
    title: str
    corrected: bool
    definition: str = ""


def summary(text: str) -> str:
    """Plain text from the first paragraph, with an ellipsis if anything follows."""
    first, _, rest = text[: _LENGTH * 10].strip().partition("\n\n")
    words = plain(first)
    if len(words) > _LENGTH:
        opening = words[: _LENGTH + 1]
        stop = opening.rfind(". ") + 1
        return f"{opening[:stop] if stop > _LENGTH // 3 else opening.rsplit(' ', 1)[0]} …"
    return f"{words} …" if rest else words


def gloss(text: str) -> Markup:
    """The summary as HTML, with its formulas typeset."""
    from markupsafe import Markup, escape

    text = text[: _LENGTH * 10].replace(_HOLE, "")
    formulas = _INLINE_MATH.findall(text)
    first, *rest = str(escape(summary(_INLINE_MATH.sub(_HOLE, text)))).split(_HOLE)
    if any(map(_INLINE_MATH.search, prose.CODE_SPAN.findall(text))):  # code, not a formula
        return escape(summary(text))
    pairs = zip(formulas, rest, strict=False)
    return Markup(first + "".join([f"{markup.title_html(math)}{after}" for math, after in pairs]))


def definition_of(content: Content) -> str:
    """As Markdown, with its values and the titles of its links filled in."""
    text = content.curated.definition
    if not text:
        quoted = next((one.text for one in content.records if one.kind == "definition"), "")
        return _HEADWORD.sub("", quoted)
    return filled_in(text, content)


def filled_in(text: str, content: Content) -> str:
    if "{{" in text:
        printed = {name: record.note for name, record in content.values.items()}
        text = prose.VALUE.sub(lambda found: printed.get(found[1], found[0]), text)
    return with_titles(text, content.links) if "[[" in text else text


def with_titles(text: str, links: dict[str, Link]) -> str:
    """Each `[[id]]` as the words that a page shows for it."""

    def words(found: re.Match[str]) -> str:
        return found[2] or (links[found[1]].title if found[1] in links else found[1])

    return prose.ENTRY_LINK.sub(words, text)
