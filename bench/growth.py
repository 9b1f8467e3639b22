"""What ten times the rows, commits, data or releases cost, in each command that reads them."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from bench.corpus import LEDGER
from bench.filler import Filler
from bench.history import commit_all
from bench.measure import Timing, Trial, best, command, forget_builds, run
from bench.subject import LEDGER_HEAD
from bench.tables import Goal, print_ratios, print_times

_FACTOR, _MOST = 10, 12
_ROWS = 100  # of a ledger whose length is not the question
_TOP = 'repos = { study = "study" }\nbook = { repo = "study" }\n'
_ENTRY = '[[entry]]\nid = "entry-{0}"\nkind = "result"\ntitle = "Entry {0}"\n{1}\n'


def _start(folder: Path, files: dict[str, str], selectors: list[str]) -> None:
    """A released project. The book cites every entry, so a change leaves lines to reread."""
    book = "".join(f"\nWe rely on [@enc:entry-{n}].\n" for n in range(len(selectors)))
    commit_all(folder / "study", [files | {"chapters/ch01.md": f"# One\n{book}"}])
    entries = (_ENTRY.format(*numbered) for numbered in enumerate(selectors))
    (folder / "entries.toml").write_text(_TOP + "".join(entries), encoding="utf-8")
    run(folder, "release")


def _ledger(rows: list[str]) -> dict[str, str]:
    return {LEDGER: LEDGER_HEAD + "\n".join(rows) + "\n"}


def _rows(filler: Filler, count: int) -> list[str]:
    return [filler.row(f"CL-{number}") for number in range(count)]


def _claims(count: int) -> list[str]:
    return [f'ledger = "CL-{number}"' for number in range(count)]


def _results(name: str) -> str:
    return f'results = [{{ repo = "study", file = "{name}" }}]'


def _table(count: int, seed: int) -> dict[str, str]:
    pick = Random(seed)
    rows = (f"m{n},{pick.random():.5f},{pick.randrange(10**4)}\n" for n in range(count))
    return {"runs.csv": "model,recall,cases\n" + "".join(rows)}


def ledger_rows(folder: Path, count: int) -> None:
    """Each has its entry, and all of them change."""
    filler = Filler(1)
    _start(folder, _ledger(_rows(filler, count)), _claims(count))
    commit_all(folder / "study", [_ledger(_rows(filler, count))])


def table_rows(folder: Path, count: int) -> None:
    """Of one CSV file, and all of them change."""
    _start(folder, _table(count, 1), [_results("runs.csv")])
    commit_all(folder / "study", [_table(count, 2)])


def commits(folder: Path, count: int) -> None:
    """Each rewords one row of a ledger. The first row changes just once."""
    filler = Filler(1)
    rows = _rows(filler, _ROWS)
    _start(folder, _ledger(rows), _claims(_ROWS))

    def versions() -> Iterator[dict[str, str]]:
        for step in range(count):
            number = 0 if step == count // 10 else filler.randrange(1, _ROWS)
            rows[number] = filler.row(f"CL-{number}")
            yield _ledger(rows)

    commit_all(folder / "study", versions())


def megabytes(folder: Path, count: int) -> None:
    """Of one JSON file, in which one value changes."""
    pick = Random(1)
    runs = [{"id": n, "a": pick.random(), "b": pick.random()} for n in range(count * 15_000)]
    _start(folder, {"runs.json": json.dumps({"runs": runs})}, [_results("runs.json")])
    runs[len(runs) // 2]["a"] = 2
    commit_all(folder / "study", [{"runs.json": json.dumps({"runs": runs})}])


def releases(folder: Path, count: int) -> None:
    """Each changes every row of a ledger and of a table."""
    filler = Filler(1)
    first, *others = _claims(_ROWS)
    selectors = [f"{first}\n{_results('runs.csv')}", *others]
    _start(folder, _ledger(_rows(filler, _ROWS)) | _table(1000, 0), selectors)
    for number in range(1, count + 1):
        commit_all(folder / "study", [_ledger(_rows(filler, _ROWS)) | _table(1000, number)])
        if number < count:
            run(folder, "release")


CASES: dict[str, tuple[Callable[[Path, int], None], int]] = {
    "ledger-rows": (ledger_rows, 500),
    "table-rows": (table_rows, 5000),
    "commits": (commits, 2000),
    "megabytes": (megabytes, 4),
    "releases": (releases, 4),
}
"""What makes each, and its smaller size."""


def trials(folder: Path) -> dict[str, Trial]:
    def cold(weigh: bool) -> Timing:
        forget_builds(folder)
        return run(folder, "build", weigh=weigh)

    reports = {name: command(folder, name) for name in ("status", "check")}
    return {"build": cold, **reports, "log": command(folder, "log", "entry-0")}


def measure(case: str, runs: int) -> None:
    make, small = CASES[case]
    results = []
    for size in (small, small * _FACTOR):
        with TemporaryDirectory() as scratch:
            make(Path(scratch), size)
            results.append(best(runs, trials(Path(scratch))))
    few, many = results
    print_times(case, {f"{small:,}": few, f"{small * _FACTOR:,}": many})
    goals = (Goal(f"{name}, ten times the {case}", many[name], few[name], _MOST) for name in few)
    print_ratios(goals, memory=True)
