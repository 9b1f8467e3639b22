"""Where a Markdown file refers to labels, in any dialect."""

import re
from collections.abc import Iterator

from encyclopedia.formats.latex import references as latex_references
from encyclopedia.formats.lines import Label, LineNumbers
from encyclopedia.formats.markdown.labels import PREFIXES
from encyclopedia.formats.roles import REFERRING_ROLE, role_target

_CODE = r"(?P<ticks>`++)(?:[^`\n]++|\n(?![ \t]*\n)|(?!(?P=ticks)(?!`))`++){0,200}+(?P=ticks)"
_ROLE_OR_CODE = re.compile(rf"\{{{REFERRING_ROLE}\}}`(?P<role>[^`]{{1,999}})`|\\`|{_CODE}|`+")
_PREFIX = "|".join([*PREFIXES, "eq", "sec", "fig", "tbl", "lst"])
_REFERENCE = re.compile(
    rf"@(?<![^\W_]@)(?<![\\/]@)(?P<quarto>(?i:{_PREFIX})[-:]\w(?:\w|[:.-](?=\w))*)"
    r"|\\@ref\((?P<bookdown>[^()\s]+)\)"
    r"|\]\((?:project:)?[^\s():#]{0,999}+#(?P<link>[^\s()]{1,999}+)\)"
    r"|\[\]\((?<!!\[\]\()(?P<bare>[\w:-]+)\)"
    r"|<project:#(?P<project>[^\s<>]+)>"
)


def references(prose: str) -> list[Label]:
    """`prose` has no comments or code blocks, but has its inline code."""
    lines, found = LineNumbers(prose), []

    def blanked(code: re.Match[str]) -> str:
        if code["role"]:
            found.append(Label(role_target(code["role"]), lines.at(code.end())))
        return " " + "\n" * code[0].count("\n")

    words = _ROLE_OR_CODE.sub(blanked, prose)
    found += [*_in_words(words), *latex_references.references(words)]
    return sorted(found, key=lambda label: label.line)


def _in_words(words: str) -> Iterator[Label]:
    lines = LineNumbers(words)
    for found in _REFERENCE.finditer(words):
        name = found[found.lastgroup or 0]
        # Quarto capitalises what it prints for `@Thm-x`.
        yield Label(
            name[0].lower() + name[1:] if found["quarto"] else name, lines.at(found.start())
        )
