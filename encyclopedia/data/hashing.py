"""The hash of selected data. Revisions are made from it, so nothing here may ever change."""

from json.encoder import encode_basestring

from encyclopedia.data.values import Number, Value
from encyclopedia.support.text import digest


def data_digest(value: Value) -> str:
    """The same for any order of keys and any spelling of a number."""
    return digest(_canonical(value))


def canonical_number(text: str) -> str:
    """One exact spelling for each number: no spare zeros, and an exponent only where
    the size is below 1e-6 or at least 1e21."""
    if len(text) <= 21 and "e" not in text and "E" not in text and "000000" not in text:
        short = text.rstrip("0").rstrip(".") if "." in text else text
        return "0" if short == "-0" else short
    from decimal import Decimal

    value = Decimal(text)
    if not value:
        return "0"
    if -6 <= value.adjusted() <= 20:
        whole, _, fraction = f"{value:f}".partition(".")
        return f"{whole}.{fraction.rstrip('0')}".rstrip(".")
    mantissa = f"{value:e}".partition("e")[0]
    return f"{mantissa.rstrip('0').rstrip('.')}e{value.adjusted()}"


def _canonical(value: Value) -> str:
    if isinstance(value, Number):
        return canonical_number(value.text)
    if isinstance(value, str):
        return encode_basestring(value)
    if isinstance(value, dict):
        members = [f"{encode_basestring(key)}:{_canonical(value[key])}" for key in sorted(value)]
        return "{" + ",".join(members) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_canonical, value)) + "]"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    return canonical_number(str(value))
