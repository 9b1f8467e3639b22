"""The Lake project around a proof, which supplies its imports and its options."""

import shutil
from pathlib import Path

import msgspec

from encyclopedia.errors import ReadError
from encyclopedia.lean.programs import complaint, find, run

_LAKE_FILES = ("lakefile.lean", "lakefile.toml")
# With the file's own header, Lake would want to build what the work tree's copy imports.
_NO_IMPORTS = '{"imports":[],"isModule":false}'

_Options = dict[str, bool | int | str]


class _Setup(msgspec.Struct, rename="camel"):
    """What `lake setup-file` prints."""

    options: _Options = {}
    setup_options: _Options = {}  # their name in older releases


def project_above(folder: Path) -> Path | None:
    above = [folder.resolve(), *folder.resolve().parents]
    return next((one for one in above if any((one / f).is_file() for f in _LAKE_FILES)), None)


def lean_command(lean: str | None) -> list[str]:
    if lean is None:
        return [find("lake"), "env", "lean"]
    program = find(lean)
    return [shutil.which("lake", path=Path(program).parent) or find("lake"), "env", program]


def lean_options(lake: str, project: Path, path: Path) -> list[str]:
    """Return a file's `leanOptions` as arguments. Lake is asked, as a lakefile may be code."""
    if not path.is_file():  # Lake would leave out the options of its library, and not say so
        cause = "Lake cannot tell the options of a file that is not in the work tree"
        raise ReadError(cause, "check out a commit that has it")
    done = run([lake, "setup-file", str(path.resolve()), _NO_IMPORTS, "--no-build"], project)
    # A lakefile may print something first.
    answer = done.stdout.strip().rpartition(b"\n")[2]
    try:
        setup = None if done.returncode else msgspec.json.decode(answer, type=_Setup)
    except (msgspec.DecodeError, UnicodeDecodeError):
        setup = None
    if setup is None:
        fix = f"{complaint(done)}\nrun `lake build` first, and mend what it reports"
        raise ReadError("`lake setup-file` does not give this file's options", fix.strip())
    return [
        f"-D{name}={str(value).lower() if isinstance(value, bool) else value}"
        for name, value in (setup.setup_options | setup.options).items()
    ]
