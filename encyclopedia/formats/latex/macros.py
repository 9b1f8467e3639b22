"""The commands that a LaTeX source defines, and the files that it reads."""

import re
from collections.abc import Mapping

from encyclopedia.formats.latex.comments import typeset_text
from encyclopedia.model import Macro

THEOREM_NAME = "@theorem"
"""The macro by which the parser is told what a document calls the quoted theorem."""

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
    body, position = argument_at(text, position)
    if body is None:
        return None, position
    if how == "DeclareMathOperator":
        return Macro(name, f"\\operatorname{found['star']}{{{body}}}"), position
    if how == "DeclarePairedDelimiter":
        closer, position = argument_at(text, position)
        # The optional argument is a size, which \left and \right make needless.
        return Macro(name, f"\\left{body or '.'} #2\\right{closer or '.'}", 2, ""), position
    return Macro(name, body, count, default), position


def argument_at(text: str, position: int) -> tuple[str | None, int]:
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
