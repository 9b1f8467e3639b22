"""The output of `status` and `log`: for a terminal, as JSON, and as Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from encyclopedia.commands.log import Step
from encyclopedia.commands.status import Status
from encyclopedia.model import Change, Difference
from encyclopedia.support.terminal import inert, paint
from encyclopedia.support.text import counted
from encyclopedia.support.word_diff import Piece, word_diff

_SHORT = 60  # up to this length a value is shown whole, before and after
_PREVIEW = 200
_MOST_DIFFERENCES = 20
_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>|~$&#!]")


def change_json(change: Change) -> dict[str, object]:
    return {
        "entry": change.entry,
        "kind": change.kind,
        "record": change.record,
        "change": change.change,
        "fields": {d.field: {"old": d.old, "new": d.new} for d in change.differences},
        "commit": change.stamp.commit if change.stamp else None,
        "corrects": change.corrects,
    }


def status_json(status: Status) -> dict[str, object]:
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


def log_json(steps: Sequence[Step]) -> dict[str, object]:
    changes = [
        change_json(change)
        | {"repo": repo, "commit": commit.sha, "date": commit.date, "subject": commit.subject}
        for repo, commit, its_changes in steps
        for change in its_changes
    ]
    return {"format": 1, "changes": changes}


def status_text(status: Status) -> Iterator[str]:
    yield paint(_headline(status), "bold")
    for entry, changes in groupby(status.changes, lambda change: change.entry):
        yield f"\n{paint(entry, 'bold')}"
        for change in changes:
            stamp = change.stamp
            at = f"  {stamp.repo} {stamp.commit[:10]}, {stamp.date}" if stamp else ""
            what = paint(_what(change), "red") if change.corrects else inert(_what(change))
            yield f"  {what}{paint(at, 'dim')}"
            yield from _differences_text(change)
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


def log_text(steps: Sequence[Step]) -> Iterator[str]:
    for index, (repo, commit, changes) in enumerate(steps):
        heading = paint(f"{commit.date}  {repo} {commit.sha[:10]}", "yellow")
        yield "\n" * bool(index) + f"{heading}  {inert(commit.subject)}"
        for change in changes:
            yield f"  {inert(_what(change))}"
            yield from _differences_text(change)


def status_markdown(status: Status) -> Iterator[str]:
    yield f"## {_escaped(_headline(status))}"
    for entry, changes in groupby(status.changes, lambda change: change.entry):
        yield f"\n### `{entry}`\n"
        for change in changes:
            what, at = _escaped(_what(change)), ""
            if stamp := change.stamp:
                commit = f"`{stamp.commit[:10]}`"
                link = f"[{commit}]({stamp.url})" if stamp.url else commit
                at = f" ({_escaped(stamp.repo)} {link}, {stamp.date})"
            yield f"- **{what}**{at}" if change.corrects else f"- {what}{at}"
            shown, more = _differences(change)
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


def _what(change: Change) -> str:
    if change.kind in ("curated", "entry"):
        return f"{'curated text' if change.kind == 'curated' else 'entry'} {change.change}"
    kind = {"ledger": "ledger row", "cell": "table row", "lean": "proof"}.get(
        change.kind, change.kind
    )
    refutes = change.corrects and change.kind == "ledger"
    return f'{kind} "{change.record}" {change.change}' + (": a refutation" if refutes else "")


def _differences(change: Change) -> tuple[list[tuple[str, list[Piece]]], str]:
    """What to show of each difference, and a word on those left out."""
    most = _MOST_DIFFERENCES if change.change == "changed" else 3
    shown = [(d.field, _pieces(d, change)) for d in change.differences[:most]]
    rest = len(change.differences) - len(shown)
    return shown, f"and {rest:,} more; --json has them all" if rest else ""


def _pieces(difference: Difference, change: Change) -> list[Piece]:
    old, new = (" ".join((text or "").split()) for text in (difference.old, difference.new))
    if difference.old is None or difference.new is None:
        text = old or new
        text = text if len(text) <= _PREVIEW else text[:_PREVIEW].rpartition(" ")[0] + " …"
        note = "" if change.change != "changed" else " (removed)" if old else " (new)"
        return [("same", text + note)]
    if max(len(old), len(new)) <= _SHORT:
        return [("same", f"{old or '(empty)'} → {new or '(empty)'}")]
    return word_diff(old, new)


def _differences_text(change: Change) -> Iterator[str]:
    shown, more = _differences(change)
    for field, pieces in shown:
        yield f"    {inert(field)}: {''.join(map(_piece_text, pieces))}".rstrip()
    if more:
        yield f"    {more}"


def _piece_text(piece: Piece) -> str:
    how, words = piece
    if how == "same":
        return inert(words)
    marked = f"[-{words.strip()}-]" if how == "removed" else f"{{+{words.strip()}+}}"
    return paint(marked, "red" if how == "removed" else "green") + " "


def _piece_markdown(piece: Piece) -> str:
    how, words = piece
    tag = {"removed": "del", "added": "ins"}.get(how)
    return f"<{tag}>{_escaped(words.strip())}</{tag}> " if tag else _escaped(words)


def _escaped(text: str) -> str:
    # The joiner keeps a forge from notifying whoever is named after an @.
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", inert(text)).replace("@", "@&#8288;")
