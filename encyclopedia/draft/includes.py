"""The files that a chapter takes in, as it names them."""

import re
from collections.abc import Iterator, Sequence

from encyclopedia.formats.latex.macros import included_files
from encyclopedia.formats.lines import indented_end

BEGINNING = re.compile(r"\\begin\s*\{document\}")
_TOCTREE = re.compile(r"\s*(?:\.\. toctree::|(`{3,}|:{3,}) *\{toctree\})")
_TITLED = re.compile(r"<([^<>]+)>$")
_SHORTCODE = re.compile(r"\{\{< *include +(\S+) *>\}\}")


def of_latex(text: str) -> list[str]:
    """But for those of its preamble."""
    return included_files(BEGINNING.split(text, 1)[-1])


def of_prose(lines: Sequence[str]) -> Iterator[str]:
    """By a toctree of Sphinx or MyST, or by Quarto's shortcode."""
    for number, line in enumerate(lines, 1):
        yield from _SHORTCODE.findall(line)
        if opening := _TOCTREE.match(line):
            closers = (at for at in range(number, len(lines)) if lines[at].strip() == opening[1])
            end = next(closers, number) if opening[1] else indented_end(lines, number)
            for entry in map(str.strip, lines[number:end]):
                if entry and not entry.startswith((":", "---")):
                    yield titled[1] if (titled := _TITLED.search(entry)) else entry
