"""Rewrites what math-core refuses, or would drop in silence, into what it typesets."""

import re

from encyclopedia.formulas.expansion import expand
from encyclopedia.formulas.portable import synonyms
from encyclopedia.formulas.tokens import Stream, is_word, joined, tokenize

_MISSING = synonyms(
    [
        ("substack1", r"\begin{subarray}{c}#1\end{subarray}"),
        ("smash1 mathclap1 mathllap1 mathrlap1", "{#1}"),
        ("textcolor2", r"{\color{#1}#2}"),
        ("colorbox2", r"\fbox{#2}"),
    ]
)
_TEXT = re.compile(r"\\(?:text(?:rm|bf|it|sf|tt|sc)?|emph|fbox)")
_REWRITTEN = re.compile(
    rf"&|\\(?:\\|text|emph|fbox|tag|color|begin|href|url|(?:left|right)\s*[<>]|{'|'.join(_MISSING)})"
)
_IN_TEXT = {"&": "\\&", "_": "\\_", "#": "\\#", "^": "\u02c6"}
_ROWS_WITH_TAGS = ("align*", "gather*", "multline*")
_MODEL = re.compile(r"\\textcolor\s*\[(\w+)\]\s*\{([^{}]*)\}\s*\{")
_POSITION = re.compile(r"\[[tbc]\]")
_LENGTH = re.compile(r"\[ *-?[\d.]* *(?:pt|e[mx]|[cm]m|in|\\jot|\\baselineskip) *\]")
_SCALES = {"rgb": 255, "RGB": 1, "gray": 255}


class Dialect:
    """`tex` is the formula for math-core.

    It knows few colours and takes only ASCII in a tag, so `tex` numbers both, and the caller
    puts `colors` and `tags` in their places afterwards.
    """

    def __init__(self, tex: str, display: bool) -> None:
        self.tex = tex
        self.colors: list[str] = []
        self.tags: list[str] = []
        if not _REWRITTEN.search(tex):
            return
        self._environments: list[str] = []
        self._loose: set[str] = set()  # "&" and "\\" outside any environment
        self._tag = ""
        self._lifts_tag = display and tex.count("\\tag") == 1
        tokens = tokenize(_MODEL.sub(r"{\\color[\1]{\2}", tex))
        stream = Stream(expand(tokens, _MISSING))
        parts = []
        while token := stream.take():
            parts.append(self._rewrite(token, stream))
        self.tex = joined(parts)
        if self._loose:
            rows = "aligned" if "&" in self._loose else "gathered"
            self.tex = f"\\begin{{{rows}}}{self.tex}\\end{{{rows}}}"
        if self._tag:
            self.tex = f"\\begin{{equation*}}{self.tex}{self._tag}\\end{{equation*}}"

    def _rewrite(self, token: str, stream: Stream) -> str:
        if token in ("&", "\\\\"):
            return self._separator(token, stream)
        if token[0] != "\\":
            return token
        if token in ("\\begin", "\\end"):
            return self._environment(token, stream)
        if token == "\\tag":
            return self._place_tag(stream)
        if token == "\\color":
            self.colors.append(_css_color("".join(stream.optional() or ""), stream.name()))
            return f"\\color[HTML]{{{len(self.colors) - 1:06}}}"
        if token in ("\\left", "\\right") and stream.peek() in ("<", ">"):
            return token + ("\\langle " if stream.take() == "<" else "\\rangle ")
        if token.startswith("\\url{"):
            return _text("\\texttt", list(token[5:-1].replace("\\", "").replace("%", "\uff05")))
        if token.startswith("\\href{"):
            return ""  # its words follow
        return _text(token, stream.argument()) if _TEXT.fullmatch(token) else token

    def _separator(self, token: str, stream: Stream) -> str:
        if not self._environments:
            self._loose.add(token)
        if token != "&":
            _skip_option(stream, _LENGTH)
        return token

    def _environment(self, token: str, stream: Stream) -> str:
        name = stream.name()
        if token == "\\end":
            del self._environments[-1:]
        else:
            self._environments.append(name)
        if name == "smallmatrix":
            return "{\\scriptstyle\\begin{matrix}" if token == "\\begin" else "\\end{matrix}}"
        columns = ""
        if token == "\\begin" and name in ("array", "aligned", "gathered"):
            _skip_option(stream, _POSITION)
            if name == "array":
                spec = re.sub(r"[@!<>]\{[^{}]*\}|\s", "", stream.name())
                columns = "{" + re.sub(r"[pmb]\{[^{}]*\}", "l", spec) + "}"
        return f"{token}{{{name}}}{columns}"

    def _place_tag(self, stream: Stream) -> str:
        bare = stream.accept("*")
        words = stream.argument()
        if "$" not in words and any(map(is_word, words)):
            words = ["$", *words, "$"]
        label = "\\quad" + _text("\\text", words if bare else ["(", *words, ")"])
        outermost = self._environments[0] if self._environments else ""
        tags_rows = outermost in _ROWS_WITH_TAGS
        if not (len(self._environments) == 1 if tags_rows else self._lifts_tag):
            return label
        self.tags.append(label)
        tag = f"\\tag*{{tag{len(self.tags) - 1}}}"
        if tags_rows:
            return tag
        self._tag = tag
        return ""


def _skip_option(stream: Stream, layout: re.Pattern[str]) -> None:
    """Brackets that hold anything else start the formula's next row."""
    if stream.peek() == "[" and layout.match(stream.ahead(20)):
        stream.take()
        stream.until("]")


def _text(command: str, tokens: list[str]) -> str:
    """math-core has no math within text, so the text stops around it."""
    runs: list[list[str]] = [[]]
    for token in tokens:
        if token in ("$", "\\(", "\\)"):
            runs.append([])
        else:
            runs[-1].append(_IN_TEXT.get(token, token) if len(runs) % 2 else token)
    parts = [
        f"{{{joined(run)}}}" if index % 2 else f"{command}{{{_dashed(joined(run))}}}"
        for index, run in enumerate(runs)
    ]
    return parts[0] if len(parts) == 1 else f"{{{''.join(parts)}}}"


def _dashed(text: str) -> str:
    return text.replace("---", "—").replace("--", "–")


def _css_color(model: str, value: str) -> str:
    """A name stays a name, for the browser knows more of them. Of a mixture, the first part."""
    if re.fullmatch(r"#?[0-9a-fA-F]{6}|#[0-9a-fA-F]{3}", value):
        return "#" + value.removeprefix("#")
    if model in _SCALES and re.fullmatch(
        r"(?:\s*(?:\d{1,3}(?:\.\d*)?|\.\d+)\s*(?:,|\Z)){1,3}", value
    ):
        parts = [round(float(part) * _SCALES[model]) for part in value.strip(",").split(",")]
        return "#" + "".join(f"{min(part, 255):02X}" for part in (parts * 3)[:3])
    name = re.match(r"[a-zA-Z]+", value)
    # Black would vanish on a dark page.
    return name[0] if name and name[0].lower() != "black" else "inherit"
