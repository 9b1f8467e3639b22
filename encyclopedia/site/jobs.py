"""A job makes some files of the site from its payload alone, so it can be skipped or shipped."""

import zlib
from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct, msgpack

from encyclopedia.errors import Note
from encyclopedia.site.theme import Theme

T = TypeVar("T")


class Parts(Struct, frozen=True, array_like=True):
    """What an entry gives to files that it shares with others. Packed, as the cache keeps it."""

    article: bytes  # HTML with the marks of `writers.places`
    search_document: bytes


class Made(Struct, frozen=True):
    files: dict[str, bytes]  # by path in the site
    notes: tuple[Note, ...] = ()
    parts: Parts | None = None


class Job(Struct, frozen=True):
    """A call of `make(theme, payload)`, skipped if the payload and the theme are unchanged."""

    name: str  # unique, and the same from build to build
    make: Callable[[Theme, Any], Made]  # at the top of a module, so that it can be pickled
    payload: object  # anything that msgspec can encode
    entry: str = ""  # the entry that its notes are about


def packed(value: object) -> bytes:
    return zlib.compress(msgpack.encode(value), 1, -zlib.MAX_WBITS)  # the cache has a checksum


def unpacked(data: bytes, kind: type[T]) -> T:
    return msgpack.decode(zlib.decompress(data, -zlib.MAX_WBITS), type=kind)
