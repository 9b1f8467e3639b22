"""What the settings files of Quarto, bookdown and MyST say of the text that a book hides."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from encyclopedia.errors import ReadError
from encyclopedia.formats.hiding import HTML_FORMATS
from encyclopedia.model import Pairs

Settings = Mapping[str, Any]

QUARTO = ("_quarto.yml", "_quarto.yaml")
MYST = ("myst.yml", "_toc.yml", "conf.py")
"""A Markdown file at or below one of these is read by MyST."""

_MAY_HIDE = re.compile(r"\b(?:profile|echo|include|metadata-files|format)[\"' ]*:")
_OTHER_FORMATS = {
    "pdf": ("pdf", "latex"),
    "beamer": ("beamer", "pdf", "latex"),
    "typst": ("typst",),
    "docx": ("docx",),
    "epub": ("epub", "html"),
}


def code_settings(profiles: Sequence[str]) -> list[str]:
    """Return the files of a folder that may set options for code cells. Later ones win."""
    names = (name for name in reversed(profiles) if re.fullmatch(r"[\w.-]+", name))
    of_profiles = [f"_quarto-{name}.yml" for name in names]
    return [*QUARTO, *of_profiles, "_metadata.yml", "_common.R", "index.Rmd"]


def active_profiles(quarto: Settings, chosen: Sequence[str]) -> tuple[str, ...]:
    """Return the profiles that Quarto turns on under this `_quarto.yml`, given the chosen ones."""
    table = quarto.get("profile")
    if not isinstance(table, dict):
        return tuple(chosen)
    active, groups = [*(chosen or texts(table.get("default")))], table.get("group")
    groups = groups if isinstance(groups, list) and not texts(groups) else [groups]
    for group in map(texts, groups):
        active += group[:1] if set(active).isdisjoint(group) else ()
    return tuple(active)


def output_formats(quarto: Settings) -> tuple[str, ...]:
    """Return the names of the book's format: HTML, unless it is only made in others."""
    listed = quarto.get("format")
    # An extension's format is called as in "acm-pdf".
    written = texts([*listed] if isinstance(listed, dict) else listed)
    names = [one.rpartition("-")[2] for one in written]
    is_other = names and all(name in _OTHER_FORMATS for name in names)
    return _OTHER_FORMATS[names[0]] if is_other else HTML_FORMATS


def code_options(settings: Settings, formats: Sequence[str]) -> Pairs:
    """Return the `echo` and `include` that settings or front matter set. Later ones win."""
    by_format = _table(settings, "format")
    own = [_table(by_format, name) for name in by_format if str(name).rpartition("-")[2] in formats]
    return tuple(
        (name, table[name])
        for scope in (settings, *own)
        for table in (_table(_table(scope, "knitr"), "opts_chunk"), scope, _table(scope, "execute"))
        for name in ("echo", "include")
        if isinstance(table.get(name), str)
    )


def _table(settings: Settings, key: str) -> Settings:
    return value if isinstance(value := settings.get(key), dict) else {}


def texts(value: object) -> list[str]:
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, str)]


def settings_on_hiding(text: str) -> Settings:
    """Return a YAML file's settings. One that says nothing of what is hidden is not parsed."""
    value = read_yaml(text) if _MAY_HIDE.search(text) else None
    return value if isinstance(value, dict) else {}


def read_yaml(text: str) -> object:
    """Read YAML with every value as text, whatever its tags."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    reader = YAML(typ="base", pure=True)
    reader.allow_duplicate_keys = True
    try:
        return reader.load(text.replace("\xa0", " "))
    except (YAMLError, RecursionError) as error:
        line = mark.line + 1 if (mark := getattr(error, "problem_mark", None)) else None
        raise ReadError("it is not valid YAML", "check its indentation and quotes", line) from None
