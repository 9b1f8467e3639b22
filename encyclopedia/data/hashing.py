"""The hash of selected data. Revisions are made from it, so nothing here may ever change."""

from msgspec import Raw, json

from encyclopedia.data.values import Value
from encyclopedia.support.strings import digest

_CANONICAL = json.Encoder(enc_hook=lambda one: Raw(canonical_number(str(one))), order="sorted")


def data_digest(value: Value) -> str:
    """Return a hash that is the same for any order of keys and any spelling of a number."""
    return digest(_CANONICAL.encode(value))


def canonical_number(text: str) -> str:
    """Return the one exact spelling of a number.

    It has no spare zeros, and an exponent only where the size is below 1e-6 or at least 1e21.
    """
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
