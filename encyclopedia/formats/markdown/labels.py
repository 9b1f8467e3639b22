"""The equations and theorems of a Markdown file, as each dialect labels them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from encyclopedia.formats.displays import display_offsets
from encyclopedia.formats.latex import references as latex_references
from encyclopedia.formats.latex.labels import environments
from encyclopedia.formats.lines import Label, LineNumbers
from encyclopedia.formats.markdown.fences import Fences
from encyclopedia.formats.statements import THEOREMS, Statement, directive_kind
from encyclopedia.model import Span
from encyclopedia.support import limits

PREFIXES = {
    "thm": "theorem",
    "lem": "lemma",
    "cor": "corollary",
    "prp": "proposition",
    "cnj": "conjecture",
    "def": "definition",
    "exm": "example",
    "exr": "exercise",
    "hyp": "hypothesis",
    "sol": "solution",
    "rem": "remark",
    "alg": "algorithm",
}
"""The environment that each prefix of a label stands for, in Quarto and bookdown."""
_PREFIX_OF = {name: prefix for prefix, name in PREFIXES.items()}
_UNREAD = re.compile(r"`[^`\n]*`|%(?<!\S%)(?<!\d %).*")
_AFTER_DISPLAY = re.compile(
    r"[ \t]*+\((?P<myst>[^()\s]+)\)[ \t\x1f]*$|[ \t]*+\n?[ \t]*+\{[ ]*#(?P<id>[^\s{}]+)[^{}\n]*\}",
    re.MULTILINE,
)
_BOOKDOWN_LABEL = re.compile(r"\(\\#([\w:/-]+)\)")
_TARGET = re.compile(r"[ \t>]*\(([^()\n]+)\)=\s*$")
_ID = re.compile(r"\{(?<![\\\w]\{)(?:[.\w-][^{}#\n]{0,200} | *)#([^\W\d][\w:.-]*)(?: [^{}\n]*)?\}")
_COLONS = re.compile(r"[ \t>]*+(:{3,}+)\s*+(.*)")
_DIRECTIVE = re.compile(r"\{([A-Za-z][\w:+-]*)([^{}]*+)\}(.*)")
_CHUNK_LABEL = re.compile(r"""\blabel *= *["']([^"']+)|^[ ,]+([\w-]+) *(?:,|$)|#([\w:.-]+)""")
_NAME = re.compile(r"""\b(?:name|title) *= *(?:"([^"]*)"|'([^']*)')""")
_CLASS = re.compile(r"(?:^|[{ ]\.)([A-Za-z]+)\b")
_OPTION = re.compile(r"[ \t>]*+(?::|#\| )([\w-]+):(?:\s+(.*)|$)")
_YAML_OPTION = re.compile(r"[ \t>]*+([\w-]+):\s+(.*)")
_HEADING = re.compile(r"\s*#{1,6} +(.*)")


class _Container(NamedTuple):
    """A fence or a div."""

    info: str  # what follows its opening marks
    span: Span


class Labelled:
    """`prose` is the file without comments and code blocks."""

    def __init__(self, lines: Sequence[str], fences: Fences, prose: str) -> None:
        self._lines, self._text = lines, _UNREAD.sub(lambda found: " " * len(found[0]), prose)
        self._shown = prose.split("\n")
        fenced = (_Container(info.strip(), span) for info, span in fences.closed)
        self._containers = [*fenced, *_divs(self._shown)]

    def blocks(self) -> Iterator[Statement]:
        yield from environments(self._text) if "\\label" in self._text else ()
        yield from self._displays()
        for container in self._containers:
            if block := self._directive(container) or self._div(container):
                yield block._replace(labels=(*block.labels, *self._target_above(block.span)))

    def marks(self) -> Iterator[Label]:
        """Those of sections, figures and other directives too."""
        yield from latex_references.label_marks(self._text)
        for number, line in enumerate(self._text.split("\n"), 1):
            if "#" in line:
                names = _ID.findall(line) + _BOOKDOWN_LABEL.findall(line)
                yield from (Label(name, number) for name in names)
            if target := _TARGET.match(line):
                yield Label(target[1], number)
        for container in self._containers:
            yield from self._option_labels(container.span)

    def _displays(self) -> Iterator[Statement]:
        text, lines = self._text, LineNumbers(self._text)
        for start, end in display_offsets(text):
            labels = _BOOKDOWN_LABEL.findall(text, start, end)
            if text[start] == "$" and (after := _AFTER_DISPLAY.match(text, end)):
                labels, end = [after["myst"] or after["id"], *labels], after.end()
            span = lines.span(start, end)
            if labels := [*labels, *self._target_above(span)]:
                yield Statement("equation", "math", span, tuple(labels))

    def _directive(self, container: _Container) -> Statement | None:
        """MyST's, GitHub's `math` fence, and the chunks of bookdown."""
        info, span = container
        found = _DIRECTIVE.match("{math}" if info == "math" else info)
        if not (found and (known := directive_kind(found[1]))):
            return None
        kind, name = known
        labels = [label.name for label in self._option_labels(span)]
        if kind == "equation":
            body = _UNREAD.sub("", "\n".join(self._lines[span[0] : span[1]]))
            labels += [label.name for label in latex_references.label_marks(body)]
            return Statement(kind, name, span, tuple(labels))
        if chunk := _CHUNK_LABEL.search(_NAME.sub("", found[2])):
            labels += _spellings(name, chunk[chunk.lastindex or 0])
        return Statement(kind, name, span, tuple(labels), found[3].strip() or _name(found[2]))

    def _div(self, container: _Container) -> Statement | None:
        """Quarto's, whose label tells its kind, and bookdown's, whose class does."""
        info, span = container
        if ":::" not in self._lines[span[0] - 1]:
            return None
        attributes = _NAME.sub("", info)
        label = found[1] if (found := re.search(r"#([^\s{}]+)", attributes)) else ""
        classes = [one for one in _CLASS.findall(attributes) if one in THEOREMS or one == "proof"]
        below = (line for line in self._lines[span[0] : min(span[0] + 3, span[1])] if line.strip())
        heading = _HEADING.match(next(below, ""))
        title = _name(info) or (heading[1].strip() if heading else "")
        if "-" in label and (name := PREFIXES.get(label.partition("-")[0])):
            return Statement("theorem", name, span, (label,), title)
        if not classes:
            return None
        labels = _spellings(classes[0], label) if label else ()
        return Statement(
            "proof" if "proof" in classes else "theorem", classes[0], span, labels, title
        )

    def _option_labels(self, span: Span) -> Iterator[Label]:
        in_yaml = self._lines[span[0]].strip() == "---"
        for number in range(span[0] + 1 + in_yaml, span[1]):
            line = self._lines[number - 1]
            option = (_YAML_OPTION if in_yaml else _OPTION).match(line)
            if option and option[1] in ("label", "name") and option[2]:
                yield Label(option[2].strip().strip("\"'"), number)
            elif line.strip() == "---" if in_yaml else not option:
                return

    def _target_above(self, span: Span) -> list[str]:
        above = [line for line in self._shown[max(span[0] - 3, 0) : span[0] - 1] if line.strip()]
        return [target[1]] if above and (target := _TARGET.match(above[-1])) else []


def _divs(shown: Sequence[str]) -> Iterator[_Container]:
    stack: list[tuple[str, str, int]] = []
    for number, line in enumerate(shown, 1):
        if ":::" not in line or not (found := _COLONS.match(line)):
            continue
        if info := found[2].rstrip(": \t\x1f"):
            stack.append((found[1], info, number))
            del stack[: -limits.NESTING]
        elif stack:
            _, info, first = stack.pop()
            yield _Container(info, (first, number))


def _name(attributes: str) -> str:
    return (found[1] or found[2] or "") if (found := _NAME.search(attributes)) else ""


def _spellings(environment: str, label: str) -> tuple[str, ...]:
    """In bookdown, a theorem labelled `x` is referred to as `thm:x`."""
    prefix = _PREFIX_OF.get(environment)
    return (f"{prefix}:{label}", label) if prefix and ":" not in label else (label,)
