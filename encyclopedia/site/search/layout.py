"""Which file of the index holds what. search-store.js finds the files by the same rules."""

import zlib

import msgspec


def stable_hash(key: str) -> int:
    return zlib.crc32(key.encode())


def power_of_two(at_least: float) -> int:
    count = 1
    while count < at_least:
        count *= 2
    return count


def piece(name: str, data: object) -> tuple[str, bytes]:
    """A path and a script that hands over `data`. Scripts load from file://; JSON does not."""
    return f"search/{name}.js", b"encyclopediaPiece(%b);\n" % msgspec.json.encode(data)
