"""Finds and runs the programs of the user's Lean."""

import shutil
import subprocess
from pathlib import Path

from encyclopedia.errors import ReadError

INSTALL = "install Lean 4 from https://lean-lang.org, or name it with --lean PROGRAM"
SHOWN_LINES = 20


def find(program: str) -> str:
    found = shutil.which(program)
    if found is None:
        raise ReadError(f'cannot find the program "{program}"', INSTALL)
    # Absolute, since it runs in another folder; not resolved, since elan goes by the link's name.
    return str(Path(found).absolute())


def run(
    command: list[str], folder: Path | None, source: str = ""
) -> subprocess.CompletedProcess[bytes]:
    # The folder matters without Lake too: elan picks the version from its `lean-toolchain`.
    cwd = folder if folder and folder.is_dir() else None
    try:
        return subprocess.run(command, cwd=cwd, input=source.encode(), capture_output=True)
    except OSError as error:
        raise ReadError(f"cannot run {command[0]}: {error.strerror}", INSTALL) from None


def complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    words = (done.stderr or done.stdout).decode(errors="replace").strip()
    return "\n".join(words.split("\n")[:SHOWN_LINES])
