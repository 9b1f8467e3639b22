"""Expands TeX macros, within bounds."""

from collections.abc import Mapping

from encyclopedia.errors import ReadError
from encyclopedia.formulas.tokens import Stream, tokenize
from encyclopedia.model import Macro

_MOST_TOKENS = 200_000


def expand(tokens: list[str], macros: Mapping[str, Macro]) -> list[str]:
    stream = Stream(tokens)
    expanded: list[str] = []
    budget = _MOST_TOKENS
    while token := stream.take():
        if token == "\\primitive":
            expanded.append(stream.take())
        elif token[0] == "\\" and (macro := macros.get(token[1:])):
            arguments = _arguments(macro, stream)
            budget -= 1 + len(macro.body)
            for part in reversed(tokenize(macro.body)):
                replacement = arguments.get(part, [part])
                stream.push(replacement)
                if (budget := budget - len(replacement)) < 0:
                    raise ReadError(f"{token} expands without end", "check its definition")
        else:
            expanded.append(token)
    return expanded


def _arguments(macro: Macro, stream: Stream) -> dict[str, list[str]]:
    values = []
    if macro.default is not None:
        stream.accept("*")
        given = stream.optional()
        values.append(tokenize(macro.default) if given is None else given)
    while len(values) < macro.arguments:
        values.append(stream.argument())
    if not macro.arguments and macro.name.isalpha() and "\\xspace" not in macro.body:
        stream.skip_space()
    return {f"#{number}": value for number, value in enumerate(values, 1)}
