"""Stamps the selected records, and finds the files of repositories that their pages carry."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from msgspec.structs import replace

from encyclopedia.errors import Note, ReadError
from encyclopedia.formats.markdown import parse_blocks
from encyclopedia.kinds import kind_of
from encyclopedia.kinds.kind import Found
from encyclopedia.model import Content, Record, Stamp
from encyclopedia.paths import site_copy
from encyclopedia.selection.drafts import Draft
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File
from encyclopedia.stamps.shapes import WHOLE_FILE, Block
from encyclopedia.stamps.walk import Excerpt, stamp_all
from encyclopedia.support.svg import safe_svg
from encyclopedia.support.text import decode, short_commit
from encyclopedia.tree import descendants

_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg")
_IMAGE_FIX = "commit a PNG, JPEG, GIF, WebP or SVG file, with or before an edit of the text"


class Stamped(NamedTuple):
    content: Content
    assets: dict[str, File]  # by path in the site


def stamp_entries(files: Files, drafts: Collection[Draft], workers: int = 1) -> list[Stamped]:
    """Raises if a history cannot give a true stamp."""
    stamps, stamped = _stamps(files, drafts, workers), []
    for draft in drafts:
        records: list[Record] = []
        assets: dict[str, File] = {}
        for group in draft.groups:
            own = [_record(files, found, stamps, assets) for found in group]
            records += kind_of(own[0]).ordered(own) if own[1:] else own
        stamped.append(Stamped(replace(draft.content, records=tuple(records)), assets))
    return stamped


def _stamps(files: Files, drafts: Iterable[Draft], workers: int) -> dict[Excerpt, Stamp]:
    by_repo: dict[str, set[Excerpt]] = defaultdict(set)
    for found in (found for draft in drafts for found in draft.found):
        for excerpt in _excerpts(found):
            by_repo[excerpt.file.repo].add(excerpt)
    stamps, faults = {}, []
    for repo, excerpts in by_repo.items():
        try:
            stamps.update(stamp_all(files.sources.get(repo), excerpts, files.cache, workers))
        except ReadError as error:
            cause = f'repository "{repo}": {error.cause}'
            faults.append(files.catalog.problem("error", ("repos", repo), cause, error.fix))
    if faults:
        files.report.add(*faults)
        files.report.stop_on_errors()
    return stamps


def _excerpts(found: Found) -> list[Excerpt]:
    """Each with its line, which tells two blocks of the same words apart."""
    excerpts = found.excerpts
    for index, (block, span) in enumerate(zip(found.blocks, found.spans, strict=False)):
        if block != WHOLE_FILE and found.file:
            excerpts[index] = Excerpt(found.file, Block(block.shape, block.text, span[0]))
    return excerpts


def _record(
    files: Files, found: Found, stamps: Mapping[Excerpt, Stamp], assets: dict[str, File]
) -> Record:
    """The record with its stamps. Its data file or its images are added to `assets`."""
    if not (file := found.file):
        return found.record
    record = replace(found.record, stamps=tuple([stamps[excerpt] for excerpt in _excerpts(found)]))
    record = kind_of(record).stamped(record, file)
    if record.download:
        assets[record.download] = file
    for written in _image_targets(record) if shows_images(record) else ():
        if image := _image(files, record.stamps[0], written):
            assets[image[0]] = image[1]
            record = replace(record, images=(*record.images, (written, image[0])))
        else:
            commit = short_commit(record.stamps[0].commit)
            cause = f'no readable image "{written}" at {commit}, this text\'s stamp'
            files.warn(file, [Note(cause, _IMAGE_FIX, found.spans[0][0])])
    return record


def shows_images(record: Record) -> bool:
    return record.syntax == "markdown" and "![" in record.text


def _image_targets(record: Record) -> list[str]:
    """Each address once, but for those on the web."""
    try:
        # Without its indent, an item from deep in a list is not taken for code.
        nodes = descendants(parse_blocks(record.text.lstrip(" "), curated=False))
    except ReadError:
        return []
    targets = dict.fromkeys(node.text for node in nodes if node.kind == "image")
    return [target for target in targets if not re.match(r"[a-zA-Z][\w+.-]*:|//", target)]


def _image(files: Files, stamp: Stamp, written: str) -> tuple[str, File] | None:
    """Its path in the site, and the image as it was at the text's stamp."""
    relative = unquote(re.split("[?#]", written)[0])
    path = posixpath.normpath(posixpath.join("/", posixpath.dirname(stamp.path), relative))
    suffix, snapshot = posixpath.splitext(path)[1].lower(), files.sources.get(stamp.repo)
    if suffix in _IMAGE_SUFFIXES:
        with suppress(ReadError):
            then = files.once(
                ("snapshot", stamp.repo, stamp.commit),
                lambda _: snapshot.earlier(stamp.commit) if stamp.commit else snapshot,
            )
            file = then.file(then.follow_links(path.lstrip("/")))
            asset_bytes(files, suffix, file)
            return site_copy(path, file.blob, suffix), file
    return None


def read_assets(
    files: Files, assets: Mapping[str, File | bytes], names: Collection[str]
) -> Iterator[tuple[str, bytes]]:
    for name in names:
        if isinstance(file := assets[name], File):
            files.sources.get(file.repo).expect(file)
    return ((name, asset_bytes(files, name, assets[name])) for name in names)


def asset_bytes(files: Files, name: str, asset: File | bytes) -> bytes:
    data = asset if isinstance(asset, bytes) else files.sources.get(asset.repo).read(asset)
    return safe_svg(decode(data)).encode() if name.endswith(".svg") else data
