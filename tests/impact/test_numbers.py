"""Superseded numbers that prose still prints."""

import json
import random

import pytest

CATALOG = """
[[watch]]
repo = "study"
files = ["paper.*"]

[[entry]]
id = "gap"
kind = "result"
title = "Findings"
results = [{ repo = "study", file = "run.json" }]
"""


def listed(project, *options):
    return [(one["line"], one["printed"]) for one in project.json("status", *options)["numbers"]]


def changed(project, old, new, paper, name="paper.md"):
    study = project.repo("study", {"run.json": json.dumps(old), name: paper})
    project.catalog(CATALOG)
    project.call("release")
    study.commit({"run.json": json.dumps(new)})
    return study


def test_a_line_stays_listed_until_it_is_edited_acknowledged_or_dismissed(project):
    lines = [f"The recall is 85.8% in {place}." for place in ("town", "field", "wood")]
    study = changed(project, {"recall": 0.858}, {"recall": 0.791}, "\n\n".join(lines) + "\n")
    (first, *_) = project.json("status")["numbers"]
    assert first | {"erratum": None} == {
        "repo": "study",
        "path": "paper.md",
        "line": 1,
        "printed": "85.8%",
        "entry": "gap",
        "old": "0.858",
        "new": "0.791",
        "erratum": None,
    }
    study.commit({"paper.md": "\n\n".join([*lines, "We once put the recall at 85.8%."]) + "\n"})
    project.call("release")
    assert [line for line, _ in listed(project)] == [1, 3, 5]
    assert (
        "paper.md:1: warning: prints 85.8% (0.858), which is now 0.791"
        in project.call("check").stderr
    )
    project.call("check", "--strict", expect=1)
    project.call("build", "--strict")
    study.replace("paper.md", "85.8% in town", "79.1% in town")
    project.call("dismiss", "paper.md:3")
    assert listed(project) == [(5, "85.8%")]
    project.call("ack", "gap", "--in", "paper.md")
    assert project.call("check", "--strict").stdout == "All is in order.\n"


@pytest.mark.parametrize(
    ("erratum", "new"),
    [
        ("The recall gap is 2.1, not 13.7.", "2.1"),
        ("The recall gap of 13.7 should read 2.1.", "2.1"),
        ("We reported a recall gap of **13.7** points. The correct value is 2.1.", "2.1"),
        ("We reported with Ng et al. (May) a recall gap of 13.7. The correct value is 2.1.", "2.1"),
        ("Recall gap: 13.7 → 2.1.", "2.1"),
        ("The recall gap is ~~13.7~~ 2.1.", "2.1"),
        ("We corrected the recall gap from 13.7 to 2.1.", "2.1"),
        ("The 13.7 for the recall gap is withdrawn. The loss of 4.45 is unaffected.", None),
        ("We quoted a recall gap $g=13.7$ from 3 runs; over all runs, $g=2.1$.", "2.1"),
        ("Our recall gap of 13.7 is wrong, as the recall loss of 4.45 shows.", None),
        ("The recall gap is 2.1, not 13.7. The reported recall loss of 4.45 is right.", "2.1"),
    ],
)
def test_an_erratum_withdraws_its_old_number_alone(project, erratum, new):
    paper = (
        "A recall gap of $13.7$ remains.\n\nThe recall loss is 4.45.\n\nThe recall gap is 2.1.\n"
    )
    study = project.repo("study", {"run.json": "{}", "paper.md": paper})
    project.catalog(CATALOG)
    study.commit({"paper.md": f"{paper}\n**Erratum.** {erratum}\n"})
    for options in ((), ("--since", "study=HEAD~1")):
        found = project.json("status", *options)["numbers"]
        assert [(one["line"], one["entry"], one["new"]) for one in found] == [(1, None, new)]
    project.call("dismiss", "paper.md:7")
    assert listed(project) == []


def test_a_line_that_disowns_the_number_does_not_print_it(project):
    lines = (
        "The recall gap is 13.7.",
        "The recall gap is small, and not **13.7**.",
        "A correction to make: recall gap 13.7 -> 2.",
        "The recall gap falls, 13.7 -> 9.",
    )
    study = project.repo("study", {"run.json": "{}", "paper.md": "\n\n".join(lines)})
    project.catalog(CATALOG)
    study.commit({"ERRATA.md": "- The recall gap of 13.7 is withdrawn.\n"})
    assert [one["line"] for one in project.json("status")["numbers"]] == [1, 7]


