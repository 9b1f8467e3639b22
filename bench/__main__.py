"""Times our builds and other site generators in one run, and prints Markdown tables."""

from __future__ import annotations

import argparse
import os
import platform
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bench import peers, variants
from bench.corpus import size as corpus_size
from bench.history import git
from bench.measure import Corpus, Timing, Trial, best

_CHECKOUT = Path(__file__).resolve().parent.parent
_STRESSED = 4000  # the size at which the long history and the terms are tried


@contextmanager
def _copy_of(corpus: Path) -> Iterator[Corpus]:
    # In the temporary folder, as the peers are, so that all write to the same kind of disk.
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(
            corpus, Path(scratch) / "corpus", ignore=shutil.ignore_patterns("pages")
        )
        git(copy / "study", "update-index", "--refresh")
        git(copy / "book", "update-index", "--refresh")
        yield Corpus(copy)


def _peer_names(text: str) -> list[str]:
    names = list(filter(None, text.split(",")))
    if unknown := set(names) - peers.PEERS.keys():
        raise argparse.ArgumentTypeError(f"{min(unknown)} is not one of {', '.join(peers.PEERS)}")
    return names


def _time_size(options: argparse.Namespace, size: int, scratch: Path) -> dict[str, Timing]:
    plain = variants.plain(options.work, size)
    with ExitStack() as copies:
        corpus = copies.enter_context(_copy_of(plain))
        trials: dict[str, Trial] = {
            "cold build": corpus.cold,
            "rebuild after an erratum": corpus.after_erratum,
            "rebuild after a ledger edit": corpus.after_ledger_edit,
            "rebuild, no change": corpus.rebuild,
            **peers.trials("hugo", plain, scratch),
        }
        if size == _STRESSED:
            for name, variant in (
                ("cold build, 5,000 more ledger commits", variants.with_long_history(plain, 5000)),
                ("cold build, book_terms on every entry", variants.with_terms(plain)),
            ):
                trials[name] = copies.enter_context(_copy_of(variant)).cold
        timings = best(options.runs, trials)
        corpus.command("release")(False)
        corpus.rebuild(False)
        trials = {
            "rebuild after an erratum, all released": corpus.after_erratum,
            "status": corpus.command("status"),
            "check": corpus.command("check", expect=1),
        }
        timings |= best(options.runs, trials)
    for peer in options.peers if size <= _STRESSED else ():
        timings |= best(1, peers.trials(peer, plain, scratch))
    return timings


def _print_times(results: dict[int, dict[str, Timing]]) -> None:
    def cell(timing: Timing | None) -> str:
        if not timing:
            return ""
        return f"{timing.seconds:.2f} s" + (
            f", {timing.megabytes:.0f} MB" if timing.megabytes else ""
        )

    print("| Entries | " + " | ".join(f"{size:,}" for size in results) + " |")
    print("|---|" + "--:|" * len(results))
    for name in dict.fromkeys(name for timings in results.values() for name in timings):
        print(f"| {name} | " + " | ".join(cell(t.get(name)) for t in results.values()) + " |")


def _print_ratios(results: dict[int, dict[str, Timing]]) -> None:
    cold, rebuild = "cold build", "rebuild after an erratum"
    goals = [
        ((400, cold), (400, "hugo cold"), 1),
        ((4000, cold), (4000, "hugo cold"), 1),
        ((400, rebuild), (400, "hugo rebuild"), 2),
        ((4000, rebuild), (4000, "hugo rebuild"), 0.5),
        ((20000, cold), (4000, cold), 6),
        ((4000, f"{cold}, 5,000 more ledger commits"), (4000, cold), 3),
        ((4000, f"{cold}, book_terms on every entry"), (4000, cold), 3),
    ]
    print("\n| Time of | Over that of | Ratio | Goal |\n|---|---|--:|--:|")
    for (size, name), (other_size, other), most in goals:
        if size in results and other_size in results:
            ratio = results[size][name].seconds / results[other_size][other].seconds
            goal = f"{most}" + ("" if ratio <= most else ", missed")
            print(f"| {name} ({size:,}) | {other} ({other_size:,}) | {ratio:.2f} | {goal} |")


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench", description=__doc__)
    parser.add_argument("--sizes", type=corpus_size, nargs="+", default=[400, 4000, 20000])
    parser.add_argument("--runs", type=int, default=3, help="the best one counts")
    parser.add_argument(
        "--peers", type=_peer_names, default="zensical,mkdocs,sphinx", help="besides Hugo; run once"
    )
    parser.add_argument("--work", type=Path, default=_CHECKOUT / ".bench")
    options = parser.parse_args()
    for name in ("hugo", *options.peers):
        if not shutil.which(peers.PEERS[name].command[0]):
            parser.error(f"{name} is not on the PATH: run `make bench`, which installs it")
    os.environ.pop("ENCYCLOPEDIA_CACHE", None)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    options.work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        results = {size: _time_size(options, size, Path(scratch)) for size in options.sizes}
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    _print_times(results)
    _print_ratios(results)


if __name__ == "__main__":
    main()
