"""A catalogue drafted from a committed ledger, with an entry for each claim."""

import json
import os
from pathlib import Path

from encyclopedia.errors import Problem, ReadError, Report, refusal
from encyclopedia.formats import format_of
from encyclopedia.kinds.ledger.claims import ROLES, Claim, read_ledger
from encyclopedia.sources.git import GitError, ask_git, run_git
from encyclopedia.starter import naming
from encyclopedia.support.text import decode, plain_utf8, split_lines

_ADVICE = """\
# Drafted from a ledger. Shorten the titles, give each entry a definition, and merge entries by
# listing several rows in one. Settle the ids before the first release: citations use them.
"""
_TABLE_FIX = "a ledger is a Markdown table: | ID | Claim | Class |, then |---|---|---|, then rows"


def draft_catalog(ledger: Path, folder: Path, report: Report) -> str:
    repository, path = _locate(ledger)
    claims = _claims(_committed_text(ledger, repository, path, report), str(ledger), report)
    name = naming.slug(repository.name) or "study"
    tables = [
        _ADVICE,
        _table("[site]", title=repository.name),
        _table("[repos]", **{name: _way_to(repository, folder)}),
        _table("[ledger]", repo=name, file=path),
    ]
    chapters = ask_git(repository, "ls-tree", "-z", "--name-only", "HEAD", "--", "chapters/")
    if ".md\0" in chapters:
        tables.append(_table("[book]", repo=name, chapters=["chapters/*.md"]))
    for entry_id, (row_id, rows) in zip(naming.ids(list(claims)), claims.items(), strict=True):
        corrects = any(ROLES.get(word) == "corrects" for row in rows for word in row.classes)
        kind, title = "correction" if corrects else "result", naming.title(rows[0])
        tables.append(_table("[[entry]]", id=entry_id, kind=kind, title=title, ledger=[row_id]))
    return "\n".join(tables)


def _locate(ledger: Path) -> tuple[Path, str]:
    """The top of its repository, and its path from there."""
    if not ledger.is_file():
        cause = "this is a folder" if ledger.is_dir() else "there is no such file"
        raise refusal(str(ledger), cause, "name the ledger's file, such as claims/LEDGER.md")
    real = ledger.resolve()
    try:
        top, prefix = (
            os.fsdecode(run_git(real.parent, "rev-parse", option)).removesuffix("\n")
            for option in ("--show-toplevel", "--show-prefix")
        )
    except GitError as error:
        fix = "records are read from commits: run `git init` in its folder, and commit it"
        cause = f"cannot find the ledger's repository: {error}"
        raise refusal(str(ledger), cause, fix if "not a git" in cause else "") from None
    return Path(top), prefix + real.name


def _committed_text(ledger: Path, repository: Path, path: str, report: Report) -> str:
    try:
        data = run_git(repository, "cat-file", "blob", f"HEAD:{path}")
    except GitError:
        fix = f"records are read from commits: in {repository}, `git add` and `git commit` it"
        raise refusal(str(ledger), "the ledger is not committed yet", fix) from None
    try:
        text = decode(data)
        edited = plain_utf8(ledger.read_bytes()) != plain_utf8(data)
    except ReadError as error:
        raise refusal(str(ledger), error.cause, error.fix, error.line) from None
    except OSError as error:
        raise refusal(str(ledger), f"cannot read it: {error.strerror}") from None
    if edited:
        cause = "the ledger has uncommitted changes; the drafts follow the committed text"
        report.warn(str(ledger), None, cause, "commit it, and add entries for any new rows")
    return text


def _claims(text: str, file: str, report: Report) -> dict[str, list[Claim]]:
    ledger = read_ledger(format_of(file).scan(split_lines(text)).tables)
    for note in ledger.notes:
        report.warn(file, note.line, note.cause, note.fix)
    claims = {}
    for row_id, rows in ledger.by_id.items():
        if row_id.strip("[] ").casefold() in ROLES:
            cause = f'"{row_id}" is a class, not a claim, so its row gets no entry'
            report.add(Problem("note", file, rows[0].spans[0][0], cause))
        else:
            claims[row_id] = rows
    if not claims:
        raise refusal(file, "the committed ledger holds no claim", _TABLE_FIX)
    return claims


def _way_to(repository: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(repository.resolve(), folder.resolve())).as_posix()
    except ValueError:  # they are on different drives
        return repository.as_posix()


def _table(header: str, /, **values: str | list[str]) -> str:
    # JSON's strings and lists are also TOML's, but for the one character that TOML alone escapes.
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in values.items()]
    return "\n".join([header, *lines, ""]).replace("\x7f", "\\u007f")