def test_a_wrapped_sentence_that_gives_the_new_value_is_spared(project):
    paper = (
        "The recall gap is 2.1 against\nthe first run's 13.7.\n\n"
        "The loss is 2.1.\nThe recall gap is 13.7.\n"
    )
    study = project.repo("study", {"run.json": "{}", "paper.md": paper})
    project.catalog(CATALOG)
    study.commit({"ERRATA.md": "- The recall gap is 2.1, not 13.7.\n"})
    assert [one["line"] for one in project.json("status")["numbers"]] == [5]


def test_among_many_changed_values_the_rows_name_must_agree(project):
    rows = [{"model": f"net{n}", "score": 70.125 + n} for n in range(20)]
    rerun = [row | {"score": row["score"] + 0.25} for row in rows]
    paper = "| Model | Score |\n|---|---|\n| net3 | 73.125 |\n| other | 74.125 |\n"
    paper += "\nA score of 75.125.\n"
    changed(project, rows, rerun, paper)
    assert listed(project) == [(3, "73.125")]


def test_a_number_taken_out_of_a_row_is_sought_in_the_book(lab):
    lab.study.replace("claims/LEDGER.md", "Pruning is safe.", "Pruning saves 41.5% of the time.")
    lab.book.commit(
        {"chapters/ch06.md": "Pruning saves 41.5%.\n\nOf the voters, 41.5% abstained.\n"}
    )
    lab.study.day = 9
    lab.study.replace("claims/LEDGER.md", "41.5", "38.2")
    assert listed(lab, "--since", "study=HEAD~1") == [(1, "41.5%")]


NAMES = ("latency", "recall", "drift", "yield", "coverage", "churn", "skew", "uptake")
PLANTS = ("The {name} came to {n} overall.", "We found {n} for the {name}.", "{Name}: {n}")
DECOYS = (
    "The ferry left with {n} aboard.",
    "See Section {plain} on the {name}.",
    "The {name} tool is at v{plain}.",
    "The {name} of item X-{plain} is fine.",
    "The {name} is {new} and was {n}.",
    "The {name} is {plain}7, to be exact.",
    "The {name} is 9{plain} elsewhere.",
)


@pytest.mark.parametrize("seed", range(6))
def test_planted_numbers_are_found_among_decoys(project, seed):
    rng, latex = random.Random(seed), seed % 2
    percent, comma = ("\\%", "{,}") if latex else ("%", ",")
    marks = (
        ("{}", "${}$", "\\textbf{{{}}}", "({})")
        if latex
        else ("{}", "**{}**", "_{}_", "`{}`", "${}$")
    )
    old, new, lines = {}, {}, []
    for name in rng.sample(NAMES, 4):
        digits = rng.randrange(2101, 7000, 2)
        if rng.random() < 0.5:
            old[name], new[name] = digits / 10_000, (digits + 2222) / 10_000
            value = old[name]
            spellings = [
                f"{value}",
                f"{value}"[1:],
                f"{value * 100:.2f}{percent}",
                f"{value * 100:.1f} {percent}",
                f"{value:.3f}",
                f"{value * 10:.3f}e-1",
            ]
        else:
            old[name], new[name] = digits, digits + 2222
            spellings = [
                f"{digits}",
                f"{digits:,}".replace(",", comma),
                f"{digits / 1000} \\times 10^{{3}}",
            ]
        for form, planted in [*((one, True) for one in PLANTS), *((one, False) for one in DECOYS)]:
            number = rng.choice(marks).format(rng.choice(spellings))
            words = form.format(
                name=name, Name=name.title(), n=number, plain=old[name], new=new[name]
            )
            lines.append((words, planted))
    rng.shuffle(lines)
    paper = "\n\n".join(words for words, _ in lines) + "\n"
    changed(project, old, new, paper, "paper.tex" if latex else "paper.md")
    found = {lines[(line - 1) // 2][0] for line, _ in listed(project)}
    assert found == {words for words, planted in lines if planted}
