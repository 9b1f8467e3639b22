"""`status`: what changed and what it leaves to do, for a terminal, a program or a pull request."""

from argparse import ArgumentParser, Namespace

from encyclopedia.commands import options, todo
from encyclopedia.commands.changes import change_json
from encyclopedia.commands.options import Output
from encyclopedia.commands.status.comment import as_comment
from encyclopedia.commands.status.screen import as_screen
from encyclopedia.commands.status.survey import Status, status
from encyclopedia.errors import Report
from encyclopedia.project import open_project


def add_options(parser: ArgumentParser) -> None:
    options.add_commits(parser)
    options.add_commits(parser, "--since", "compare with this commit, not with the last release")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--all", action="store_true", help="fold nothing away")
    add("--json", action="store_true", help="print JSON")
    add("--markdown", action="store_true", help="print Markdown, for a pull request comment")


def run(arguments: Namespace, report: Report) -> Output:
    with open_project(options.request(arguments), report) as project:
        found = status(project, dict(arguments.since))
        if arguments.markdown:
            return Output(list(as_comment(found)))
        if not arguments.json:
            return Output(as_screen(found, fold=not arguments.all))
    if not found.since:
        report.warn("", None, "nothing is released yet", "run `release`, or give --since")
    return options.as_json(_json(found))


def _json(status: Status) -> dict[str, object]:
    return {
        "format": 1,
        "changes": [change_json(change) for change in status.changes],
        "reread": [
            todo.place_json(line.file, line.line) | {"entry": line.entry, "why": line.why}
            for line in status.reread
        ],
        "numbers": [todo.number_json(one) for one in status.numbers],
        "unclaimed": [todo.unclaimed_json(one) for one in status.unclaimed],
        "affected": [todo.affected_json(one) for one in status.affected],
        "moved": status.moved,
    }
