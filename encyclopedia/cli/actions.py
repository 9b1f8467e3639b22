"""For each command: call it, and print its result. Each imports only what it needs."""

from __future__ import annotations

import json
import os
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path

from encyclopedia.errors import EncyclopediaError, Report, refusal
from encyclopedia.project import Request, open_project, open_to_change
from encyclopedia.sources.directory import Whereabouts
from encyclopedia.support.disk import shown
from encyclopedia.support.terminal import inert, progress, tell
from encyclopedia.support.text import counted

_CATALOG = Path("entries.toml")

Said = list[str]
"""The lines for stdout. They are printed after the report, so that the result comes last."""


class CheckFailed(Exception):
    def __init__(self, said: Said) -> None:
        self.said = said


def _request(arguments: Namespace) -> Request:
    catalog, root = arguments.catalog or _CATALOG, arguments.root
    if not arguments.catalog and not catalog.exists() and root and (root / catalog).exists():
        catalog = root / catalog
    where = Whereabouts(root, arguments.volumes_root, arguments.fetch, dict(arguments.at))
    return Request(catalog, where, arguments.pins)


def _workers(arguments: Namespace) -> int:
    from encyclopedia.support.workers import cores

    return arguments.jobs or cores()


def _as_json(value: object) -> Said:
    return [json.dumps(value, indent=1)]


def _unless_quiet(arguments: Namespace, lines: Iterable[str]) -> Said:
    return [] if arguments.quiet else [inert(line) for line in lines]


def _build(arguments: Namespace, report: Report) -> Said:
    from encyclopedia.commands.build import Options, build

    bar = None if arguments.quiet else progress
    options = Options(
        arguments.out, _workers(arguments), bar, arguments.strict, arguments.keep_going
    )
    with open_project(_request(arguments), report) as project:
        edition, pages = build(project, options)
    return _unless_quiet(
        arguments,
        [
            f"{counted(len(edition.pages), 'entry', 'entries')}: {counted(pages.written, 'page')}"
            f" written, {pages.unchanged:,} unchanged, {pages.removed:,} removed.",
            f"Open {shown(arguments.out / 'index.html')}",
        ],
    )


def _serve(arguments: Namespace, report: Report) -> Said:
    from encyclopedia.commands.serve import Previewer
    from encyclopedia.site.preview import Preview, serve

    previewer = Previewer(_request(arguments), _workers(arguments))

    def rebuild(out: Path) -> Preview:
        preview = previewer(out)
        tell(preview.problems)
        return preview

    serve(
        rebuild,
        arguments.port,
        lambda address: print(f"Serving {address} (Ctrl-C stops)", flush=True),
    )
    return []


def _status(arguments: Namespace, report: Report) -> Said:
    from encyclopedia.cli import changes
    from encyclopedia.commands.status import status

    with open_project(_request(arguments), report) as project:
        found = status(project, dict(arguments.since))
    if arguments.json:
        if not found.since:
            report.warn("", None, "nothing is released yet", "run `release`, or give --since")
        return _as_json(changes.status_json(found))
    return list((changes.status_markdown if arguments.markdown else changes.status_text)(found))


def _log(arguments: Namespace, report: Report) -> Said:
    from encyclopedia.cli import changes
    from encyclopedia.commands.log import log

    with open_project(_request(arguments), report) as project:
        steps = log(project, arguments.id)
    if arguments.json:
        return _as_json(changes.log_json(steps))
    return list(changes.log_text(steps)) or ["This entry has no records."]


def _release(arguments: Namespace, report: Report) -> Said:
    from encyclopedia.commands.release import release

    with open_to_change(_request(arguments), report) as project:
        released, wrote = release(project)
    lines = [f"{content.curated.id} {content.revision}" for content in released]
    if released:
        count = counted(len(released), "entry", "entries")
        lines.append(f"Released {count}. Commit entries.lock and revisions/, then build.")
    elif wrote:
        lines.append("No entry has a new revision, but entries.lock changed: commit it.")
    return _unless_quiet(arguments, lines or ["Nothing changed since the last release."])


