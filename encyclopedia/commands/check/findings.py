"""The output of `check`: as JSON, and as annotations for GitHub Actions."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from encyclopedia.errors import Problem
from encyclopedia.impact.usage import Reliance
from encyclopedia.sources.git import ask_git


class Finding(NamedTuple):
    kind: Literal["stale", "unknown"]
    line: Reliance
    label: str  # of its file
    message: str


def check_json(findings: Sequence[Finding], problems: Sequence[Problem]) -> dict[str, object]:
    def faults(*severities: str) -> list[dict[str, object]]:
        return [
            {"kind": p.severity, "path": p.file, "line": p.line, "message": p.cause, "fix": p.fix}
            for p in problems
            if p.severity in severities
        ]

    lines = [
        {
            "kind": finding.kind,
            "repo": finding.line.file.repo,
            "path": finding.line.file.path,
            "line": finding.line.line,
            "entry": finding.line.entry,
            "message": finding.message,
        }
        for finding in findings
    ]
    failures = [*faults("error"), *lines]
    return {
        "format": 1,
        "ok": not failures,
        "findings": failures,
        "notes": faults("warning", "note"),
    }


def github_annotations(findings: Sequence[Finding], problems: Sequence[Problem]) -> Iterator[str]:
    for problem in problems:
        level = "notice" if problem.severity == "note" else problem.severity
        yield _annotation(level, problem.file, problem.line, f"{problem.cause}\n{problem.fix}")
    for found in findings:
        yield _annotation(
            "error", found.label, found.line.line, found.message, found.line.file.path
        )


def _annotation(level: str, label: str, line: int | None, message: str, path: str = "") -> str:
    """GitHub places a path from the top of the workflow's own repository, and no other."""
    file = Path(label).resolve()
    if file.is_file():
        top = next((folder for folder in file.parents if (folder / ".git").exists()), None)
        path = label if not top else "" if _is_foreign(top) else file.relative_to(top).as_posix()
    if not path:
        where = f"{label}:{line}: " if line else f"{label}: " if label else ""
        return f"::{level}::{_escaped(where + message.strip())}"
    place = "file=" + _escaped(path).replace(":", "%3A").replace(",", "%2C")
    return f"::{level} {place}{f',line={line}' if line else ''}::{_escaped(message.strip())}"


def _is_foreign(top: Path) -> bool:
    own, origin = os.environ.get("GITHUB_REPOSITORY", "").lower(), _origin(top).lower()
    return bool(own and origin) and not origin.endswith((f"/{own}", f":{own}"))


@cache
def _origin(top: Path) -> str:
    return ask_git(top, "config", "remote.origin.url").rstrip("/").removesuffix(".git")


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
