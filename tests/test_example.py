"""The example is true: its bundles are its text, and its numbers are right."""

import csv
import json
import re
import tomllib
from fractions import Fraction
from itertools import product

import pytest
from support import CHECKOUT, Repo

from encyclopedia.lean import lean_checks
from encyclopedia.lean.theorems import verdict
from encyclopedia.model import Record
from example import replay

CATALOG = tomllib.loads((CHECKOUT / "entries.toml").read_text(encoding="utf-8"))
YOUDEN = next(entry for entry in CATALOG["entry"] if entry["id"] == "youden-f1-bound")


@pytest.fixture(scope="module")
def clones(tmp_path_factory):
    top = Repo(tmp_path_factory.mktemp("bundles"))
    for name in replay.REPOSITORIES:
        top.git("clone", "-q", replay.EXAMPLE / f"{name}.bundle", name)
    return {name: Repo(top.path / name) for name in replay.REPOSITORIES}


@pytest.fixture(scope="module")
def result(clones):
    def read(name):
        text = (clones["study"].path / "results" / name).read_text(encoding="utf-8")
        return json.loads(text) if name.endswith("json") else [*csv.DictReader(text.splitlines())]

    return read


@pytest.mark.parametrize("name", replay.REPOSITORIES)
def test_a_bundle_is_its_text_replayed_with_every_script_run_again(name, clones, tmp_path):
    bundled = clones[name].git("rev-list", "--reverse", "HEAD").split()
    assert replay.replay(name, tmp_path) == bundled, "run: python example/replay.py"


@pytest.mark.parametrize("name", replay.REPOSITORIES)
def test_the_history_adds_every_file_of_the_text_and_no_result(name):
    top = replay.HISTORY / name
    files = (path for path in top.rglob("*.*") if "__pycache__" not in path.parts)
    added = [path for commit in replay.read_commits(name) for path in commit.add]
    assert sorted(added) == sorted(path.relative_to(top).as_posix() for path in files)
    assert not any(path.startswith("results/") for path in added)


def test_an_edit_that_is_not_unique_stops_the_replay():
    assert replay.undo("a <1> b", "f", now="<[...]>", was="0") == "a 0 b"
    with pytest.raises(SystemExit, match="matches 2 times"):
        replay.undo("<1> <2>", "f", now="<[...]>")


def test_first_stated_names_the_claim_and_the_commit_that_retracts_it(clones):
    study, stated = clones["study"], YOUDEN["first_stated"]
    commit = re.search(r"study (\w{7})", stated)[1]
    assert study.git("log", "-1", "--format=%s", commit).startswith("Retract")
    path, first, last = re.search(r"`study/(.+):(\d+)-(\d+)`", stated).groups()
    lines = study.git("show", f"HEAD:{path}").split("\n")
    assert lines[int(first) - 1].startswith(r"\begin{claim}")
    assert lines[int(last) - 1] == r"\end{claim}"


def test_the_build_record_names_the_committed_proof(clones):
    proof = "HEAD:lean/YoudenF1.lean"
    checks = lean_checks.parse((replay.EXAMPLE / "lean-checks.json").read_text(encoding="utf-8"))
    check = checks[clones["study"].git("rev-parse", proof)]
    found = verdict(Record("lean", "", clones["study"].git("show", proof), "", check=check))
    assert (found.status, len(found.theorems), found.unusual_axioms) == ("checked", 3, ())


# From here on the numbers are worked out from the definitions, with none of the study's code.


def measures(labels):
    """AUROC, Youden index and best F1 of a ranking, best first."""
    positives, negatives = sum(labels), len(labels) - sum(labels)
    cuts = [(sum(labels[:k]), k) for k in range(len(labels) + 1)]
    wins = sum(labels[i + 1 :].count(0) for i, label in enumerate(labels) if label)
    youden = max(tp * negatives - (k - tp) * positives for tp, k in cuts)
    best = max(Fraction(2 * tp, k + positives) for tp, k in cuts)
    return Fraction(wins, positives * negatives), Fraction(youden, positives * negatives), best


def supremum(j, p):
    """Equation 5.4 of the book, at both ends of its range and between them."""
    return max(2 * t * p / (t * p + p + (t - j) * (1 - p)) for t in (j, (j + 1) / 2, 1))


def test_the_counterexample(result):
    data, half = result("counterexample.json"), Fraction(1, 2)
    auroc, youden, best = measures([1, 1, 1, 0, 0, 0, 0, 1])
    assert (auroc, youden, best) == (Fraction(3, 4), Fraction(3, 4), Fraction(6, 7))
    assert (supremum(half, half), supremum(youden, half)) == (Fraction(4, 5), Fraction(8, 9))
    assert (data["auroc"], data["youden"], data["best_f1"]) == pytest.approx((0.75, 0.75, 6 / 7))
    assert len(data["by_prevalence"]) == 9
    for tenths, row in enumerate(data["by_prevalence"], 1):
        p = Fraction(tenths, 10)
        auroc, youden, best = measures([1] * 3 * tenths + [0] * (40 - 4 * tenths) + [1] * tenths)
        expected = [p, best, supremum(2 * auroc - 1, p), supremum(youden, p)]
        assert list(row.values()) == pytest.approx(list(map(float, expected)), abs=1e-6)


def test_every_small_ranking(result):
    rankings = [r for n in range(2, 13) for r in product((0, 1), repeat=n) if 0 < sum(r) < n]
    judged = [(*measures(r), Fraction(sum(r), len(r))) for r in rankings]
    fair = [(auroc, best, p) for auroc, _, best, p in judged if 2 * auroc >= 1]
    counted = {
        "rankings": len(rankings),
        "auroc_at_least_half": len(fair),
        "auroc_fails": sum(best > supremum(2 * auroc - 1, p) for auroc, best, p in fair),
        "youden_fails": sum(best > supremum(youden, p) for _, youden, best, p in judged),
    }
    assert result("rankings.json")["total"] == counted
    assert list(counted.values()) == [8166, 4299, 2171, 0]


def test_the_worked_cases_are_those_of_the_prose(result):
    constant, screen = result("classifiers.json")["classifiers"]
    assert (constant["accuracy"], constant["recall"], constant["precision"]) == (0.999, 0, None)
    assert (screen["precision"], screen["recall"]) == pytest.approx((5 / 7, 5 / 13), abs=1e-6)
    assert [row["F1"] for row in result("means.csv")] == ["0.650", "0.646", "0.615", "0.180"]


def test_only_strictly_increasing_maps_keep_the_measures(result):
    ranking = [int(mark == "+") for mark in result("thresholds.json")["ranking"]]
    expected = [f"{float(value):.3f}" for value in measures(ranking)]
    rows = [[row["AUROC"], row["Youden index"], row["best F1"]] for row in result("invariance.csv")]
    assert [row == expected for row in rows] == [True] * 4 + [False] * 2


def test_the_search_bears_out_the_ledger(result):
    rows = result("search.csv")
    best = {row["data set"]: row["F1"] for row in rows if row["pruning"] == "none"}
    lost = [(r["data set"], r["pruning"], r["F1"]) for r in rows if r["F1"] != best[r["data set"]]]
    assert (lost, best["two tails"]) == ([("two tails", "AUROC form", "0.745")], "0.870")
    skipped = [int(row["skipped"]) for row in rows if row["pruning"] != "none"]
    assert (min(skipped), max(skipped)) == (12, 19)
