"""What a Markdown file hides from its readers, and so from every output of ours."""

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate

from encyclopedia.formats import code_cells
from encyclopedia.formats.displays import formula_comments
from encyclopedia.formats.hiding import UNDECIDED, Conditions, Hidden, outermost, shown, undecided
from encyclopedia.formats.markdown import comments, dialects
from encyclopedia.formats.markdown.divs import Container, divs
from encyclopedia.formats.markdown.fences import HOLDS_CODE, Fences
from encyclopedia.formats.sphinx_conditions import hidden_directive

DIVIDER = "[//]: #"
"""An empty block, which keeps two lists apart."""

_MAY_HIDE = re.compile(
    r"[%]|<!--|\[(?://|comment)\]:|\{\s*/\*|```|~~~|:::|hidden|content-v|display:|\\iffalse|\\todo"
)
_OPENING = re.compile(r"(?:`{3,}|~{3,}|:{3,})[ \t]*")
_OPTIONS = re.compile(
    r"(?:[ \t>]*---\n(?s:.*?)\n[ \t>]*---\n)?(?:[ \t>]*(?::[\w-]+:|(?:#|//|%%|--)\|).*\n)*"
)
_CLASS = re.compile(r"(?:(?<=[\s{]\.)|^)(content-visible|content-hidden|hidden)(?![\w-])")
_TEST = re.compile(r"""\b(when|unless)-(\w+) *= *(?:"([^"]*)"|'([^']*)'|([^\s}]*))""")
_HTML_FORMATS = ("html", "html4", "html5", "html:js")  # a site is a book in HTML
_BRACKET = re.compile(r"\\.|\[|\](\{[^{}]{1,500}\})?|\n[ \t]*\n")
_HIDDEN_TAG = re.compile(
    r"""<(div|span|p|section|aside|details)\b(?:[^<>"]|"[^"<>]*")*?"""
    r"""(?:\shidden\b|\sstyle=["'][^"'<>]*display: *none)[^<>]*>""",
    re.IGNORECASE,
)
_FRONT_MATTER = re.compile(r"---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_FIX = "use when-profile, and name the published profile in [book] profile"


def without_hidden(text: str) -> str:
    """Return a piece of Markdown without what it hides under default settings."""
    if not _MAY_HIDE.search(text):
        return text
    pieces = outermost(hidden_in(text, Conditions(is_excerpt=True)))
    return shown(text, pieces, divider=DIVIDER).text if pieces else text


def hidden_in(text: str, conditions: Conditions, *, may_be_myst: bool = True) -> Iterator[Hidden]:
    """Yield its comments, and the blocks, spans and code cells that its book leaves out."""
    if not _MAY_HIDE.search(text):
        return
    fences = Fences(lines := text.split("\n"))
    prose = comments.without_code_blocks(lines, fences)
    marks = list(comments.marks(text, prose, conditions, may_be_myst=may_be_myst))
    prose = comments.masked(prose, marks)
    yield from (mark for mark in marks if isinstance(mark, Hidden))
    yield from comments.in_formulas(text, prose)
    yield from _spans(prose, conditions)
    yield from _hidden_elements(prose)
    containers = [Container(*one) for one in (*fences.closed, *fences.unclosed)]
    if containers := [*containers, *divs(prose.split("\n"), with_unclosed=True)]:
        front = _FRONT_MATTER.match(text)
        own = code_cells.default_options(
            text if "opts_chunk$" in text else front[0] if front else ""
        )
        starts = [0, *accumulate(len(line) + 1 for line in lines)]
        for _, (first, last) in containers:
            end = starts[last] - 1
            if opening := _OPENING.search(text, starts[first - 1], end):
                defaults = dict([*conditions.code_options, *own])
                yield from _in_container(text, opening, end, conditions, defaults)


def _in_container(
    text: str, opening: re.Match[str], end: int, conditions: Conditions, defaults: Mapping[str, str]
) -> Iterator[Hidden]:
    """Yield what one fence or div hides."""
    start, after = opening.span()
    info = text[after:end].partition("\n")[0]
    body = min(after + len(info) + 1, end)
    yield from _by_class(info, after, Hidden(start, end), conditions)
    if not (named := dialects.fenced(info)) and info.strip() not in ("math", "{=html}"):
        return
    name = named.name if named else info.strip("{} ")
    if name == "math":
        yield from formula_comments(text, after, end, is_display=True)
    elif name == "eval-rst":
        from encyclopedia.formats.rst import hidden as rst

        yield from _moved(rst.hidden_in(text[body:end], conditions), body)
    elif name == "=html" or (named and (name, named.title) == ("raw", "html")):
        yield from _moved(comments.in_html(text[body:end]), body)
    elif named and info.startswith("{") and info[1:2] not in ".#":
        argument = after + info.rfind(named.title), named.title
        options = info + "\n" + "".join(_OPTIONS.findall(text, body, end)[:1])
        is_run = HOLDS_CODE.fullmatch(name) and not named.statement
        piece = hidden_directive(name, argument, Hidden(start, end), conditions, UNDECIDED)
        if piece := piece or code_cells.hidden_cell(
            start, end, options, defaults if is_run else {}
        ):
            yield piece


def _by_class(attributes: str, at: int, whole: Hidden, conditions: Conditions) -> Iterator[Hidden]:
    """Yield what Quarto's classes hide: the whole element, or else only its conditions."""
    if not (marked := _CLASS.search(attributes)):
        return
    tests = list(_TEST.finditer(attributes))
    if unknown := [test[0] for test in tests if test[2] not in ("format", "profile")]:
        yield undecided(whole.start, whole.end, unknown[0], _FIX, UNDECIDED)
        return
    is_visible, by_default = (
        all(_passes(test, profiles) for test in tests) == (marked[1] == "content-visible")
        for profiles in (conditions.profiles, ())
    )
    if not is_visible:
        yield whole._replace(in_other_edition=bool(tests), by_setting=by_default)
    elif tests:
        for start, end in [(marked.start() - 1, marked.end()), *(test.span() for test in tests)]:
            yield Hidden(at + start, at + end, is_searched=True, by_setting=not by_default)


def _passes(test: re.Match[str], profiles: tuple[str, ...]) -> bool:
    value = test[3] or test[4] or test[5]
    return (value in (profiles if test[2] == "profile" else _HTML_FORMATS)) == (test[1] == "when")


def _spans(prose: str, conditions: Conditions) -> Iterator[Hidden]:
    """Yield what each `[words]{.content-hidden}` hides. One that is visible keeps its words."""
    opened: list[int] = []
    for found in _BRACKET.finditer(prose) if _CLASS.search(prose) else ():
        if found[0] == "[":
            opened.append(found.start())
        elif found[0][0] == "\n":
            opened.clear()
        elif found[0][0] == "]" and opened:
            whole = Hidden(opened.pop(), found.end())
            if found[1] and _CLASS.search(found[1]):
                piece = next(_by_class(found[1], found.start(1), whole, conditions), None)
                if piece and piece.start == whole.start:
                    yield piece
                else:
                    by_setting = bool(piece and piece.by_setting)
                    yield Hidden(whole.start, whole.start + 1, by_setting=by_setting)
                    yield Hidden(found.start(), found.end())


def _hidden_elements(prose: str) -> Iterator[Hidden]:
    """Yield each element of HTML that no browser shows."""
    position = 0
    while found := _HIDDEN_TAG.search(prose, position):
        depth, position = 1, found.end()
        for tag in re.compile(rf"<(/?){found[1]}\b[^<>]*>", re.IGNORECASE).finditer(
            prose, position
        ):
            if not (depth := depth + (-1 if tag[1] else 1)):
                yield Hidden(found.start(), position := tag.end())
                break
        else:
            return  # without its end it is only text


def _moved(pieces: Iterator[Hidden], offset: int) -> Iterator[Hidden]:
    return (one._replace(start=one.start + offset, end=one.end + offset) for one in pieces)