def _cite(arguments: Namespace, report: Report) -> Said:
    from encyclopedia.commands.cite import cite
    from encyclopedia.writers.citations import render_in_full

    with open_project(_request(arguments), report) as project:
        return [inert(render_in_full(cite(project, arguments.id), arguments.format))]


def _check(arguments: Namespace, report: Report) -> Said:
    from encyclopedia.cli.findings import check_json, github_annotations
    from encyclopedia.commands.check import check

    findings = []
    try:
        with open_project(_request(arguments), report, read_only=True) as project:
            findings = check(project, worktree=arguments.worktree)
    except EncyclopediaError as error:
        report.add(*error.problems)
    failed = findings or report.count("error")
    if arguments.json:
        said = _as_json(check_json(findings, report.problems))
    else:
        said = [inert(f"{f.label}:{f.line.line}: {f.message}") for f in findings]
        if os.environ.get("GITHUB_ACTIONS") == "true":
            said += github_annotations(findings, report.problems)
    if failed:
        raise CheckFailed(said)
    return said if arguments.json else said + _unless_quiet(arguments, ["All is in order."])


def _ack(arguments: Namespace, report: Report) -> Said:
    from encyclopedia.commands.release import acknowledge

    with open_to_change(_request(arguments), report) as project:
        done = acknowledge(project, arguments.ids, arguments.within, worktree=arguments.worktree)
    return _unless_quiet(
        arguments,
        (
            f"{content.curated.id} {content.revision}: read in {', '.join(files)}"
            if files
            else f"{content.curated.id}: no line of the book relies on it"
            for content, files in done
        ),
    )


def _init(arguments: Namespace, report: Report) -> Said:
    from encyclopedia.starter import start

    catalog = arguments.catalog or _CATALOG
    if catalog.name != _CATALOG.name:
        raise refusal(shown(catalog), f"init writes {_CATALOG}", "rename it afterwards")
    folder = arguments.folder or catalog.parent
    start(folder, arguments.ledger, arguments.example, report)
    enter = "" if folder.resolve() == Path.cwd().resolve() else f"cd {shown(folder)} && "
    return _unless_quiet(
        arguments, [f"Wrote {shown(folder / _CATALOG)}", f"Next: {enter}encyclopedia build"]
    )


def _pdf(arguments: Namespace, report: Report) -> Said:
    from encyclopedia.commands.pdf import pdf

    names = [name for word in arguments.entries for name in word.split(",") if name]
    with open_project(_request(arguments), report) as project:
        count = pdf(project, arguments.out, names, _workers(arguments))
    return _unless_quiet(
        arguments, [f"Wrote {shown(arguments.out)} with {counted(count, 'entry', 'entries')}."]
    )


def _lean_check(arguments: Namespace, report: Report) -> Said:
    from encyclopedia.commands.lean_check import lean_check

    with open_project(_request(arguments), report) as project:
        checks = lean_check(project, arguments.lean)
    lines = []
    for file, check in checks.items():
        unproved = sum("sorryAx" in axioms for axioms in check.axioms.values())
        lines.append(
            f"{file}: {counted(len(check.axioms), 'theorem')}, {check.toolchain}"
            + (f"; {unproved} resting on sorry" if unproved else "")
        )
    return _unless_quiet(arguments, lines or ["No proof was checked."])


def _schema(arguments: Namespace, report: Report) -> Said:
    from encyclopedia.catalog.keys import json_schema

    return [json_schema().rstrip("\n")]


ACTIONS: dict[str, Callable[[Namespace, Report], Said]] = {
    "build": _build,
    "serve": _serve,
    "status": _status,
    "log": _log,
    "release": _release,
    "cite": _cite,
    "check": _check,
    "ack": _ack,
    "init": _init,
    "pdf": _pdf,
    "lean-check": _lean_check,
    "schema": _schema,
}
