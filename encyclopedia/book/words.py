"""Marked-up prose as the words that a reader sees."""

from __future__ import annotations

import re

from encyclopedia.support.text import composed

_BLOCK_END = re.compile(r"\n(?:[ \t>]*\n|[ \t>]*(?:[-*+]|\d{1,9}[.)])[ \t]|(?=\|)|[ \t]*\\item\b)")
_QUOTE_MARKS = re.compile(r"\n[ \t]*>[ \t>]*")
_EMPHASIS = re.compile(
    r"\*(?<![\w\\^*]\*)(\*{0,2}+)(?=\S)([^*]{1,300}+)(?<=\S)\*\1"
    r"|_(?<![\w\\}]_)(_{0,2}+)(?=\S)([^_]{1,300}+)(?<=\S)_\3(?!\w)"
)
_LINK = re.compile(r"\[([^\[\]]*+)\]\([^()\s]*+\)")
_ESCAPE = re.compile(r"\\([*_&%#])")
_ACCENTS = dict(
    zip(
        "`'^~=.\"uvHc",
        "\u0300\u0301\u0302\u0303\u0304\u0307\u0308\u0306\u030c\u030b\u0327",
        strict=True,
    )
)
_ACCENT = re.compile(r"(\{)?\\([`'^~=.\"]|[uvHc](?=[ {])) ?(\{)?([A-Za-z])(?(3)\})(?(1)\})")
_FONT = re.compile(
    r"\\(?:emph|text(?:bf|it|sc|sf|sl|tt|rm|up)|mbox|underline)\{((?:[^{}]|\{[^{}]*+\})*+)\}"
)
_UNPRINTED = re.compile(r"\\(?:index|label)\{[^{}]*+\}|\\[-/@]")
_TIE = re.compile(r"\\[ ,]|~")


def paragraphs(prose: str, *, latex: bool) -> list[str]:
    """Each paragraph, list item and table row, on one line."""
    blocks = (readable(block, latex=latex) for block in _BLOCK_END.split(prose))
    return [block for block in blocks if block]


def readable(text: str, *, latex: bool) -> str:
    """On one line, with single spaces, and without emphasis, links or escapes."""
    if latex:
        text = _UNPRINTED.sub("", _ACCENT.sub(lambda found: found[4] + _ACCENTS[found[2]], text))
        text = _TIE.sub(" ", _FONT.sub(r"\1", _FONT.sub(r"\1", text)))
        text = composed(text.replace("---", "—").replace("--", "–"))
    else:
        if ">" in text:
            text = _QUOTE_MARKS.sub(" ", text)
        if "](" in text:
            text = _LINK.sub(r"\1", text)
        text, changed = _EMPHASIS.subn(_emphasised, text)
        if changed and "*" in text:
            text = _EMPHASIS.sub(_emphasised, text)
        text = text.replace("&nbsp;", " ").replace("&amp;", "&")
    if "\\" in text:
        text = _ESCAPE.sub(_escaped, text)
    return " ".join(text.split())


def _emphasised(found: re.Match[str]) -> str:
    return found[2] or found[4]


def _escaped(found: re.Match[str]) -> str:
    return found[1]
