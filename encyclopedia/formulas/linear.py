"""Markdown as the words that a reader sees, for search and summaries. Fast, and not exact."""

from __future__ import annotations

import re
from functools import lru_cache

_ANY_MARK = re.compile(r"[`*_~$\\\[|#>\n]")
# In these two, each alternative starts with one fixed character, so that `re` can skip to it.
_LINE_MARKS = re.compile(
    r"\n[ \t]*+(?:(?:```|~~~).*|[-=*_|: \t]{3,}$|(?:(?:#{1,6}|[-+*])[ \t]+|>[ \t]*)+)", re.MULTILINE
)
_TARGET = r"\]\((?:[^()]|\([^()]*\))*+\)"
_EMPHASIS = r"(?:(?<![\w*].)[*_]{0,2}(?=[^\s*_])|(?<=[^\s*_].)[*_]{0,2}(?![\w*]))"
_MARK = re.compile(
    r"``*(?P<code>[^`]+)`+"
    r"|\$\$(?P<display>[^$]+)\$\$"
    r"|\$(?P<math>[^\s$][^$]*+)(?<!\s)\$(?!\d)"
    r"|\\[(\[](?P<bracketed>(?:[^\\]|\\[^()\[\]])++)\\[)\]]"
    r"|\[\[(?:[a-z0-9-]+\|)?(?P<entry>[^\[\]]+)\]\]"
    rf"|!(?=\[[^\[\]]*{_TARGET})|\[(?P<link>[^\[\]]*){_TARGET}"
    r"|\\(?P<escaped>[^\w\s]|_)"
    r"|\|(?P<rule>)"
    rf"|\*{_EMPHASIS}|_{_EMPHASIS}|~~"
)
_TEX_LAYOUT = re.compile(
    r"\\(?:(?:begin|end|label|tag|color|textcolor)\*?\{[^{}]*\}"
    r"|(?:math[a-z]+|text[a-z]*|operatorname|left|right|[bB]igg?[lrm]?|q?quad|bm|rm)\b"
    r"|[^a-zA-Z%])|[{}&]|\\(?!%)"
)
_GROUP = r"\{(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+\}"
_ARGUMENT = rf"\s*+({_GROUP}|\\[a-zA-Z]++|[^\s\\{{}}])"
_FRACTION = re.compile(rf"\\[cdt]?frac(?![a-zA-Z]){_ARGUMENT}{_ARGUMENT}")
_ONE_TERM = re.compile(r"[\w.]+")


def plain(text: str) -> str:
    """One line, without marks. A formula leaves its letters and the names of its symbols."""
    if _ANY_MARK.search(text) or text.startswith(("-", "+")):
        text = _MARK.sub(_words, _LINE_MARKS.sub("\n", f"\n{text}"))
    return " ".join(text.split())


def _words(mark: re.Match[str]) -> str:
    kind = mark.lastgroup
    if kind is None:
        return ""
    if kind in ("math", "display", "bracketed"):
        return _formula(mark[kind])
    if kind in ("link", "entry"):
        return _MARK.sub(_words, mark[kind])
    return " " if kind == "rule" else mark[kind]


@lru_cache(maxsize=1024)
def _formula(tex: str) -> str:
    if "frac" in tex:
        tex = _FRACTION.sub(_fraction, tex)
    return _TEX_LAYOUT.sub(" ", tex).replace("\\%", "%").strip()


def _fraction(found: re.Match[str]) -> str:
    parts = map(_formula, found.groups())
    return f" {'/'.join(part if _ONE_TERM.fullmatch(part) else f'({part})' for part in parts)} "
