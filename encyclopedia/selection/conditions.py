"""The settings under which each file is published: profiles, options for code, and switches."""

import posixpath
from collections import ChainMap
from collections.abc import Mapping
from functools import partial
from pathlib import PurePosixPath

from encyclopedia.book.book_files import book_table
from encyclopedia.book.preamble import definitions_key, in_force
from encyclopedia.catalog.keys import as_list
from encyclopedia.errors import ReadError
from encyclopedia.formats import format_of, project_settings
from encyclopedia.formats.code_cells import default_options
from encyclopedia.formats.hiding import Conditions
from encyclopedia.formats.latex import switches
from encyclopedia.model import Macro
from encyclopedia.selection.macros_in_force import macros_of_the_catalog
from encyclopedia.sources.files import FileError, Files
from encyclopedia.sources.snapshot import File
from encyclopedia.support.cache import key_of


def conditions_of(files: Files, file: File) -> Conditions:
    """Return the file's conditions. Raises if a settings file that decides them cannot be read."""
    own = format_of(file.path)
    if own.name == "latex":
        return _of_latex(files, file)
    if not own.parse:
        return Conditions()
    folder, runs_code = posixpath.dirname(file.path), own.scan.runs_code
    return files.once(
        ("settings", file.repo, folder, runs_code),
        partial(_of_folder, file.repo, folder, runs_code),
    )


def _of_latex(files: Files, file: File) -> Conditions:
    given = macros_of_the_catalog(files)

    def macros_at(line: int) -> Mapping[str, Macro]:
        macros = in_force(files, file).at(line + 1).macros
        if not given:
            return macros
        settled = {switches.unsure(name) for name in given} & macros.keys()
        own = {name: macros[name] for name in macros.keys() - settled} if settled else macros
        return ChainMap(given, own)

    return Conditions(macros_at=macros_at, macros_key=key_of(definitions_key(files, file), given))


def _of_folder(repo: str, folder: str, runs_code: bool, files: Files) -> Conditions:
    tree, profiles = files.sources.get(repo).tree, as_list(book_table(files).profile)
    folders = [*reversed(PurePosixPath(folder).parents), PurePosixPath(folder)]

    def present(names: tuple[str, ...] | list[str]) -> list[str]:
        """Return the paths of these files in the folder and above it, the nearest last."""
        return [path for at in folders for name in names if (path := str(at / name)) in tree]

    for path in present(project_settings.QUARTO)[-1:]:
        text = files.text(quarto := files.from_top(repo, path))
        try:
            profiles = project_settings.active_profiles(text, profiles)
        except ReadError as error:
            raise FileError(quarto, error) from None
    paths = present(project_settings.code_settings(profiles)) if runs_code else []
    options = (default_options(files.text(files.from_top(repo, path))) for path in paths)
    is_myst = bool(present(project_settings.MYST))
    return Conditions(
        profiles, tuple(dict(pair for own in options for pair in own).items()), is_myst
    )
