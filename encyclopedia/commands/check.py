"""`check`: whether the book still stands on its entries. Writes nothing."""

from __future__ import annotations

from typing import Literal, NamedTuple

from encyclopedia.errors import nearest
from encyclopedia.impact.readings import Readings
from encyclopedia.impact.usage import Reliance
from encyclopedia.model import Content
from encyclopedia.project import Project
from encyclopedia.revisions.compare import compare


class Finding(NamedTuple):
    kind: Literal["stale", "unknown"]
    line: Reliance
    label: str  # of its file
    message: str


def check(project: Project, *, worktree: bool) -> list[Finding]:
    """Lines of the book that are at fault. Faults of the catalogue go to the report."""
    drafts, usage = project.gatherer.drafts, project.usage(worktree=worktree)
    project.archive.verify()
    _note_records_set_aside(project)
    label, findings = project.library.label, []
    for line in usage.unknown_citations():
        hint = nearest(line.entry, project.catalog.links, "ids")
        message = f'unknown citation "enc:{line.entry}"' + (f"; {hint}" if hint else "")
        findings.append(Finding("unknown", line, label(line.file), message))
    lines = usage.reliances()
    readings = Readings(project.archive, lines)
    for line in lines:
        content = drafts[line.entry].content
        read = readings.known(content.curated, str(line.file))
        if read and read != content.revision:
            findings.append(
                Finding("stale", line, label(line.file), _stale(project, line, content, read))
            )
    order = {file: index for index, file in enumerate(usage.scans)}
    return sorted(findings, key=lambda finding: (order[finding.line.file], finding.line.line))


def _stale(project: Project, line: Reliance, content: Content, read: str) -> str:
    former = project.archive.frozen(content.curated, read)
    corrected = former and any(change.corrects for change in compare(former, content))
    how = f"names {line.word}, a row of" if line.word else "cites"
    what = "was refuted or corrected" if corrected else "has changed"
    return (
        f'{how} "{line.entry}", which {what} since revision {read} was read;'
        f" reread it, then run: encyclopedia ack {line.entry}"
    )


def _note_records_set_aside(project: Project) -> None:
    for draft in project.gatherer.drafts.values():
        for record in draft.content.records:
            if record.aside:
                key, what = (
                    ("ledger", "row") if record.kind == "ledger" else ("equations", "equation")
                )
                cause = (
                    f'{what} "{record.name}" does not name the entry, so it stands under See also'
                )
                fix = "if it belongs here, add a word of it to book_terms or set strict = false"
                project.report.add(draft.listing.problem("note", (key,), cause, fix))
