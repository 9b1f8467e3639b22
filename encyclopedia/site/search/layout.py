"""Which file of the index holds what. The search scripts find the files by the same rules."""

import math
import zlib

import msgspec


def stable_hash(key: str) -> int:
    return zlib.crc32(key.encode())


def power_of_two(at_least: float) -> int:
    return 1 << math.ceil(math.log2(max(at_least, 1)))


def piece(name: str, data: object) -> tuple[str, bytes]:
    """Return the path and text of a script that holds `data`. JSON cannot load from file://."""
    return f"search/{name}.js", b"encyclopediaPiece(%b);\n" % msgspec.json.encode(data)
