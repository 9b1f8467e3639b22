"""Makes a catalogue of any size, its two repositories, and the stamps that a build must find."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from bench.filler import Filler
from bench.history import commit_all
from bench.subject import CHAPTER_SIZE, LEDGER_HEAD, Subject

LEDGER = "claims/LEDGER.md"
FEWEST_ENTRIES = 20
_ROUNDS = 100  # of three commits each
_TOP = f"""\
site.title = "Benchmark encyclopedia"
site.url = "https://example.org/encyclopedia/"
site.authors = ["Example Laboratory"]
repos = {{ study = "study", book = "book" }}
book = {{ repo = "book", title = "Benchmark book", chapters = ["chapters/*.md"] }}
ledger = {{ repo = "study", file = "{LEDGER}" }}
"""

Records = list[tuple[Subject, str]]  # each with its kind
Edit = tuple[dict[str, str], Records]
"""A commit's files, and the records that it changes."""


def make(folder: Path, entries: int, seed: int = 1) -> None:
    filler = Filler(seed)
    subjects = [Subject(number + 1, filler) for number in range(entries)]
    for index, subject in enumerate(subjects):
        subject.related = [subjects[(index + ahead) % entries] for ahead in (1, 7, 13)]
    (folder / "pages").mkdir(parents=True)
    stamps = {subject.id: dict[str, str]() for subject in subjects}
    _commit(folder / "study", _study(subjects, filler), stamps)
    _commit(folder / "book", _book(subjects, filler), stamps)
    texts = {f"pages/{subject.id}.md": subject.page() for subject in subjects}
    texts["entries.toml"] = "\n".join([_TOP, *(subject.table() for subject in subjects)])
    texts["expected.json"] = json.dumps(stamps)
    for name, text in texts.items():
        (folder / name).write_bytes(text.encode())


def _commit(repository: Path, edits: Iterator[Edit], stamps: dict[str, dict[str, str]]) -> None:
    changed: list[Records] = []

    def files() -> Iterator[dict[str, str]]:  # one at a time: a large ledger's versions fill memory
        for texts, records in edits:
            changed.append(records)
            yield texts

    for commit, records in zip(commit_all(repository, files()), changed, strict=True):
        for subject, kind in records:
            stamps[subject.id][kind] = commit


def _study(subjects: list[Subject], filler: Filler) -> Iterator[Edit]:
    def ledger() -> dict[str, str]:
        return {LEDGER: "# Claims\n\n" + LEDGER_HEAD + "".join(s.row + "\n" for s in subjects)}

    measured = [subject for subject in subjects if subject.runs]
    yield (
        ledger() | {subject.data_file: subject.data() for subject in measured},
        [(s, "ledger") for s in subjects] + [(s, "measurement") for s in measured],
    )
    for errata in _errata(subjects, filler):
        reworded = filler.sample(subjects, 2)
        for subject in reworded:
            subject.row = filler.row(subject.claim)
        yield ledger(), [(subject, "ledger") for subject in reworded]
        rerun = filler.choice(measured)
        rerun.runs = filler.runs()
        yield {rerun.data_file: rerun.data()}, [(rerun, "measurement")]
        yield errata


def _errata(subjects: list[Subject], filler: Filler) -> Iterator[Edit]:
    """One commit for each round. New errata go on top, so the older ones keep moving."""
    corrected = [subject for subject in subjects if subject.erratum]
    filler.shuffle(corrected)
    bodies: dict[str, str] = {}
    for turn in range(_ROUNDS):
        landing, files = corrected[turn::_ROUNDS], {}
        for subject in landing:
            path = subject.errata_file
            bodies[path] = f"\n{subject.erratum}\n{bodies.get(path, '')}"
            files[path] = "# Errata\n" + bodies[path]
        yield files, [(subject, "erratum") for subject in landing]


def _book(subjects: list[Subject], filler: Filler) -> Iterator[Edit]:
    for number, first in enumerate(range(0, len(subjects), CHAPTER_SIZE), 1):
        covered = subjects[first : first + CHAPTER_SIZE]
        text = f"# Chapter {number}. {filler.words(3).capitalize()}\n"
        for subject in covered:
            aside = filler.choice(subjects).claim
            text += f"\n{filler.sentences(6)} Compare {aside} with [@enc:{subject.id}].\n"
            if subject.equation:
                text += f"\n$$\n{subject.equation} \\tag{{{subject.tag}}}\n$$\n"
        yield {f"chapters/ch{number:03}.md": text}, [(s, "equation") for s in covered if s.equation]


def size(text: str) -> int:
    """For argparse."""
    if int(text) < FEWEST_ENTRIES:
        raise argparse.ArgumentTypeError(f"a corpus needs {FEWEST_ENTRIES} entries or more")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.corpus", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--entries", type=size, default=400)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.folder.exists():
        parser.error(f"{options.folder} exists: name a new folder")
    make(options.folder, options.entries, options.seed)


if __name__ == "__main__":
    main()
