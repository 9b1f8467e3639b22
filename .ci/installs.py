"""Installs the wheel at both ends of what pyproject.toml allows. Both must build the same site."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

_NEWEST_PYTHON = "3.14"
_CHECKOUT = Path(__file__).resolve().parent.parent
_PIP = ("-m", "pip", "--quiet", "--disable-pip-version-check")
# The example does not reach every module, and libraries are imported only where they are needed.
_IMPORT_ALL = """
import importlib, pkgutil, encyclopedia
for module in pkgutil.walk_packages(encyclopedia.__path__, "encyclopedia."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
"""


def _run(*command: str | Path, cwd: Path | None = None) -> None:
    if status := subprocess.run(command, cwd=cwd).returncode:
        raise SystemExit(f"exit status {status} from: {' '.join(map(str, command))}")


def _lower_bound(name: str, allowed: SpecifierSet) -> str:
    for bound in allowed:
        if bound.operator == ">=":
            return bound.version
    raise SystemExit(f"pyproject.toml: {name} has no lower bound; give it one with >=")


def _lowest(requirements: list[str]) -> list[str]:
    parsed = map(Requirement, requirements)
    return [f"{one.name}=={_lower_bound(one.name, one.specifier)}" for one in parsed]


def _python(version: str) -> Path:
    name = f"python{version}"
    found = shutil.which(name)
    # A version manager's shim can be on the PATH and still refuse to run.
    if found and subprocess.run([found, "--version"], capture_output=True).returncode == 0:
        return Path(found)
    prefix = _CHECKOUT / ".pythons" / version
    if not (prefix / "bin" / name).exists():
        if not shutil.which("micromamba"):
            raise SystemExit(f"put {name} on the PATH, or micromamba, which can install it")
        channel = ("--override-channels", "--channel", "conda-forge")
        _run("micromamba", "create", "-qy", "--prefix", prefix, *channel, f"python={version}")
    return prefix / "bin" / name


def _environment(version: str, folder: Path) -> Path:
    _run(_python(version), "-m", "venv", folder)
    return folder / "bin/python"


def _build_example(python: Path) -> Path:
    """Gives the site's folder."""
    command, demo = python.with_name("encyclopedia"), python.parent.parent / "demo"
    _run(command, "init", demo, "--example", "--quiet")
    _run(python, "-c", _IMPORT_ALL, cwd=demo)
    _run(command, "build", "--strict", cwd=demo)
    _run(command, "pdf", "--out", "example.pdf", cwd=demo)
    if not (demo / "example.pdf").read_bytes().startswith(b"%PDF-"):
        raise SystemExit(f"{command} wrote no PDF")
    return demo / "site"


def main() -> None:
    declared = tomllib.loads((_CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))
    project = declared["project"]
    needs = [*project["dependencies"], *project["optional-dependencies"]["pdf"]]
    oldest_python = _lower_bound("requires-python", SpecifierSet(project["requires-python"]))
    for name in ("PYTHONPATH", "ENCYCLOPEDIA_CACHE"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        print(f"Python {oldest_python}, every lower bound", flush=True)
        oldest = _environment(oldest_python, folder / "oldest")
        _run(oldest, *_PIP, "install", *_lowest(declared["build-system"]["requires"]))
        _run(oldest, *_PIP, "wheel", "--no-deps", "--no-build-isolation", "-w", folder, _CHECKOUT)
        (wheel,) = folder.glob("*.whl")
        _run(oldest, *_PIP, "install", f"{wheel}[pdf]", *_lowest(needs))
        first = _build_example(oldest)

        print(f"Python {_NEWEST_PYTHON}, nothing pinned", flush=True)
        newest = _environment(_NEWEST_PYTHON, folder / "newest")
        _run(newest, *_PIP, "install", f"{wheel}[pdf]")
        _run("diff", "--recursive", "--brief", first, _build_example(newest))
    print("The two sites have the same bytes.")


if __name__ == "__main__":
    main()
