"""Asks the user's Lean what each theorem of a file rests on."""

from __future__ import annotations

import re
import shutil
import subprocess
from pathlib import Path

import msgspec

from encyclopedia.errors import ReadError
from encyclopedia.model import LeanCheck
from encyclopedia.proofs.theorems import theorems

_LAKE_FILES = ("lakefile.lean", "lakefile.toml")
# `section` ends the last proof. Without full names, an axiom in a namespace that is still open
# could pass for a standard one.
_PREAMBLE = "section\nset_option pp.fullNames true\n"
_VERSION = re.compile(r"Lean \(version ([^\s,)]+)")
_ANSWER = re.compile(
    r"'.+' (?:does not depend on any axioms|depends on axioms: \[(.+)\])\s*", re.DOTALL
)
_AXIOM = re.compile(r"(?:«[^»]*»|[^\s,])+")
_INSTALL = "install Lean 4 from https://lean-lang.org, or name it with --lean PROGRAM"
_SHOWN_LINES = 20


class _Position(msgspec.Struct):
    line: int


class _Message(msgspec.Struct):
    """One line of `lean --json`."""

    severity: str
    pos: _Position
    data: str


def check_proof(text: str, blob: str, folder: Path | None, lean: str | None) -> LeanCheck:
    """Compile `text` itself, never the work tree's copy. `folder` only supplies its imports."""
    project = _lake_project(folder)
    command, where = _command(lean, project), project or folder
    toolchain = _toolchain(command, where)
    body = text.removesuffix("\n") + "\n"
    last_line = body.count("\n")
    first_question = last_line + _PREAMBLE.count("\n") + 1
    asked = dict(enumerate((theorem.name for theorem in theorems(text)), first_question))
    questions = "".join(f"#print axioms _root_.{name}\n" for name in asked.values())
    done = _run([*command, "--json", "--stdin"], where, body + _PREAMBLE + questions)
    messages = _messages(done.stdout)
    if errors := [message for message in messages if message.severity == "error"]:
        raise _rejection(errors[0], last_line, asked, in_project=project is not None)
    if done.returncode:
        raise ReadError(f"Lean failed with exit status {done.returncode}", _complaint(done))
    return LeanCheck(blob, toolchain, _answers(messages, asked))


def _lake_project(folder: Path | None) -> Path | None:
    above = [folder.resolve(), *folder.resolve().parents] if folder else []
    return next((one for one in above if any((one / f).is_file() for f in _LAKE_FILES)), None)


def _command(lean: str | None, project: Path | None) -> list[str]:
    if project is None:
        return [_find(lean or "lean")]
    if lean is None:
        return [_find("lake"), "env", "lean"]
    program = _find(lean)
    return [shutil.which("lake", path=Path(program).parent) or _find("lake"), "env", program]


def _find(program: str) -> str:
    found = shutil.which(program)
    if found is None:
        raise ReadError(f'cannot find the program "{program}"', _INSTALL)
    # Absolute, since it runs in another folder; not resolved, since elan goes by the link's name.
    return str(Path(found).absolute())


def _run(
    command: list[str], folder: Path | None, source: str = ""
) -> subprocess.CompletedProcess[bytes]:
    # The folder matters without Lake too: elan picks the version from its `lean-toolchain`.
    cwd = folder if folder and folder.is_dir() else None
    try:
        return subprocess.run(command, cwd=cwd, input=source.encode(), capture_output=True)
    except OSError as error:
        raise ReadError(f"cannot run {command[0]}: {error.strerror}", _INSTALL) from None


def _toolchain(command: list[str], folder: Path | None) -> str:
    done = _run([*command, "--version"], folder)
    version = _VERSION.search(done.stdout.decode(errors="replace"))
    if done.returncode or not version:
        asked = " ".join([Path(command[0]).name, *command[1:], "--version"])
        raise ReadError(f"`{asked}` gives no version of Lean", _complaint(done) or _INSTALL)
    return f"Lean {version[1]}"


def _messages(output: bytes) -> list[_Message]:
    messages = []
    for line in output.split(b"\n"):
        try:
            messages.append(msgspec.json.decode(line, type=_Message))
        except (msgspec.DecodeError, UnicodeDecodeError):
            continue  # Lake and tactics may print plain text
    return messages


def _rejection(
    error: _Message, last_line: int, asked: dict[int, str], *, in_project: bool
) -> ReadError:
    first, *details = re.split("\n+", error.data.strip())[:_SHOWN_LINES]
    if re.search("unknown (module prefix|package)|object file", first):
        details.append(
            "run `lake build` first, so that its imports are compiled"
            if in_project
            else "its imports need a Lake project: list the repository as a work tree in [repos]"
        )
    if name := asked.get(error.pos.line):
        return ReadError(f"Lean cannot list the axioms of {name}: {first}", "\n".join(details))
    return ReadError(f"Lean: {first}", "\n".join(details), min(error.pos.line, last_line))


def _answers(messages: list[_Message], asked: dict[int, str]) -> dict[str, tuple[str, ...]]:
    # By line, not by name: the file may print such answers itself, and private names are mangled.
    axioms = {
        asked[message.pos.line]: tuple(sorted(_AXIOM.findall(answer[1] or "")))
        for message in messages
        if message.pos.line in asked and (answer := _ANSWER.fullmatch(message.data))
    }
    for name in asked.values():
        if name not in axioms:
            raise ReadError(f"Lean did not list the axioms of {name}", "remove any #exit")
    return axioms


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    words = (done.stderr or done.stdout).decode(errors="replace").strip()
    return "\n".join(words.split("\n")[:_SHOWN_LINES])
