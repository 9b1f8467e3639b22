"""Lengths and colours, as CSS writes them."""

import re

from encyclopedia.errors import ReadError
from encyclopedia.formulas.tokens import Stream

_EMS = {"em": 1, "ex": 0.431, "mu": 1 / 18, "pt": 0.1, "bp": 0.1, "px": 0.1, "pc": 1.2}
_EMS |= {"mm": 0.2845, "cm": 2.845, "in": 7.227, "\\jot": 0.3, "\\baselineskip": 1.2}
_EMS |= {"\\arraycolsep": 0.5, "\\fill": 1, "\\parindent": 1.5}
_EMS |= dict.fromkeys(["\\textwidth", "\\linewidth", "\\columnwidth"], 30)
LENGTH = rf"\s*([-+]?)\s*(\d{{0,5}}[.,]?\d*)\s*({'|'.join(map(re.escape, _EMS))})"
_GLUE = rf"{LENGTH}(?:\s*(?:plus|minus)\s*-?[\d.]+\s*(?:fil+|[a-z]{{2}}))*"
_LONGEST = 50  # ems, so that no formula can cover the page
_SCALES = {"rgb": 255, "RGB": 1, "gray": 255}
_CHANNELS = r"(?:\s*(?:\d{1,3}(?:\.\d*)?|\.\d+)\s*(?:,|\Z)){1,3}"


def ems(stream: Stream) -> float:
    """Read the length that comes next, with or without braces, and return it in ems."""
    stream.skip_space()
    if stream.peek() == "{":
        found = re.fullmatch(_GLUE, stream.name())
    elif found := re.match(_GLUE, stream.ahead(40)):
        taken = 0
        while taken < found.end():
            taken += len(stream.take())
    if not found:
        raise ReadError("a length cannot be read", "write it as a number and a unit, such as 2pt")
    size = float(found[2].replace(",", ".").rstrip(".") or 1) * _EMS[found[3]]
    return round(min(size, _LONGEST) * (-1 if found[1] == "-" else 1), 4)


def css_color(model: str, value: str) -> str:
    """Return a colour for CSS. A name stays a name, and a mixture gives its first colour."""
    if re.fullmatch(r"#?[0-9a-fA-F]{6}|#[0-9a-fA-F]{3}", value):
        return "#" + value.removeprefix("#")
    if model in _SCALES and re.fullmatch(_CHANNELS, value):
        parts = [round(float(part) * _SCALES[model]) for part in value.strip(",").split(",")]
        return "#" + "".join(f"{min(part, 255):02X}" for part in (parts * 3)[:3])
    name = re.match(r"[a-zA-Z]+", value)
    # Black would vanish on a dark page.
    return name[0] if name and name[0].lower() != "black" else "inherit"
