"""The output of `check`: as JSON, and as annotations for GitHub Actions."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from encyclopedia.errors import Problem
from encyclopedia.sources.git import ask_git


class Finding(NamedTuple):
    kind: str  # stale, unknown, unclaimed, number or affected
    label: str  # of its file
    line: int | None
    message: str
    fields: dict[str, object]  # for JSON


def check_json(
    failures: Sequence[Finding], warnings: Sequence[Finding], problems: Sequence[Problem]
) -> dict[str, object]:
    def found(findings: Sequence[Finding]) -> list[dict[str, object]]:
        return [one.fields | {"kind": one.kind, "message": one.message} for one in findings]

    def faults(*severities: str) -> list[dict[str, object]]:
        return [
            {"kind": p.severity, "path": p.file, "line": p.line, "message": p.cause, "fix": p.fix}
            for p in problems
            if p.severity in severities
        ]

    errors = [*faults("error"), *found(failures)]
    notes = faults("warning", "note") + [{"fix": ""} | one for one in found(warnings)]
    return {"format": 1, "ok": not errors, "findings": errors, "notes": notes}


def github_annotations(
    failures: Sequence[Finding], warnings: Sequence[Finding], problems: Sequence[Problem]
) -> Iterator[str]:
    for problem in problems:
        level = "notice" if problem.severity == "note" else problem.severity
        yield _annotation(level, problem.file, problem.line, f"{problem.cause}\n{problem.fix}")
    for level, findings in (("error", failures), ("warning", warnings)):
        for one in findings:
            yield _annotation(level, one.label, one.line, one.message, str(one.fields["path"]))


def _annotation(level: str, label: str, line: int | None, message: str, path: str = "") -> str:
    """Return one annotation. GitHub can place only a file of the workflow's own repository."""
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
