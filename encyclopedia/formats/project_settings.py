"""What the settings files of Quarto, bookdown and MyST say of the text that a book hides."""

import re
from collections.abc import Sequence
from typing import Any

from encyclopedia.errors import ReadError

QUARTO = ("_quarto.yml", "_quarto.yaml")
MYST = ("myst.yml", "_toc.yml", "conf.py")
"""A Markdown file at or below one of these is read by MyST."""


def code_settings(profiles: Sequence[str]) -> list[str]:
    """Return the files of a folder that may set options for code cells. Later ones win."""
    of_profiles = [
        f"_quarto-{name}.yml" for name in reversed(profiles) if re.fullmatch(r"[\w.-]+", name)
    ]
    return [*QUARTO, *of_profiles, "_metadata.yml", "_common.R", "index.Rmd"]


def active_profiles(quarto: str, chosen: Sequence[str]) -> tuple[str, ...]:
    """Return the profiles that Quarto turns on under this `_quarto.yml`, given the chosen ones."""
    table = _settings(quarto).get("profile") if "profile" in quarto else None
    if not isinstance(table, dict):
        return tuple(chosen)
    active, groups = [*(chosen or _names(table.get("default")))], table.get("group")
    for group in map(
        _names, groups if isinstance(groups, list) and not _names(groups) else [groups]
    ):
        active += group[:1] if set(active).isdisjoint(group) else ()
    return tuple(active)


def _names(value: object) -> list[str]:
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, str)]


def _settings(text: str) -> dict[str, Any]:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    reader = YAML(typ="base", pure=True)
    reader.allow_duplicate_keys = True
    try:
        value = reader.load(text)
    except (YAMLError, RecursionError) as error:
        line = mark.line + 1 if (mark := getattr(error, "problem_mark", None)) else None
        raise ReadError("it is not valid YAML", "check its indentation and quotes", line) from None
    return value if isinstance(value, dict) else {}
