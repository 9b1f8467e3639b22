"""A chapter without the parts that do not count. Every line keeps its number."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from encyclopedia.support import limits

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

OMITTED = "\x1a"
"""Stands for inline code or a citation, so that the words around it do not become a phrase."""

_GAP = "\x1f"  # white space that does not make a line blank: a comment ends no paragraph

# Every branch starts with a fixed character, which lets `re` skip ahead at full speed.
# "opens" and "tag" find only the start, and `_end` finds its end.
_VERBATIM = r"""
    \\(?P<opens>begin\{(?:[BL]?[Vv]erbatim|lstlisting|minted|alltt|comment)\*?\}|iffalse\b)
  | \\(?P<verb>(?:verb\*?|(?:lstinline|mintinline)(?:\[[^\]\n]{0,200}\])?(?:\{\w+\}(?=[{|]))?)
      (?:\{[^}\n]{0,999}\}|(?P<bar>[^\sA-Za-z])[^\n]{0,999}?(?P=bar)))
"""
_LATEX = re.compile(
    _VERBATIM
    + r"""
  | \\(?P<code>(?:url|href|label|(?:eq|auto|page|[cC])?ref|input|include|begin|end
      |includegraphics(?:\[[^\]\n]{0,200}\])?)\{[^}\n]{0,999}\})
  | \\(?P<escape>[\\%])
  | %(?P<comment>[^\n]*)
    """,
    re.VERBOSE,
)
_MARKDOWN = re.compile(
    _VERBATIM
    + r"""
  | \\(?P<escape>[\\`<])
  | \{(?P<role>cite(?::\w+)*\}`[^`]*`)
  | `(?P<code>(?P<more>`*+)
      (?:[^`\n]++|\n(?![ \t]*(?:\n|\||(?:[-*+]|\#{1,6}|\d+[.)])[ ]))|(?!`(?P=more)(?!`))`++)*+
      `(?P=more))
  | `(?P<unpaired>`*)
  | <(?P<tag>!--|(?:pre|code|script|style)(?=[\s>]))
  | <(?P<autolink>https?://[^\s<>]*>)
  | \](?P<target>\([^\s()@]{1,999}(?:@[^\s()]{0,999})?\))
  | \n(?P<comment>\[(?://|comment)\]:[ ][^\n]*|(?<=\n\n)%[^\n]*(?:\n%[^\n]*)*)
    """,
    re.VERBOSE,
)
_CONDITIONAL = re.compile(r"\\(if(?!f\b|thenelse)[A-Za-z]*|else\b|fi\b)")
_INLINE_CODE = ("code", "verb", "autolink", "target")
_MAY_HOLD_CODE_BLOCK = re.compile(r"\n[ >]*(?:[-*+] +|\d+[.)] +)?(?:```|~~~|    |\t)")
# MyST fences whose content is prose, and Pandoc's raw LaTeX.
_PROSE_FENCE = re.compile(
    r"\{(?:=(?:la)?tex|prf:\w+|admonition|aside|attention|card|caution|danger|dropdown|epigraph"
    r"|error|exercise|figure|glossary|grid[\w-]*|hint|important|list-table|margin|note|proof"
    r"|pull-quote|seealso|sidebar|solution|tab-\w+|table|tip|topic|warning)\}"
)


class Masked(NamedTuple):
    with_code: str  # no comments or code blocks
    prose: str  # nor inline code or link targets


def mask(text: str, *, latex: bool) -> Masked:
    if latex:
        return _mask_inline(text, _LATEX)
    if _MAY_HOLD_CODE_BLOCK.search("\n" + text):
        lines = text.split("\n")
        for start, stop in list(_code_blocks(text)):
            lines[start:stop] = [""] * (stop - start)
        text = "\n".join(lines)
    # The first line follows a blank one, like any other that starts a block.
    with_code, prose = _mask_inline("\n\n" + text, _MARKDOWN)
    return Masked(with_code[2:], prose[2:])


def _mask_inline(text: str, marks: re.Pattern[str]) -> Masked:
    with_code: list[str] = []
    prose: list[str] = []
    never_closed: set[str] = set()
    copied = position = 0
    while found := marks.search(text, position):
        start, position = found.span()
        kind = found.lastgroup or ""
        if kind in ("opens", "tag"):
            end = 0 if found[kind] in never_closed else _end(found[kind], text, position)
            if not end:
                never_closed.add(found[kind])
                continue
            position = end
            kind = "code" if found[kind] == "code" else "comment"
        elif kind == "escape" and found[kind] == "\\":
            kind = "comment"  # a line break: what follows it is no command
        if kind == "comment" or kind in _INLINE_CODE:
            before, hidden = text[copied:start], text[start:position]
            gap = "" if hidden[0] == "\n" else _GAP
            gap += f"\n{_GAP}" * hidden.count("\n")
            with_code += before, gap if kind == "comment" else hidden
            prose += before, gap if kind == "comment" else _stand_in(kind) + gap[1:]
            copied = position
    return Masked("".join([*with_code, text[copied:]]), "".join([*prose, text[copied:]]))


def _stand_in(kind: str) -> str:
    return "]()" if kind == "target" else OMITTED


def _end(opener: str, text: str, start: int) -> int:
    """Just past what closes the opener, or 0."""
    if opener == "iffalse":
        depth = 1
        for found in _CONDITIONAL.finditer(text, start):
            depth += {"fi": -1, "else": 0}.get(found[1], 1)
            if not depth or (depth, found[1]) == (1, "else"):
                return found.end()
        return 0
    if opener.startswith("begin"):
        closer = "\\end" + opener.removeprefix("begin")
    else:
        closer = "-->" if opener == "!--" else f"</{opener}>"
    at = text.find(closer, start)
    return at + len(closer) if at >= 0 else 0


def _code_blocks(text: str, offset: int = 0, depth: int = 0) -> Iterator[tuple[int, int]]:
    """Line ranges, from 0 and half open. Only a parser can tell indented code from a list item."""
    parser = _block_parser()
    tokens: list[Token] = []
    parser.block.parse(text, parser, {}, tokens)
    for token in tokens:
        if token.type not in ("fence", "code_block") or not token.map:
            continue
        start, stop = offset + token.map[0], offset + token.map[1]
        if depth < limits.NESTING and _PROSE_FENCE.match(token.info.strip()):
            yield start, start + 1
            yield from _code_blocks(token.content, start + 1, depth + 1)
            yield min(start + 1 + token.content.count("\n"), stop), stop
        else:
            yield start, stop


@cache
def _block_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.admon import admon_plugin
    from mdit_py_plugins.deflist import deflist_plugin
    from mdit_py_plugins.footnote import footnote_plugin

    # Each of these holds indented prose, which CommonMark alone would take for code.
    return MarkdownIt("commonmark").use(admon_plugin).use(deflist_plugin).use(footnote_plugin)
