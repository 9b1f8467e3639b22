"""The equations and theorems of a LaTeX source, by their labels."""

import re
from dataclasses import dataclass, field

from encyclopedia.formats.latex.comments import typeset_text
from encyclopedia.model import Span
from encyclopedia.support import limits

EQUATIONS = frozenset(
    ["equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray", "displaymath"]
)
_THEOREM_NAMES = {
    "Theorem": "thm theo",
    "Lemma": "lem",
    "Proposition": "prop",
    "Corollary": "cor coro",
    "Definition": "def defn defi dfn",
    "Remark": "rem rmk",
    "Conjecture": "conj",
    "Assumption": "assump asm",
    "Example": "ex exmp",
    "Observation": "obs",
    "Hypothesis": "hyp",
    **dict.fromkeys(["Claim", "Axiom", "Fact", "Property", "Problem", "Exercise", "Principle"], ""),
}
THEOREMS = {
    name: title
    for title, short in _THEOREM_NAMES.items()
    for name in (title.lower(), *short.split())
}
"""The title of each usual environment, by its name."""
_NEVER_THEOREMS = re.compile(
    r"document|appendi\w+|\w*(?:figure|table)|tabular\w*|itemize|enumerate|description|minipage"
    r"|center|frame|split|aligned(?:at)?|gathered|\w?cases|array|\w*matrix|algorithm\w*"
)
_STRUCTURE = re.compile(
    r"\\(?:(begin|end|label)\s*(?:\[\w*\])?\{([^{}]*)\}|([\[\]])|[\\$])|(\$\$)|\$[^$]+\$"
)
_THEOREM_DECLARATION = re.compile(
    r"\\(?:(?:sp)?newtheorem\*?|declaretheorem(?:\[[^\[\]]*\])?)\s*\{([^{}]*)\}"
)
_ONLY_A_TITLE = re.compile(r"\s*(?:\[[^\n]*\]\s*)?")


@dataclass
class _Open:
    name: str
    line: int
    body: int  # the offset at which it starts
    labelled: bool  # whether the labels inside it name it
    labels: list[str] = field(default_factory=list)


def labelled_blocks(source: str) -> dict[str, Span]:
    """The innermost equation or theorem around each label. Of two equal labels, the first."""
    text = typeset_text(source)
    known = {*EQUATIONS, *THEOREMS, *_THEOREM_DECLARATION.findall(text)}
    known |= {"subequations", "restatable", "[", "$$"}
    blocks: dict[str, Span] = {}
    stack: list[_Open] = []
    line, counted = 1, 0
    for found in _STRUCTURE.finditer(text):
        line += text.count("\n", counted, found.start())
        counted = found.start()
        action, name = _action(found, stack)
        if action == "begin":
            stack.append(_Open(name, line, found.end(), name.rstrip("*") in known))
            del stack[: -limits.NESTING]
        elif action == "label":
            _attach(name, stack, text, found.start())
        elif action == "end" and any(block.name == name for block in stack):
            while (block := stack.pop()).name != name:
                pass
            for label in block.labels:
                blocks.setdefault(label, (block.line, line))
    return blocks


def _action(found: re.Match[str], stack: list[_Open]) -> tuple[str, str]:
    if found[1]:
        return found[1], found[2].strip()
    if found[3]:
        return ("begin" if found[3] == "[" else "end"), "["
    if found[4]:
        return ("end" if stack and stack[-1].name == "$$" else "begin"), "$$"
    return "", ""


def _attach(label: str, stack: list[_Open], text: str, at: int) -> None:
    # A class file may declare the theorem. It shows by a label right after its opening.
    if stack and at - (top := stack[-1]).body < 500 and not top.labelled:
        opens_it = _ONLY_A_TITLE.fullmatch(text, top.body, at)
        top.labelled = bool(opens_it) and not _NEVER_THEOREMS.fullmatch(top.name.rstrip("*"))
    for block in reversed(stack):
        if block.labelled:
            block.labels.append(label)
            return
