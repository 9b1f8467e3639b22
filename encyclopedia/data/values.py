"""The values of a data file, with each number kept as it was written."""

from json.encoder import encode_basestring
from typing import TypeAlias, TypeGuard

from encyclopedia.support.text import composed

Value: TypeAlias = "bool | int | float | str | list[Value] | dict[str, Value] | None"

_INT_DIGITS = 600  # int() may be set to refuse more than 640
_EXPONENT_DIGITS = 8  # Decimal takes no more on a 32-bit machine
_GAPS = frozenset(["", "-", "--", "–", "—", ".", "?", "na", "n/a", "#n/a", "nan", "none"])


class Number(float):
    """A float to compare and plot, whose str() is the file's own digits."""

    __slots__ = ("text",)
    text: str

    def __str__(self) -> str:
        return self.text


def number(text: str) -> Number:
    """From JSON's spelling, NaN or Infinity. Raises OverflowError for an absurd exponent."""
    if ("e" in text or "E" in text) and (
        len(text.lower().partition("e")[2].lstrip("+-0")) > _EXPONENT_DIGITS
    ):
        raise OverflowError(text)
    value = Number(text)
    value.text = text
    return value


def integer(text: str) -> int | Number:
    return int(text) if len(text) <= _INT_DIGITS else number(text)


def is_number(value: object) -> TypeGuard[int | float]:
    return isinstance(value, (int, float)) and not isinstance(value, bool)


def stands_for_a_gap(value: Value) -> bool:
    """Null, or a mark that people put in a column of numbers where they have none."""
    return value is None or (isinstance(value, str) and value.lower() in _GAPS)


def encodable(text: str) -> str:
    """With composed accents, and half a surrogate pair spelled out as JSON spells it."""
    return text if text.isascii() else composed(text.encode("utf-8", "backslashreplace").decode())


def to_json(value: Value) -> str:
    """Compact JSON, with keys in their order and numbers in their spelling."""
    if isinstance(value, str):
        return encode_basestring(value)
    if isinstance(value, Number):
        return value.text
    if isinstance(value, dict):
        members = [f"{encode_basestring(key)}:{to_json(item)}" for key, item in value.items()]
        return "{" + ",".join(members) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(to_json, value)) + "]"
    return "null" if value is None else str(value).lower()


def unused(name: str, taken: dict[str, int]) -> str:
    """`name`, or "name (2)" and so on if it was given out before. Notes it in `taken`."""
    free = name
    while free in taken:
        taken[name] += 1
        free = f"{name} ({taken[name]})"
    taken[free] = 1
    return free
