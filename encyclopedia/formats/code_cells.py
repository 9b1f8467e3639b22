"""Whether a book prints a cell of code, by the options of Quarto, knitr and Jupyter Book."""

import re
from collections.abc import Mapping

from encyclopedia.formats.hiding import COMPUTED, UNDECIDED, Hidden, undecided
from encyclopedia.model import Pairs

_OPTION = re.compile(r"""(?<![\w.-])(echo|include)["']?[ \t]*[=:][ \t]*([^,}\n#>]*)""")
_QUOTED_VALUE = re.compile(r"""(?<!echo)(?<!include)[=:][ \t]*(?:"[^"\n]*"|'[^'\n]*')""")
_IN_YAML = re.compile(r"^[ \t]*(?:execute|opts_chunk):(.*(?:\n(?:[ \t].*|$))*)", re.MULTILINE)
_IN_R = re.compile(r"^[^#\n]*opts_chunk\$set\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)", re.MULTILINE)
_REMOVED = re.compile(r"\bremove[-_](?:(cell)|input)\b|:(?:(hide)|hide-code):")
_VALUES = {
    **dict.fromkeys(["true", "t", "yes", "fenced"], True),
    **dict.fromkeys(["false", "f", "no"], False),
}
_FIX = "write TRUE or FALSE there"


def default_options(text: str) -> Pairs:
    """Return the `echo` and `include` that a settings file or a document sets for its cells."""
    settings = [*_IN_YAML.findall(text), *(_IN_R.findall(text) if "opts_chunk$" in text else ())]
    return tuple(pair for setting in settings for pair in _options(setting))


def hidden_cell(start: int, end: int, options: str, defaults: Mapping[str, str]) -> Hidden | None:
    """Return the cell as hidden, unless its options leave its code in the book."""
    own = {**defaults, **dict(_options(options))}
    include, echo = (_VALUES.get(own.get(name, "true").lower()) for name in ("include", "echo"))
    removed = _REMOVED.search(options)
    if include is False or (removed and removed.lastindex):
        return Hidden(start, end)
    if echo is False or removed:
        return Hidden(start, end, COMPUTED, is_searched=True)  # its label and caption are printed
    if include and echo:
        return None
    name = "echo" if include else "include"
    return undecided(start, end, f"{name} = {own[name]}", _FIX, UNDECIDED)


def _options(text: str) -> list[tuple[str, str]]:
    found = _OPTION.findall(_QUOTED_VALUE.sub("=", text))
    return [(name, value.strip("\"' \t)")) for name, value in found]
