"""`check`: whether the book still stands on its entries. Writes nothing."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from encyclopedia.commands import options
from encyclopedia.commands.check.findings import Finding, check_json, github_annotations
from encyclopedia.commands.options import Output
from encyclopedia.errors import EncyclopediaError, Report, nearest
from encyclopedia.impact.readings import Readings
from encyclopedia.impact.usage import Reliance
from encyclopedia.kinds import kind_of
from encyclopedia.model import Content
from encyclopedia.project import Project, open_project
from encyclopedia.revisions.compare import compare
from encyclopedia.selection.drafts import Draft, select_entries
from encyclopedia.support.terminal import inert


def add_options(parser: ArgumentParser) -> None:
    options.add_worktree(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: Namespace, report: Report) -> Output:
    findings = []
    try:
        with open_project(options.request(arguments), report, read_only=True) as project:
            findings = _check(project, worktree=arguments.worktree)
    except EncyclopediaError as error:
        report.add(*error.problems)
    failed = bool(findings or report.count("error"))
    if arguments.json:
        return options.as_json(check_json(findings, report.problems), failed=failed)
    lines = [inert(f"{one.label}:{one.line.line}: {one.message}") for one in findings]
    if os.environ.get("GITHUB_ACTIONS") == "true":
        lines += github_annotations(findings, report.problems)
    return Output(lines + ["All is in order."] * (not failed and not arguments.quiet), failed)


def _check(project: Project, *, worktree: bool) -> list[Finding]:
    """Lines of the book that are at fault. Faults of the catalogue go to the report."""
    drafts = select_entries(project.files)
    project.require_book(usage := project.scan_book(drafts, worktree=worktree))
    project.archive.verify()
    _note_records_set_aside(project, drafts.values())
    label, findings = project.files.label, []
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


def _note_records_set_aside(project: Project, drafts: Iterable[Draft]) -> None:
    for draft in drafts:
        for record in draft.content.records:
            if record.aside:
                kind = kind_of(record)
                cause = f'{kind.noun} "{record.name}" does not name the entry'
                cause += ", so it stands under See also"
                fix = "if it belongs here, add a word of it to book_terms or set strict = false"
                project.report.add(draft.listing.problem("note", (kind.key,), cause, fix))
