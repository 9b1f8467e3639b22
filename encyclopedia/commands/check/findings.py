"""The output of `check`: as JSON, and as annotations for GitHub Actions."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from encyclopedia.errors import Problem
from encyclopedia.impact.usage import Reliance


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
        yield _annotation(
            level, problem.file, problem.line, f"{problem.cause}\n{problem.fix}".strip()
        )
    for finding in findings:
        yield _annotation("error", finding.label, finding.line.line, finding.message)


def _annotation(level: str, file: str, line: int | None, message: str) -> str:
    with suppress(KeyError, ValueError):
        workspace = Path(os.environ["GITHUB_WORKSPACE"]).resolve()
        file = Path(file).resolve().relative_to(workspace).as_posix()
    place = "file=" + _escaped(file).replace(":", "%3A").replace(",", "%2C")
    return f"::{level} {place}{f',line={line}' if line else ''}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
