"""Displayed formulas, which Markdown and LaTeX write alike."""

import re
from collections.abc import Iterator

from encyclopedia.model import Span

_IN_PARAGRAPH = r"(?:[^\n]|\n(?![ \t]*\n))"
_DISPLAY = re.compile(
    rf"""
      `[^`\n]*` | \\[\\$]
    | (?P<display>
          \$\$ {_IN_PARAGRAPH}+? \$\$
        | \$\$ [ \t]* \n (?:\\text\w*\{{[^{{}}]*\}}|[^$])++ \$\$
        | \\\[ (?:(?!\\\[(?!\d)){_IN_PARAGRAPH})+? \\\]
        | \\begin\{{(?P<name>(?:equation|align|alignat|flalign|gather|multline|eqnarray)\*?)\}}
          (?:(?!\\begin\{{(?P=name)\}}){_IN_PARAGRAPH})+? \\end\{{(?P=name)\}}
      )
    """,
    re.VERBOSE,
)
_TAG = re.compile(r"\\tag\*?\s*\{([^{}]*)\}")


def displays(text: str) -> Iterator[tuple[str, Span]]:
    """Each displayed formula, with its lines."""
    line, position = 1, 0
    for match in _DISPLAY.finditer(text):
        if match["display"]:
            line += text.count("\n", position, match.start())
            position = match.start()
            yield match[0], (line, line + match[0].count("\n"))


def tagged(text: str) -> list[tuple[str, Span]]:
    return [(tag.strip(), span) for tex, span in displays(text) for tag in _TAG.findall(tex)]
