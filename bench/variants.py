"""The corpora that the benchmark builds, made once and kept in its work folder."""

from __future__ import annotations

import json
import random
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from bench.corpus import LEDGER
from bench.corpus import make as make_corpus
from bench.history import commit_all


def _kept(folder: Path, make: Callable[[Path], None]) -> Path:
    if not folder.exists():
        partial = folder.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        make(partial)
        partial.rename(folder)
    return folder


def plain(work: Path, entries: int) -> Path:
    return _kept(work / f"corpus-{entries}", lambda folder: make_corpus(folder, entries))


def with_terms(corpus: Path) -> Path:
    """Each entry gets an expression of its own, made from two words that stand in the book."""

    def make(folder: Path) -> None:
        shutil.copytree(corpus, folder)
        chapters = sorted(folder.glob("book/chapters/*.md"))
        book = " ".join(path.read_text(encoding="utf-8") for path in chapters)
        pairs = sorted(set(re.findall(r"\b([a-z]{4,}) ([a-z]{4,})\b", book)))
        random.Random(1).shuffle(pairs)

        def add_term(line: re.Match[str]) -> str:
            first, second = pairs.pop()
            return f"{line[0]}\nbook_terms = ['{first}(s|ed)?[ -]{second}(?! square)']"

        catalog = folder / "entries.toml"
        text = re.sub(r"(?m)^ledger = \[.*", add_term, catalog.read_text(encoding="utf-8"))
        catalog.write_text(text, encoding="utf-8")

    return _kept(corpus.with_name(f"{corpus.name}-terms"), make)


def with_long_history(corpus: Path, commits: int) -> Path:
    """The ledger gets `commits` more, each of which rewords one row."""

    def make(folder: Path) -> None:
        shutil.copytree(corpus, folder)
        study, pick = folder / "study", random.Random(1)
        lines = (study / LEDGER).read_text(encoding="utf-8").split("\n")
        rows = [index for index, line in enumerate(lines) if line.startswith("| CL-")]
        order = [pick.randrange(len(rows)) for _ in range(commits)]

        def versions() -> Iterator[dict[str, str]]:
            for step, row in enumerate(order):
                lines[rows[row]] = lines[rows[row]].removesuffix(" |") + f" Run {step}. |"
                yield {LEDGER: "\n".join(lines)}

        made = commit_all(study, versions())
        expected = json.loads((folder / "expected.json").read_bytes())
        for row, commit in zip(order, made, strict=True):
            expected[f"entry-{row + 1}"]["ledger"] = commit
        (folder / "expected.json").write_text(json.dumps(expected), encoding="utf-8")

    return _kept(corpus.with_name(f"{corpus.name}-history"), make)
