"""`status`: what changed, for a terminal, for a program or for a pull request."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import groupby

from encyclopedia.commands import options
from encyclopedia.commands.changes import (
    change_json,
    described,
    differences_text,
    shown_differences,
)
from encyclopedia.commands.options import Output
from encyclopedia.commands.status.survey import Status, status
from encyclopedia.errors import Report
from encyclopedia.project import open_project
from encyclopedia.support.terminal import inert, paint
from encyclopedia.support.text import counted
from encyclopedia.support.word_diff import Piece

_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>|~$&#!]")


def add_options(parser: ArgumentParser) -> None:
    options.add_commits(parser)
    options.add_commits(parser, "--since", "compare with this commit, not with the last release")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--json", action="store_true", help="print JSON")
    add("--markdown", action="store_true", help="print Markdown, for a pull request comment")


def run(arguments: Namespace, report: Report) -> Output:
    with open_project(options.request(arguments), report) as project:
        found = status(project, dict(arguments.since))
    if not arguments.json:
        return Output(list((_markdown if arguments.markdown else _text)(found)))
    if not found.since:
        report.warn("", None, "nothing is released yet", "run `release`, or give --since")
    return options.as_json(_json(found))


def _json(status: Status) -> dict[str, object]:
    return {
        "format": 1,
        "changes": [change_json(change) for change in status.changes],
        "reread": [
            {"repo": line.file.repo, "path": line.file.path, "line": line.line, "entry": line.entry}
            for line in status.reread
        ],
        "unclaimed": [{"kind": item.kind, "record": item.record} for item in status.unclaimed],
        "moved": status.moved,
    }


def _text(status: Status) -> Iterator[str]:
    yield paint(_headline(status), "bold")
    for entry, changes in groupby(status.changes, lambda change: change.entry):
        yield f"\n{paint(entry, 'bold')}"
        for change in changes:
            stamp = change.stamp
            at = f"  {stamp.repo} {stamp.commit[:10]}, {stamp.date}" if stamp else ""
            what = paint(described(change), "red") if change.corrects else inert(described(change))
            yield f"  {what}{paint(at, 'dim')}"
            yield from differences_text(change)
    if status.reread:
        yield f"\n{paint('Reread in the book', 'bold')}"
    for line in status.reread:
        how = f"names {line.word}, a row of" if line.word else "cites"
        yield inert(f"{status.labels[line.file]}:{line.line}: {how} {line.entry}")
    if status.unclaimed:
        yield f"\n{paint('New, and in no entry', 'bold')}"
    for item in status.unclaimed:
        what = "refuted row" if item.kind == "ledger" else "erratum"
        yield inert(f"{status.labels[item.file]}:{item.line}: {what} {item.record}")
    if status.moved:
        yield f"\n{_moves(status)}"


def _markdown(status: Status) -> Iterator[str]:
    yield f"## {_escaped(_headline(status))}"
    for entry, changes in groupby(status.changes, lambda change: change.entry):
        yield f"\n### `{entry}`\n"
        for change in changes:
            what, at = _escaped(described(change)), ""
            if stamp := change.stamp:
                commit = f"`{stamp.commit[:10]}`"
                link = f"[{commit}]({stamp.url})" if stamp.url else commit
                at = f" ({_escaped(stamp.repo)} {link}, {stamp.date})"
            yield f"- **{what}**{at}" if change.corrects else f"- {what}{at}"
            shown, more = shown_differences(change)
            for field, pieces in shown:
                yield f"  - {_escaped(field)}: {''.join(map(_piece_markdown, pieces))}"
            if more:
                yield f"  - {more}"
    if status.reread:
        yield "\n### Reread in the book\n"
    for line in status.reread:
        yield f"- [ ] {_escaped(f'{line.file}:{line.line}')} relies on `{line.entry}`"
    if status.unclaimed:
        yield "\n### New, and in no entry\n"
    for item in status.unclaimed:
        yield f"- {_escaped(f'{item.record} ({item.file}:{item.line})')}"
    if status.moved:
        yield f"\n{_moves(status)}"


def _headline(status: Status) -> str:
    if not status.since:
        return "Nothing is released yet: run `release`, or compare commits with --since."
    count = len({change.entry for change in status.changes})
    entries = counted(count, "entry", "entries") if count else "No entry"
    return f"{entries} changed since {status.since}."


def _moves(status: Status) -> str:
    return f"{counted(status.moved, 'record')} moved without changing."


def _piece_markdown(piece: Piece) -> str:
    how, words = piece
    tag = {"removed": "del", "added": "ins"}.get(how)
    return f"<{tag}>{_escaped(words.strip())}</{tag}> " if tag else _escaped(words)


def _escaped(text: str) -> str:
    # The joiner keeps a forge from notifying whoever is named after an @.
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", inert(text)).replace("@", "@&#8288;")
