"""From the built site to the bytes of a PDF."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from encyclopedia import paths
from encyclopedia.errors import Problem, ReadError, Report, refusal
from encyclopedia.model import Edition, Page
from encyclopedia.pdf.reading import read_page
from encyclopedia.site.lists.entries import alphabetical
from encyclopedia.tree import Node
from encyclopedia.writers.typst import glyphs, matter
from encyclopedia.writers.typst.blocks import PageWriter, Setting
from encyclopedia.writers.typst.code import call, string
from encyclopedia.writers.typst.compiler import Press


def make_pdf(
    edition: Edition,
    files: Mapping[str, bytes],
    entries: Sequence[str] | None,
    report: Report,
    templates: Path | None = None,
) -> bytes:
    """`files` is the built site by path, `entries` picks ids, and `templates` is the
    user's own folder of them. Warnings go to `report`. Raises EncyclopediaError.
    """
    every = alphabetical(edition.pages)
    pages = [page for page in every if not entries or page.content.curated.id in entries]
    ids = [page.content.curated.id for page in pages]
    setting = Setting(files, edition.site.url, {paths.markdown_path(each): each for each in ids})
    with TemporaryDirectory(prefix="encyclopedia-") as folder:
        press = Press(Path(folder), templates)
        try:
            try:
                pdf, problems = _print(press, edition, pages, setting)
            except ReadError:
                # Nearly every book compiles, so only a failure pays for trying its parts.
                setting.refused = press.refused(list(setting.risky))
                pdf, problems = _print(press, edition, pages, setting)
        except ReadError as error:
            cause = f"Typst cannot set the book: {error.cause}"
            raise refusal("templates/pdf", cause, error.fix) from None
    report.add(*problems)
    return pdf


def _print(
    press: Press, edition: Edition, pages: Sequence[Page], setting: Setting
) -> tuple[bytes, list[Problem]]:
    code, problems = _code(edition, pages, setting)
    drawings = {
        name: data.decode(errors="replace")
        for name, data in setting.images.items()
        if name.endswith(".svg")
    }
    lacking = press.lacking(code + "".join(drawings.values()))
    stand_ins = {ord(character): glyphs.stand_in(character) for character in lacking}
    for name, data in setting.images.items():
        press.put(name, drawings[name].translate(stand_ins).encode() if name in drawings else data)
    if lacking:
        problems.append(glyphs.missing_glyphs(lacking))
    return press.compile(code.translate(stand_ins)), problems


def _code(edition: Edition, pages: Sequence[Page], setting: Setting) -> tuple[str, list[Problem]]:
    around = PageWriter(setting)
    parts = [matter.front(around, edition, pages)]
    warnings = {"": around.warnings}
    for page in pages:
        entry_id, writer = page.content.curated.id, PageWriter(setting)
        match read_page(setting.files[paths.markdown_path(entry_id)].decode()):
            case [Node("heading", title), Node("paragraph", kind), *body]:
                head = writer.inline(title), writer.inline(kind)
            case body:
                head = matter.title(writer, page.content.curated.title), "[]"
        parts.append(call("entry", string(entry_id), *head, writer.body(body)))
        warnings[f'entry "{entry_id}": '] = writer.warnings
    parts += matter.back(around, edition, pages)
    return "\n".join(parts), [
        Problem("warning", "", None, subject + cause, fix)
        for subject, found in warnings.items()
        for cause, fix in found
    ]
