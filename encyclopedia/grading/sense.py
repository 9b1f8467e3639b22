"""What a text says once its markup is set aside: its words, numbers and formulas.

It is read by patterns and not by the parsers of `formats/`, so that the hashes of `seen.py`
outlast a change to how pages are rendered.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from encyclopedia.formats.latex.comments import without_false_branches
from encyclopedia.formats.markdown.math import MATH
from encyclopedia.support.strings import composed


class Token(NamedTuple):
    text: str
    kind: Literal["word", "number", "formula", "layout"] = "word"


_DISPLAYS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math"
_AS_DOLLARS = re.compile(rf"\\(?:begin|end)\{{(?:{_DISPLAYS})\*?\}}")
_MATH_BLOCK = re.compile(
    r"(?m)^ *(?:`{3,}|:{3,}) *\{?math\}?.*\n((?:(?! *(?:```|:::)).*\n)*+) *[`:]{3,}"
    r"|^ *\.\. math::(.*(?:\n(?: +.*|$))*+)"
)
_OPTION = re.compile(r"(?m)^ *:(?:label|name|nowrap|class):.*")
_ROLE = re.compile(r"(?::math:|\{math\})`([^`]+)`")
_ARGUMENT = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_UNPRINTED = re.compile(
    rf"\\(?:lean|uses|proves|discussion|label|index[a-z]*|[hv]space\*?|href)\s*{_ARGUMENT}"
    r"|\\(?:leanok|mathlibok|notready|noindent|(?:small|med|big)skip|qedhere"
    r"|nonumber|notag|newline|(?:no)?(?:line|page)break|par|xspace)(?![a-zA-Z])"
)
_TEX_COMMENT = re.compile(r"(\\url\{[^{}]*\}|\\href\{[^{}]*\}|\\.)|%.*")
_TEX_MARKUP = re.compile(
    r"\\(?:emph|text(?:bf|it|sl|sc|tt|rm|sf|up)|em|bf|it|bfseries|itshape|mbox|item)(?![a-zA-Z])"
    r"|\\(?:begin|end)\{(?:itemize|enumerate)\}|\\[\\ ,;:!@/-]|[{}~&]"
)
_TEX_POINTER = re.compile(
    r"\\(?:[a-zA-Z]{0,8}ref|[a-zA-Z]{0,8}cite[a-z]{0,8}|tag|url)\*?\{[^{}]*\}"
)
_HIDDEN = re.compile(r"<!--(?:(?!<!--|-->)[\s\S])*+-->")
_TARGET = re.compile(r"\](?:\((?:[^()\n]|\([^()\n]*+\))*+\)|\[[^\[\]\n]*+\])|\{#[^{}\n]*+\}")
_LINE_OF_MARKUP = re.compile(r"[\s|:=*_+-]*$| *\[(?!\^)[^\]]+\]: | *(?:`{3,}|~{3,}|:{3,})\w*$")
_MARKER = re.compile(r"(?: *+>)*+ *+(?:(#{1,6}|[-*+]) +|(\d{1,9}[.)]) +)?")
_MARKUP = re.compile(
    r"\\(?=[^\w\s]|_)|(?<![\w\s*])\*+|\*+(?![\w\s*])|(?<!\S)\*+(?=[^\s*])|(?<=[^\s*])\*+(?!\S)"
    r"|(?<![^\W_])_+|_+(?![^\W_])|[`|\[\]]|</?(?:b|i|em|strong|br) ?/?>|<(?=https?://)"
)
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2212\u2013\u2014", "''\"\"---")
_POINTS = (
    "section|sec|chapter|ch|table|figure|fig|page|line|theorem|lemma|equation|eq|appendix|part"
)
_TOKEN = re.compile(
    rf"(?i:\b(?:{_POINTS})s?\.?\s+|[§#]\s*)\d[\d.]*(?<!\.)|\d{{4}}-\d\d-\d\d[\dT:.+Z-]*(?<!\.)"
    r"|(?=[a-f\d]{7,40}\b)(?!\d+e\d+\b)\d+[a-f]\w*|\d+(?:\.\d+){2,}"
    r"|(?P<number>(?:(?<![\w.-])-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))"
    r"(?:\.\d+)?(?:[eE][-+]?\d+)?)|(?P<formula>[<>=≤≥≠≈±]+)|\\?\w+(?:[-./:]\w+)*|-+|\S"
)
_ANY_MATH = re.compile(rf"{MATH.pattern}|(?<!\\)(?P<spaced>\$(?:[^$\\]|\\[\s\S])++\$)")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_TEX_TOKEN = re.compile(r"\\[a-zA-Z]+|\\[\s\S]|\S")
_TEX_LAYOUT = re.compile(
    r"\\(?:begin|end)\{(?:aligned|split|gathered)\}|\\tag\*?\{[^{}]*\}|\(\\#[^()]*\)"
    r"|\\(?:left|right|[bB]igg?[lrm]?|(?:display|text)style|(?:no)?limits)(?![a-zA-Z])"
)
_SPACES = {"~", "\\,", "\\;", "\\:", "\\!", "\\ ", "\\\n", "\\quad", "\\qquad"}
_GRID = re.compile(r"matrix|array|cases")
_SYNONYMS = {
    **{f"\\{short}q": f"\\{short}" for short in ("le", "ge", "ne")},
    **{"\\rightarrow": "\\to", "\\dfrac": "\\frac", "\\tfrac": "\\frac"},
    **{"\\ldots": "\\dots", "\\cdots": "\\dots", "\\colon": ":"},
}
_LEAN_COMMENT = re.compile(r"/-(?:(?!/-|-/)[\s\S])*+-/|--.*")
_LEAN_STATEMENT = re.compile(r"\b(?:theorem|lemma)\s+\S+((?:(?!:=|\n\S)[\s\S])*+)")


def sense(text: str, syntax: str = "markdown") -> list[Token]:
    text = composed(text)
    if syntax == "lean":
        code = _LEAN_COMMENT.sub(" ", text)
        statements = ("".join(one.split()) for one in _LEAN_STATEMENT.findall(code))
        return [*map(Token, code.split()), *(Token(one, "formula") for one in statements)]
    if syntax == "latex":
        text = _TEX_COMMENT.sub(lambda found: found[1] or "", without_false_branches(text))
    else:
        text = _ROLE.sub(r"\\(\1\\)", _OPTION.sub("", _HIDDEN.sub("", text)))
        text = _MATH_BLOCK.sub(lambda found: f"$${found[1] or found[2]}$$", text)
    environments = [Token(name, "layout") for name in _AS_DOLLARS.findall(text)]
    # An environment inside dollars is one formula.
    text = re.sub(r"\$\$\s*\$\$", "$$", _AS_DOLLARS.sub("$$", _UNPRINTED.sub(" ", text)))
    if syntax != "latex":
        text = "\n".join(_unmarked_lines(text))
    tokens: list[Token] = []
    position = 0
    for found in (_ANY_MATH if syntax == "latex" else MATH).finditer(text):
        tokens += _prose(text[position : found.start()], syntax)
        tokens += _formula(found[found.lastgroup or 0].strip("$"))
        position = found.end()
    return tokens + _prose(text[position:], syntax) + environments


def _unmarked_lines(text: str) -> Iterator[str]:
    """A number starts an item only where a list can start, since wrapping may put one first."""
    may_be_item, in_math = True, False
    for line in text.split("\n"):
        marker = _MARKER.match(line)
        assert marker
        if in_math:
            yield line
        elif _LINE_OF_MARKUP.match(line):
            may_be_item = True
        elif marker[2] and not (may_be_item or marker[2][:-1] == "1"):
            yield line
        else:
            may_be_item = bool(marker[1] or marker[2] or (may_be_item and line[0] == " "))
            yield line[marker.end() :]
        in_math ^= line.count("$$") % 2 == 1


def _prose(text: str, syntax: str) -> list[Token]:
    text = _TEX_POINTER.sub(lambda found: " " + re.sub(r"\W", "_", f"x{found[0]}x") + " ", text)
    if syntax == "latex":
        text = _TEX_MARKUP.sub(" ", text).replace("``", '"').replace("''", '"').replace("\\%", "%")
    else:
        text = _MARKUP.sub(lambda found: " " * (found[0] == "|"), _TARGET.sub("]", text))
    return [
        Token(found[0].replace(",", ""), "number")
        if found["number"]
        else Token(found[0], "formula")
        if found["formula"]
        else Token("-" if found[0][0] == "-" else "".join(found[0].split()))
        for found in _TOKEN.finditer(text.translate(_TYPOGRAPHY))
    ]


def _formula(tex: str) -> list[Token]:
    """What it says, and then how it is set, if that is more. Its stop belongs to the sentence."""
    written = [part for part in _TEX_TOKEN.findall(tex) if part not in _SPACES]
    layout = _SPACES if _GRID.search(tex) else {*_SPACES, "&", "\\\\"}
    parts: list[str] = []
    for part in _TEX_TOKEN.findall(_TEX_LAYOUT.sub(" ", tex)):
        if part == "}" and parts[-2:-1] == ["{"]:
            del parts[-2]
        elif part not in layout:
            parts.append(_SYNONYMS.get(part, part))
    stop = [Token(parts.pop())] if parts and parts[-1] in (".", ",", ";") else []
    if stop and written[-1] == stop[0].text:
        written.pop()
    text = "".join([f"{part} " if part[0] == "\\" else part for part in parts])
    setting = [Token(" ".join(written), "layout")] if written != parts else []
    return [Token(text, "number" if _NUMBER.fullmatch(text) else "formula"), *setting, *stop]


def facts(tokens: list[Token]) -> list[Token]:
    """The numbers and formulas. Zeros at the end of a fraction do not count."""
    return [
        Token(text.rstrip("0").rstrip("."), kind)
        if kind == "number" and "." in text and _NUMBER.fullmatch(text)
        else Token(text, kind)
        for text, kind in tokens
        if kind in ("number", "formula")
    ]
