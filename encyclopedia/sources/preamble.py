"""Labelled equations and theorems of LaTeX sources, with the macros that they need."""

from __future__ import annotations

import posixpath
from contextlib import suppress
from functools import partial

from encyclopedia.errors import ReadError, nearest
from encyclopedia.formats.latex import macros as latex
from encyclopedia.formats.markdown.outline import cut
from encyclopedia.identity import excerpt_digest
from encyclopedia.kinds.kind import Found
from encyclopedia.model import Macro, Record, Span
from encyclopedia.sources.files import Library
from encyclopedia.sources.snapshot import File
from encyclopedia.stamps.shapes import Shape
from encyclopedia.stamps.trail import Block


def labelled(library: Library, file: File, label: str) -> Found:
    spans = library.parse(file, latex.labelled_blocks)
    if label not in spans:
        cause = f'no equation or theorem has the label "{label}" in {library.at(file)}'
        raise ReadError(cause, nearest(label, spans, "labels") or "give it a \\label")
    return latex_found(library, file, label, "labelled", spans[label])


def latex_found(library: Library, file: File, name: str, shape: Shape, span: Span) -> Found:
    text = cut(library.lines(file), span)
    macros = macros_for(library, file, text)
    record = Record(
        "equation", name, text, excerpt_digest(text, macros), syntax="latex", macros=macros
    )
    return Found(record, file, (Block(shape, text),), (span,))


def macros_for(library: Library, file: File, excerpt: str) -> tuple[Macro, ...]:
    defined = library.once(("macros", file), partial(_defined, library, file))
    return latex.needed_macros(excerpt, defined)


def _defined(library: Library, file: File) -> dict[str, Macro]:
    """The macros of the whole document that the file is a part of."""
    macros: dict[str, Macro] = {}
    for part in _document(library, file):
        macros.update(library.parse(part, _macros))
    return macros


def _document(library: Library, file: File) -> list[File]:
    if "\\documentclass" not in library.text(file):
        snapshot = library.sources.get(file.repo)
        for path in snapshot.glob("**/*.tex"):
            with suppress(ReadError):
                main = snapshot.file(path)
                is_above = file.path.startswith(posixpath.dirname(main.path))
                if is_above and any("\\documentclass" in line for line in library.lines(main)):
                    parts = _parts(library, main)
                    if file in parts:
                        return parts
    return _parts(library, file)


def _parts(library: Library, main: File) -> list[File]:
    """A file after all that it reads. TeX finds each from the folder of the main file."""
    snapshot = library.sources.get(main.repo)
    folder = posixpath.dirname(main.path.removeprefix(snapshot.repository.prefix))
    parts = [main]
    for part in parts:
        for name in library.parse(part, _included):
            with suppress(ReadError):
                path = posixpath.normpath(posixpath.join(folder, name))
                if snapshot.has(path) and (found := snapshot.file(path)) not in parts:
                    library.lines(found)
                    parts.append(found)
    return [*parts[1:], main]


def _macros(lines: list[str]) -> dict[str, Macro]:
    return latex.macros("\n".join(lines))


def _included(lines: list[str]) -> list[str]:
    return latex.included_files("\n".join(lines))
