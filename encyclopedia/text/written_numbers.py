"""The one grammar of written numbers: signs, thousands marks, decimals, exponents and per cents."""

import re
from decimal import Decimal
from functools import cache
from typing import NamedTuple

SIGN = "[-+−]"
PLACE = (
    r"\b(?:(?:sub)?sec(?:tion)?|ch(?:ap(?:ter)?)?|app(?:endix)?|tab(?:le)?|fig(?:ure)?|alg|eqn?"
    r"|equation|thm|theorem|lemma|prop(?:osition)?|cor(?:ollary)?|def(?:inition)?|remark|exercise"
    r"|line|page)s?\.?"
)
"""A word after which digits name a place in a text, and are no quantity. Match it in any case."""
THOUSANDS_MARK = r"\{,\}|,\\!|\\,|[,'’\u00a0\u2009\u202f]"

_SPACE = r"(?:[ ~$\u00a0\u2009\u202f]|\\[,;! ])?"
_EXPONENT = (
    rf"[eE](?P<exponent>{SIGN}?[0-9]{{1,8}})(?![0-9A-Za-z_])"
    rf"|{_SPACE}(?:\\times|\\cdot|[×·⋅x]){_SPACE}10"
    rf"(?:\^\{{?(?P<power>{SIGN}?[0-9]{{1,8}})\}}?|(?P<raised>[⁻⁺]?[⁰¹²³⁴-⁹]{{1,8}}))"
)
_UNIT = (
    rf"[*_`}}]{{0,3}}{_SPACE}(?P<percent>\\?%|\{{?\\percent|per ?cent\b)"
    r"|(?P<scale>[kKM]\b| (?:thousand|million|billion)\b)"
)
_SCALES = {"k": 3, "K": 3, "M": 6, " thousand": 3, " million": 6, " billion": 9}
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺−", "0123456789-+-")


def _grammar(thousands_mark: str, decimal_mark: str) -> str:
    return (
        rf"(?=[.,]?[0-9])(?P<digits>(?P<whole>[1-9][0-9]{{0,2}}(?P<mark>{thousands_mark})"
        r"[0-9]{3}(?![0-9])(?:(?P=mark)[0-9]{3}(?![0-9]))*|[0-9]*+)"
        rf"(?:(?:{decimal_mark})(?P<fraction>[0-9]++))?)(?<=[0-9])(?:{_EXPONENT})?(?:{_UNIT})?"
    )


# In prose, a comma is a decimal mark unless it stands in a list, as in "1,2,3" and "(1,2)".
_COMMA = r"(?<=[0-9])(?<![0-9],[0-9])(?<![0-9],[0-9]{2})(?<![0-9],[0-9]{3})(?:,|\{,\})"
IN_PROSE = _grammar(THOUSANDS_MARK, rf"\.|{_COMMA}(?=[0-9]{{1,6}}(?![0-9)\]}}]|[,.][0-9]))")
"""A number without its sign, as part of a larger expression. `number_from` reads the match."""


class Number(NamedTuple):
    """A written number."""

    written: str  # without its markup
    value: Decimal  # to the digits that were written: 85.80 for "85.80%"
    percent: bool


def number_from(found: re.Match[str], sign: str = "") -> Number:
    """Return the number that a match of the grammar holds."""
    sign = "-" if sign in ("-", "−") else ""
    power = (found["exponent"] or found["power"] or found["raised"] or "").translate(_LOWERED)
    unit = "%" if found["percent"] else found["scale"] or ""
    digits = re.sub(r"\{,\}|,\\!|\\,", ",", found["digits"])
    return Number(
        f"{sign}{digits}{'e' * bool(power)}{power}{unit}",
        Decimal(f"{sign}{_plain_digits(found)}e{int(power or 0) + _SCALES.get(unit, 0)}"),
        unit == "%",
    )


def read_number(text: str) -> Number | None:
    """Return the number that a whole text is, or None. Its decimal mark is the point."""
    found = _standing_alone(".").fullmatch(text.strip().replace("–", "-"))
    return number_from(found, found["sign"]) if found and not found["scale"] else None


def plain_number(text: str, decimal_mark: str) -> str | None:
    """Return a number of a data file as JSON writes it, or None if the text is anything more.

    Markup, units and leading zeros make it more. Revisions depend on where this line is drawn.
    """
    if not (found := _standing_alone(decimal_mark).fullmatch(text)):
        return None
    sign, whole, mark, exponent = found.group("sign", "whole", "mark", "exponent")
    exponent = exponent or ""
    if (
        found.end("exponent" if exponent else "digits") < len(text)
        or (mark and (mark == "_" or mark[1:]))
        or (whole[:1] == "0" and whole != "0")
        or len(exponent.lstrip("+-")) > 4
        or "−" in exponent
    ):
        return None
    return "-" * (sign in ("-", "−")) + _plain_digits(found) + text[found.end("digits") :]


@cache
def _standing_alone(decimal_mark: str) -> re.Pattern[str]:
    """Return the grammar of a number that fills its text, where a space too can group digits."""
    other = "[ _.]" if decimal_mark == "," else "[ _]"
    marks = f"(?![{decimal_mark}])(?:{THOUSANDS_MARK}|{other})"
    return re.compile(f"(?P<sign>{SIGN}?){_grammar(marks, f'[{decimal_mark}]')}")


def _plain_digits(found: re.Match[str]) -> str:
    whole, mark, fraction = found.group("whole", "mark", "fraction")
    whole = whole.replace(mark, "") if mark else whole or "0"
    return f"{whole}.{fraction}" if fraction else whole
