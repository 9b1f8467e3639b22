"""LaTeX sources: where their labelled blocks stand, and the commands that they define."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from encyclopedia.formulas.tokens import VERBATIM
from encyclopedia.model import Macro, Span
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
_UNREAD = re.compile(VERBATIM + r"|\\[\\%]|%.*")
_CONDITIONAL = re.compile(
    r"\\[\\%]|%.*|\\(?:newif|let)\s*\\if[a-zA-Z@]*(?:\s*=?\s*\\if[a-z]+)?"
    r"|\\(if(?!f\b|thenelse)[a-zA-Z@]*+(?!\{)|else|fi)(?![a-zA-Z])"
)
_STRUCTURE = re.compile(
    r"\\(?:(begin|end|label)\s*(?:\[\w*\])?\{([^{}]*)\}|([\[\]])|[\\$])|(\$\$)|\$[^$]+\$"
)
_THEOREM_DECLARATION = re.compile(
    r"\\(?:(?:sp)?newtheorem\*?|declaretheorem(?:\[[^\[\]]*\])?)\s*\{([^{}]*)\}"
)
_ONLY_A_TITLE = re.compile(r"\s*(?:\[[^\n]*\]\s*)?")
_NAME = r"\\(?P<name>[a-zA-Z@]+|[^a-zA-Z\s])"
_DEFINER = re.compile(
    r"\\(?P<how>(?:new|renew|provide)command|DeclareRobustCommand|DeclareMathOperator"
    r"|DeclarePairedDelimiter|[gex]?def|let)(?![a-zA-Z])(?P<star>\*?)\s*+"
    rf"(?P<brace>\{{\s*)?{_NAME}(?(brace)\s*\}})"
)
_COUNT_AND_DEFAULT = re.compile(r"\s*\[\s*(\d)\s*\](?:\s*\[((?:[^\[\]{}]|\{[^{}]*\})*+)\])?")
_PARAMETERS = re.compile(r"\s*((?:#[1-9])*)(?=\s*\{)")
_ALIAS = re.compile(r"\s*=?\s*" + _NAME)
_ARGUMENT_START = re.compile(r"\s*(\\[a-zA-Z]+|\\?\S)")
_BRACE = re.compile(r"\\.|[{}]")
_COMMAND = re.compile(_NAME)
_INCLUDE = re.compile(
    r"\\(input|include|subfile|usepackage|RequirePackage)(?![a-zA-Z])\s*+"
    r"(?:(?:\[[^\[\]]*\]\s*)?\{([^{}]*)\}|([\w./-]+))"
)


def typeset_text(text: str) -> str:
    r"""Without comments, verbatim text and `\iffalse` branches. Lines keep their numbers."""
    return without_false_branches(_UNREAD.sub(_unless_unread, text), "\n")


def without_false_branches(text: str, line_end: str = "") -> str:
    """`line_end` is left for each line that goes."""
    if "\\iffalse" not in text:
        return text
    kept, position, depth = [], 0, 0
    for found in _CONDITIONAL.finditer(text):
        word = found[1] or ""
        if not depth:
            if word == "iffalse":
                kept.append(text[position : found.start()])
                position, depth = found.start(), 1
        elif word.startswith("if"):
            depth += 1
        elif word == "fi" or (word == "else" and depth == 1):
            depth -= 1
            if not depth:
                kept.append(line_end * text.count("\n", position, found.end()))
                position = found.end()
    return "".join(kept) + text[position:]


def _unless_unread(found: re.Match[str]) -> str:
    if found["web"] or found[0] in ("\\\\", "\\%"):
        return found[0]
    return "\n" * found[0].count("\n")


@dataclass
class _Open:
    name: str
    line: int
    body: int  # the offset at which it starts
    labelled: bool  # whether the labels inside it name it
    labels: list[str] = field(default_factory=list)


def labelled_blocks(lines: list[str]) -> dict[str, Span]:
    """The innermost equation or theorem around each label. Of two equal labels, the first."""
    text = typeset_text("\n".join(lines))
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


def macros(text: str) -> dict[str, Macro]:
    """The commands that a source defines, as they stand at its end."""
    text = typeset_text(text)
    defined: dict[str, Macro] = {}
    aliases: dict[str, str] = {}  # of commands that were not defined here at the time
    position = 0
    while found := _DEFINER.search(text, position):
        name, position = found["name"], found.end()
        if found["how"] == "let":
            if (alias := _ALIAS.match(text, position)) and alias["name"] != "relax":
                old = defined.get(alias["name"])
                if old is None:
                    aliases[name] = alias["name"]
                    old = Macro(name, "\\" + alias["name"])
                defined[name] = Macro(name, old.body, old.arguments, old.default)
            continue
        macro, position = _definition(found, text)
        if macro and not (found["how"] == "providecommand" and name in defined):
            defined[name] = macro
            aliases.pop(name, None)
    for name, original in aliases.items():
        if original in defined:
            defined[name] = Macro(name, f"\\primitive\\{original}")
    return defined


def _definition(found: re.Match[str], text: str) -> tuple[Macro | None, int]:
    """The macro that starts at `found`, if it is of a form that we expand, and its end."""
    how, name, position = found["how"], found["name"], found.end()
    count, default = 0, None
    if how.endswith("def"):
        if not (parameters := _PARAMETERS.match(text, position)):
            return None, position
        count, position = len(parameters[1]) // 2, parameters.end()
    elif options := _COUNT_AND_DEFAULT.match(text, position):
        count, default, position = int(options[1]), options[2], options.end()
    body, position = _argument(text, position)
    if body is None:
        return None, position
    if how == "DeclareMathOperator":
        return Macro(name, f"\\operatorname{found['star']}{{{body}}}"), position
    if how == "DeclarePairedDelimiter":
        closer, position = _argument(text, position)
        # The optional argument is a size, which \left and \right make needless.
        return Macro(name, f"\\left{body or '.'} #2\\right{closer or '.'}", 2, ""), position
    return Macro(name, body, count, default), position


def _argument(text: str, position: int) -> tuple[str | None, int]:
    if not (start := _ARGUMENT_START.match(text, position)):
        return None, len(text)
    if start[1] != "{":
        return start[1], start.end()
    depth = 1
    for brace in _BRACE.finditer(text, start.end()):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if not depth:
            # Spaces are folded, so that wrapping a definition anew changes no revision.
            return re.sub(r"\s+", " ", text[start.end() : brace.start()]), brace.end()
    return None, len(text)


def included_files(text: str) -> list[str]:
    """The files that a source reads, in order, with the suffix that TeX would add."""
    names = []
    for command, braced, bare in _INCLUDE.findall(typeset_text(text)):
        if command in ("usepackage", "RequirePackage"):
            names += [f"{name.strip()}.sty" for name in braced.split(",") if name.strip()]
        elif name := (braced or bare).strip().strip('"'):
            names.append(name if re.search(r"\.[a-zA-Z]{2,4}$", name) else f"{name}.tex")
    return list(dict.fromkeys(names))


def needed_macros(excerpt: str, macros: Mapping[str, Macro]) -> tuple[Macro, ...]:
    """Those that the excerpt uses, directly or through others, by name."""
    needed: dict[str, Macro] = {}
    unread = [typeset_text(excerpt)]
    while unread:
        for name in _COMMAND.findall(unread.pop().replace("\\\\", " ")):
            if name in macros and name not in needed:
                macro = needed[name] = macros[name]
                unread += [macro.body, macro.default or ""]
    return tuple(needed[name] for name in sorted(needed))
