"""The figures that an excerpt embeds. Each is part of its record, and has its own stamp."""

import posixpath
import re
from contextlib import suppress
from pathlib import PurePosixPath
from urllib.parse import unquote

from msgspec.structs import replace

from encyclopedia.errors import Note, ReadError
from encyclopedia.formats import format_named
from encyclopedia.history.shapes import WHOLE_FILE, Excerpt
from encyclopedia.kinds.kind import Found
from encyclopedia.model import Record
from encyclopedia.paths import site_copy
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File
from encyclopedia.support.strings import decode
from encyclopedia.support.svg import safe_svg
from encyclopedia.tree import descendants

_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg")
_FIX = "commit a PNG, JPEG, GIF, WebP or SVG file there"


def with_images(found: Found, files: Files) -> Found:
    record, file = found.record, found.file
    if not file:
        return found
    for written in _targets(record):
        if image := _image(files, file, written):
            record = replace(record, images=(*record.images, (written, _copy(image))))
            found = found._replace(record=record, also=(*found.also, Excerpt(image, WHOLE_FILE)))
        else:
            files.warn(file, [Note(f'no readable image "{written}"', _FIX, found.spans[0][0])])
    return found


def image_files(found: Found) -> dict[str, File]:
    """Return the file of each of a record's images, by its path in the site."""
    wanted = {copy for _, copy in found.record.images}
    return {copy: one.file for one in found.also if (copy := _copy(one.file)) in wanted}


def _copy(image: File) -> str:
    return site_copy(image.path, image.blob, posixpath.splitext(image.path)[1].lower())


def _targets(record: Record) -> list[str]:
    """Return the address of each image once, except those on the web."""
    own = format_named(record.syntax)
    if not (own.parse and any(map(record.text.__contains__, own.scan.image_marks))):
        return []
    try:
        # Without its indent, an item from deep in a list is not taken for code.
        text = f"{record.text.lstrip(' ')}\n\n{record.notes}"
        nodes = descendants(own.parse(text, record.macros, lambda _command: None))
    except ReadError:
        return []
    targets = dict.fromkeys(node.text for node in nodes if node.kind == "image")
    return [target for target in targets if not re.match(r"[a-zA-Z][\w+.-]*:|//", target)]


def _image(files: Files, beside: File, written: str) -> File | None:
    """Return the file of an image. A leading "/" is Sphinx's source folder, somewhere above."""
    relative, folder = unquote(re.split("[?#]", written)[0]), PurePosixPath(beside.path).parent
    starts = [*reversed(folder.parents), folder] if relative.startswith("/") else [folder]
    for start in starts:
        path = posixpath.normpath(f"/{start}/{relative}").lstrip("/")
        with suppress(ReadError):
            image = files.from_top(beside.repo, path)
            if (suffix := posixpath.splitext(image.path)[1].lower()) in _SUFFIXES:
                data = files.sources.get(image.repo).read(image)
                if suffix == ".svg":
                    safe_svg(decode(data))
                return image
    return None
