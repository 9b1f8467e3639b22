"""The macros in force in a LaTeX file, from the whole document that it is a part of."""

import posixpath
from contextlib import suppress
from functools import partial

from encyclopedia.errors import ReadError
from encyclopedia.formats.latex.macros import included_files, macros, needed_macros
from encyclopedia.model import Macro
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File


def macros_for(files: Files, file: File, excerpt: str) -> tuple[Macro, ...]:
    return needed_macros(excerpt, files.once(("macros", file), partial(_in_force, file)))


def _in_force(file: File, files: Files) -> dict[str, Macro]:
    defined: dict[str, Macro] = {}
    for part in _document(files, file):
        defined.update(files.once(("defined in", part), partial(_defined, part)))
    return defined


def _document(files: Files, file: File) -> list[File]:
    if "\\documentclass" not in _source(files, file):
        snapshot = files.sources.get(file.repo)
        for path in snapshot.glob("**/*.tex"):
            with suppress(ReadError):
                if file.path.startswith(posixpath.dirname(snapshot.path_of(path))):
                    main = files.file(file.repo, path)
                    if "\\documentclass" in _source(files, main):
                        parts = files.once(("parts", main), partial(_parts, main))
                        if file in parts:
                            return parts
    return _parts(file, files)


def _parts(main: File, files: Files) -> list[File]:
    """A file after all that it reads. TeX finds each from the folder of the main file."""
    snapshot = files.sources.get(main.repo)
    folder = posixpath.dirname(main.path.removeprefix(snapshot.repository.prefix))
    parts = [main]
    for part in parts:
        for name in included_files(_source(files, part)):
            with suppress(ReadError):
                path = posixpath.normpath(posixpath.join(folder, name))
                if snapshot.has(path) and (found := files.file(main.repo, path)) not in parts:
                    files.document(found)
                    parts.append(found)
    return [*parts[1:], main]


def _defined(file: File, files: Files) -> dict[str, Macro]:
    return macros(_source(files, file))


def _source(files: Files, file: File) -> str:
    return "\n".join(files.document(file).lines)
