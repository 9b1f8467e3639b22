"""Compares `status` with a slow reference, over the last commits that touch a book's text.

    python -m bench.rereading CATALOGUE CLONES

The catalogue selects labelled LaTeX statements from one repository. The reference compares each
statement before and after a commit, and searches for its labels, with none of the product's code.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bench.history import git

_SELECTOR = re.compile(r"[^:]+:(.+?)#(.+)")
_COMMENT = re.compile(r"(?<!\\)%.*")
_EDGE = re.compile(r"\\(begin|end)\{[^{}]*\}")
_LABEL = re.compile(r"\\label\{([^{}]*)\}")
_REFERENCE = re.compile(r"\\(?:[a-zA-Z]*ref|uses)\*?\{([^{}]*)\}")
_UNPRINTED = re.compile(
    r"\\(?:label|lean|uses|index[a-z]*)\{(?:[^{}]|\{[^{}]*\})*\}|\\(?:lean|mathlib)ok\b|\s"
)


class Statement(NamedTuple):
    text: str = ""
    lines: range = range(0)


class Findings(NamedTuple):
    entries: set[str]
    lines: set[str]  # as PATH:LINE


class Book:
    def __init__(self, catalog: Path, clones: Path) -> None:
        table = tomllib.loads(catalog.read_text(encoding="utf-8"))
        ((self.name, folder),) = table["repos"].items()
        self.clone: Path = clones / folder
        self.chapters: list[str] = table["book"]["chapters"]
        selectors = {one["id"]: _SELECTOR.fullmatch(one["equations"][0]) for one in table["entry"]}
        self.selected = {name: (parts[1], parts[2]) for name, parts in selectors.items() if parts}

    def commits(self, count: int) -> list[str]:
        options = "--first-parent", "--min-parents=1", f"--max-count={count}"
        return git(self.clone, "rev-list", *options, "HEAD", "--", *self.chapters).split()

    def texts(self, commit: str) -> dict[str, str]:
        paths = git(self.clone, "ls-tree", "-r", "--name-only", commit).splitlines()
        return {
            path: _COMMENT.sub("", git(self.clone, "show", f"{commit}:{path}"))
            for path in paths
            if any(fnmatch(path, pattern) for pattern in self.chapters)
        }


def by_reference(book: Book, commit: str) -> Findings:
    before, after = book.texts(f"{commit}^"), book.texts(commit)
    found = Findings(set(), set())
    for entry, (path, label) in book.selected.items():
        old, new = (_statement(texts.get(path, ""), label) for texts in (before, after))
        if _UNPRINTED.sub("", old.text) != _UNPRINTED.sub("", new.text):
            found.entries.add(entry)
            found.lines.update(
                f"{file}:{line}"
                for file, line in _referring(after, {label, *_LABEL.findall(new.text)})
                if not (file == path and line in new.lines)
            )
    return found


def by_status(book: Book, commit: str, project: Path) -> Findings:
    ends = "--since", f"{book.name}={commit}^", "--at", f"{book.name}={commit}"
    command = [sys.executable, "-m", "encyclopedia", "status", "--json", *ends]
    command += "--root", str(book.clone.parent.resolve())
    told = json.loads(subprocess.run(command, cwd=project, check=True, capture_output=True).stdout)
    return Findings(
        {one["entry"] for one in told["changes"] if one["severity"] != "editorial"},
        {f"{one['path']}:{one['line']}" for one in told["reread"]},
    )


def _statement(text: str, label: str) -> Statement:
    """The innermost environment around a label."""
    at, starts = text.find(f"\\label{{{label}}}"), []
    for edge in _EDGE.finditer(text) if at >= 0 else ():
        if edge[1] == "begin":
            starts.append(edge.start())
        elif starts and (start := starts.pop()) < at < edge.end():
            first, last = (text.count("\n", 0, offset) + 1 for offset in (start, edge.end()))
            return Statement(text[start : edge.end()], range(first, last + 1))
    return Statement()


def _referring(texts: dict[str, str], labels: set[str]) -> Iterator[tuple[str, int]]:
    for path, text in texts.items():
        for found in _REFERENCE.finditer(text):
            for name in re.finditer(r"[^,\s]+", found[1]):
                if name[0] in labels:
                    yield path, text.count("\n", 0, found.start(1) + name.start()) + 1


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.rereading", description=__doc__)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("clones", type=Path, help="the folder that holds the book's clone")
    parser.add_argument("--commits", type=int, default=100)
    options = parser.parse_args()
    book = Book(options.catalog, options.clones)
    counts = {what: [0, 0, 0] for what in Findings._fields}
    with TemporaryDirectory() as scratch:
        shutil.copy(options.catalog, Path(scratch) / "entries.toml")
        for commit in book.commits(options.commits):
            both = by_reference(book, commit), by_status(book, commit, Path(scratch))
            for what, wanted, told in zip(Findings._fields, *both, strict=True):
                for column, found in enumerate([wanted & told, wanted - told, told - wanted]):
                    counts[what][column] += len(found)
                if wanted != told:
                    print(commit[:7], "missed:", *sorted(wanted - told), end="; ")
                    print("extra:", *sorted(told - wanted), flush=True)
    print("\n| What | Both find | Only the reference | Only `status` |\n|---|--:|--:|--:|")
    for what, row in counts.items():
        print(f"| {what.capitalize()} | {' | '.join(map(str, row))} |")


if __name__ == "__main__":
    main()
