"""A record is known again beside its namesakes, under a new name and behind a link."""

import random

import pytest

HEAD = """
[[watch]]
repo = "study"
files = ["paper.md"]

[[entry]]
id = "scores"
kind = "result"
title = "Scores"
"""
ROWS = HEAD + 'cells = [{ repo = "study", file = "table.md", match = "ResNet" }]\n'
RUNS = "model,accuracy\n" + "".join(f"m{number},0.7{number}\n" for number in range(10, 40))


def table(rows):
    lines = (f"| {' | '.join(row)} |\n" for row in rows)
    return {"table.md": "| Model | A | B | C |\n|---|---|---|---|\n" + "".join(lines)}


def told(project, *options):
    changes = project.json("status", *options)["changes"]
    return sorted((one["old"], one["new"]) for own in changes for one in own["fields"].values())


def printed(project):
    return [one["printed"] for one in project.json("status")["numbers"]]


@pytest.mark.parametrize("seed", range(4))
def test_rows_with_one_first_cell_are_paired_by_their_other_cells(project, seed):
    rng, score = random.Random(seed), 2 + seed % 2
    names = [["ResNet", depth, data] for depth in ("50", "101") for data in ("CIFAR-10", "SVHN")]
    values = [f"{number / 10}" for number in rng.sample(range(101, 999), 8)]

    def rows(scores):
        found = [
            [*name[:score], one, *name[score:]] for name, one in zip(names, scores, strict=True)
        ]
        return table(rng.sample(found, len(found)))

    study = project.repo("study", {**rows(values[:4]), "paper.md": "Words.\n"})
    project.catalog(ROWS)
    project.call("release")
    study.commit(rows(values[4:]))
    assert told(project) == sorted(zip(values[:4], values[4:], strict=True))


def test_a_number_is_dated_by_its_own_row_and_not_by_a_namesake(project):
    rows = [["ResNet", "CIFAR", "top", "93.4"], ["ResNet", "SVHN", "top", "76.1"]]
    study = project.repo("study", table(rows))
    study.commit({"paper.md": "ResNet reaches 76.1 on SVHN.\n"})
    project.catalog(ROWS)
    project.call("release")
    rows[1][3] = "74.8"
    study.commit(table(rows))
    assert printed(project) == ["76.1"]


def test_values_that_go_on_in_a_renamed_file_are_not_superseded(project):
    paper = "Model m13 has accuracy 0.713.\n\nModel m20 has accuracy 0.720.\n"
    study = project.repo("study", {"runs/small.csv": RUNS, "paper.md": paper})
    project.catalog(HEAD + 'results = [{ repo = "study", file = "runs/*.csv" }]\n')
    project.call("release")
    study.git("mv", "runs/small.csv", "runs/large.csv")
    study.commit({"runs/large.csv": RUNS.replace("0.713", "0.702")})
    assert printed(project) == ["0.713"]


def test_a_build_does_not_alter_how_a_change_in_a_renamed_file_is_judged(project):
    study = project.repo("study", {"small.csv": RUNS, "paper.md": "See [@enc:scores].\n"})
    catalog = HEAD + 'results = [{ repo = "study", file = "small.csv" }]\n'
    project.catalog(catalog)
    project.call("release")
    study.commit({"small.csv": RUNS.replace("0.713", "0.702")})
    project.call("ack", "scores")
    study.commit({"small.csv": RUNS.replace("0.713", "0.701")})
    study.git("mv", "small.csv", "large.csv")
    study.commit({})
    project.catalog(catalog.replace("small", "large"))
    before = project.call("check", expect=1).stdout
    project.call("build")
    assert project.call("check", expect=1).stdout == before


@pytest.mark.parametrize("file", ["latest/run.csv", "run.csv"])
def test_since_follows_a_folder_link_and_a_file_that_became_a_link(project, file):
    runs = {f"{name}/run.csv": RUNS.replace("0.713", name) for name in "12"}
    study = project.repo("study", {**runs, "run.csv": runs["1/run.csv"], "paper.md": "Words.\n"})
    (study.path / "latest").symlink_to("1")
    study.commit({})
    for link, target in {"latest": "2", "run.csv": "2/run.csv"}.items():
        (study.path / link).unlink()
        (study.path / link).symlink_to(target)
    study.commit({})
    project.catalog(HEAD + f'results = [{{ repo = "study", file = "{file}" }}]\n')
    assert told(project, "--since", "study=HEAD~1") == [("1", "2")]
