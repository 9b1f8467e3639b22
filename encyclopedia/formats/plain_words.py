"""A few words of any format without their markup, to name a record by."""

import re
import textwrap
from collections.abc import Callable

from encyclopedia.formats.statements import THEOREMS
from encyclopedia.model import Pairs

LONGEST_READ = 2000
_LONGEST_NAME = 72
_MATH = re.compile(
    r"`[^`]*+`|\\[\\$]|\$\$(?P<display>[^$]++)\$\$|\$(?P<inline>[^$]++)\$(?!\d)"
    r"|\\\((?P<round>.{1,500}?)\\\)|\\\[(?P<square>.{1,500}?[\\=^_].{0,500}?)\\\]"
)
_COMMAND = re.compile(r"\\[a-zA-Z]+")
_HELD = re.compile("\0([0-9]+)\0")
_PARTS = {"sec": "Section", "cha": "Chapter", "chap": "Chapter", "eq": "Equation", "fig": "Figure"}


def around_math(text: str, without_markup: Callable[[str], str]) -> str:
    """Each formula as one line of text, and the rest as `without_markup` gives it."""
    formulas: list[str] = []

    def held(found: re.Match[str]) -> str:
        if not found.lastgroup:
            return found[0]
        formulas.append(_linear(found[found.lastgroup]))
        return f"\0{len(formulas) - 1}\0"

    text = " ".join(text[:LONGEST_READ].replace("\0", "").split())
    text = without_markup(_MATH.sub(held, text))
    return " ".join(_HELD.sub(lambda found: formulas[int(found[1])], text).split())


def _linear(tex: str) -> str:
    """A formula in its document's own commands cannot be read without them."""
    from encyclopedia.formulas.linear import linear

    words = linear(tex)
    is_unread = any(
        linear(f"{command} ") == command[1:] != _plain(command) for command in _COMMAND.findall(tex)
    )
    return "…" if is_unread else words


def _plain(command: str) -> str | None:
    from encyclopedia.formulas.mathml import symbol

    return command[1:] if command.endswith("frac") else symbol(command)


def label_words(label: str) -> str:
    """ "thm:main" gives "Theorem main"."""
    prefix, colon, name = label.strip().partition(":")
    title = colon and (THEOREMS.get(prefix) or _PARTS.get(prefix))
    return f"{title} {name}" if title else label.strip()


def shortened(words: str) -> str:
    short = textwrap.shorten(words[:200], _LONGEST_NAME, placeholder=" …")
    return (
        short
        if short.strip(" …")
        else words[:_LONGEST_NAME].strip() + "…" * bool(words[_LONGEST_NAME:])
    )


def row_name(fields: Pairs, plain: Callable[[str], str]) -> str:
    """Its first cell, which says where, and then its longest, which says what."""
    cells = [cell for _, cell in fields if cell.strip()] or [""]
    named = dict.fromkeys(filter(None, map(plain, (cells[0], max(cells, key=len)))))
    return shortened(": ".join(named))
