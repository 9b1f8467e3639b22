"""The macros in force at each line of a file, from the whole document that it is a part of."""

import posixpath
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from encyclopedia.errors import ReadError
from encyclopedia.formats import format_of
from encyclopedia.formats.latex.comments import typeset_text
from encyclopedia.formats.latex.macros import apply, holds, needed_macros
from encyclopedia.formats.latex.preamble_scan import Step, steps
from encyclopedia.formulas.definers import DEFINER
from encyclopedia.formulas.meanings import Meanings
from encyclopedia.model import Macro
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File

_INLINE_CODE = re.compile(r"(?<![`$])(`+)(?!`)[^\n]{1,500}?\1(?![`$])")
_DEEPEST = 50


class InForce:
    """For one file. TeX finds what it reads from `folder`, that of the main file."""

    def __init__(self, files: Files, file: File) -> None:
        main = _main_file(files, file) if _is_tex(file) else file
        self.file, self._folder = file, _folder(files, main)
        self._start = Meanings()
        whole = Meanings()
        for part, step in _reading(files, main, self._folder, whole, [main]):
            if part == file and step is None:
                self._start = whole.copy()
            elif step and not step.until:
                apply(step, whole, part)
        self.theorems = whole.theorems
        self._own = list(_own_steps(files, file, self._folder, self._start.copy()))
        self._known: dict[tuple[int, ...], Meanings] = {}

    def at(self, line: int) -> Meanings:
        """After all that comes before the line."""
        reached = tuple(
            index
            for index, (start, until, _, _) in enumerate(self._own)
            if start < line and not 0 < until < line
        )
        if reached not in self._known:
            if len(self._known) > 100:
                self._known.clear()
            meanings = self._known[reached] = self._start.copy()
            for index in reached:
                _, _, part, step = self._own[index]
                apply(step, meanings, part)
        return self._known[reached]


def in_force(files: Files, file: File) -> InForce:
    return files.once(("macros", file), lambda own: InForce(own, file))


def macros_for(files: Files, file: File, excerpt: str) -> tuple[Macro, ...]:
    """For a piece whose line is not known: those at the end of the file."""
    return needed_macros(excerpt, in_force(files, file).at(sys.maxsize).macros)


def read_into(meanings: Meanings, files: Files, file: File) -> None:
    """All that a file defines, with the files that it reads."""
    for part, step in _reading(files, file, _folder(files, file), meanings, [file]):
        if step and not step.until:
            apply(step, meanings, part)


def _is_tex(file: File) -> bool:
    return format_of(file.path).name in ("latex", "code")


def _folder(files: Files, file: File) -> str:
    return posixpath.dirname(file.path.removeprefix(files.sources.get(file.repo).repository.prefix))


def _reading(
    files: Files, file: File, folder: str, meanings: Meanings, seen: list[File], depth: int = 0
) -> Iterator[tuple[File, Step | None]]:
    """Each step in the order that TeX meets it, and None where a file starts.

    The caller applies them to `meanings`, whose flags decide which files are read.
    """
    yield file, None
    for step in _steps(files, file):
        if step.definition:
            yield file, step
        elif depth < _DEEPEST and holds(step, meanings):
            part = _included(files, file, folder, step.file)
            if part and part not in seen:
                seen.append(part)
                yield from _reading(files, part, folder, meanings, seen, depth + 1)


def _own_steps(
    files: Files, file: File, folder: str, meanings: Meanings
) -> Iterator[tuple[int, int, File, Step]]:
    """With the lines of `file` between which each holds."""
    seen = [file]
    for step in _steps(files, file):
        if step.definition:
            apply(step, meanings, file)
            yield step.line, step.until, file, step
        elif holds(step, meanings) and (read := _included(files, file, folder, step.file)):
            if read in seen:
                continue
            seen.append(read)
            for part, inner in _reading(files, read, folder, meanings, seen):
                if inner and not inner.until:
                    apply(inner, meanings, part)
                    yield step.line, 0, part, inner


def _included(files: Files, file: File, folder: str, name: str) -> File | None:
    snapshot = files.sources.get(file.repo)
    for base in dict.fromkeys([folder, _folder(files, file)]):
        with suppress(ReadError):
            if snapshot.has(path := posixpath.normpath(posixpath.join(base, name))):
                _steps(files, found := files.file(file.repo, path))
                return found
    return None


def _main_file(files: Files, file: File) -> File:
    """The file that one would give TeX. It may only set options, and read the real one."""
    if _has_class(files, file):
        return file
    paths = files.sources.get(file.repo).glob("**/*.tex")
    own = _folder(files, file) + "/"
    above = [path for path in paths if own.startswith(posixpath.join(posixpath.dirname(path), ""))]
    for path in above:
        with suppress(ReadError):
            main = files.file(file.repo, path)
            if _has_class(files, main) and file in _parts(files, main):
                return main
    return file


def _has_class(files: Files, file: File) -> bool:
    names = (step.file for part in _parts(files, file) for step in _steps(files, part))
    return any(name.endswith(".cls") and name != "subfiles.cls" for name in names)


def _parts(files: Files, main: File) -> set[File]:
    def find(files: Files) -> set[File]:
        reading = _reading(files, main, _folder(files, main), Meanings(), [main])
        return {part for part, step in reading if step is None}

    return files.once(("parts", main), find)


def _steps(files: Files, file: File) -> list[Step]:
    def remembered(files: Files) -> list[Step]:
        return files.recall("macros", list[Step], file, partial(_scanned, files, file))

    return files.once(("steps", file), remembered)


def _scanned(files: Files, file: File) -> list[Step]:
    document = files.document(file)
    text = "\n".join(document.lines)
    if _is_tex(file):
        return steps(typeset_text(text))
    if not DEFINER.search(text):
        return []
    found = steps(_INLINE_CODE.sub("", document.prose.with_code), scoped=False)
    return [step for step in found if step.definition]
