"""Web addresses that stand bare in a sentence."""

import re

WITHOUT_SCHEME = re.compile(
    r"(?<![^\s*_~(])(?P<web>www)\.[\w-]++(?:\.[^\W_][\w-]*+)++(?!@)(?:[/?#:][^\s<>\"]*)?"
    r"|(?<![\w.+@/-])(?:mailto:)?[\w.+-]++@(?:[a-zA-Z0-9_-]++\.)+[a-zA-Z]++(?![\w@+-]|:\S)"
)
"""GitHub links these too: "www." and mail addresses."""
_ADDRESS_END = ".,;:!?*_~'’”"


def trimmed_address(address: str) -> str:
    """Return a web address without the punctuation of the sentence around it."""
    surplus = {b: address.count(b) - address.count(a) for a, b in ("()", "[]", "{}")}
    end = len(address)
    while end and ((last := address[end - 1]) in _ADDRESS_END or surplus.get(last, 0) > 0):
        if last in surplus:
            surplus[last] -= 1
        end -= 1
    return address[:end]
