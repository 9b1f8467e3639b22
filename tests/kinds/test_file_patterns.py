"""File patterns, `key` and `ignore`, through the real command."""

import pytest

CATALOG = """
[[entry]]
id = "seeds"
kind = "result"
title = "Seeds"
[[entry.results]]
repo = "study"
file = "results/seed-*.yaml"
ignore = ["$..took"]
"""
TABLE = """
[[entry.results.tables]]
columns = [{ title = "F1", path = "$.f1", format = ".1f" }, { title = "N", path = "$.n" }]
chart = { type = "bar", x = "File", y = ["F1"] }
"""


@pytest.fixture
def study(project):
    study = project.repo("study", {"results/seed-10.yaml": "f1: 0.5\ntook: 3\n"})
    study.commit({"results/seed-2.yaml": "f1: 0.75\nn: 4\n", "results/other.yaml": "a: 1"})
    project.catalog(CATALOG)
    return study


def test_each_file_has_a_row_a_stamp_and_a_download(project, study):
    project.catalog(f'{CATALOG}download = "whole"\n')
    project.call("build", "--strict")
    assert (
        project.read("data/tables/seeds.1.csv")
        == "File,f1,n\nseed-2.yaml,0.75,4\nseed-10.yaml,0.5,\n"
    )
    records, page = project.provenance("seeds")["records"], project.read("seeds.html")
    assert [one["commit"] for one in records] == study.git("log", "--format=%H").split()
    copies = [path.relative_to(project.site).as_posix() for path in project.site.rglob("*.yaml")]
    assert len(copies) == 2
    assert all(f'href="{copy}"' in page and copy in project.read("seeds.md") for copy in copies)


def test_a_warm_build_and_status_notice_files_that_come_and_go(project, study):
    project.call("release")
    project.call("build")
    study.commit({"results/seed-3.yaml": "f1: 0.5\nn: 1\n", "results/seed-2.yaml": None})
    project.call("build")
    assert (
        project.read("data/tables/seeds.1.csv")
        == "File,f1,n\nseed-3.yaml,0.5,1\nseed-10.yaml,0.5,\n"
    )
    for since in ([], ["--since", "study=HEAD^"]):
        changes = {
            one["record"]: one["change"] for one in project.json("status", *since)["changes"]
        }
        assert changes == {"results/seed-3.yaml": "added", "results/seed-2.yaml": "removed"}
    (frozen,) = (project.site / "seeds").glob("*.html")
    assert "<td>seed-2.yaml</td>" in frozen.read_text(encoding="utf-8")


def test_an_ignored_value_changes_no_revision_and_a_files_name_does(project, study):
    def revision():
        project.call("build")
        return project.provenance("seeds")["revision"]

    first = revision()
    study.replace("results/seed-10.yaml", "took: 3", "took: 4")
    assert revision() == first
    study.git("mv", "results/seed-2.yaml", "results/seed-1.yaml")
    study.commit({})
    assert revision() != first
    assert "seed-1.yaml" in project.read("data/tables/seeds.1.csv")


@pytest.mark.usefixtures("study")
def test_a_declared_table_takes_its_rows_from_every_file(project):
    project.catalog(CATALOG + TABLE)
    project.call("build", "--strict")
    assert (
        project.read("data/tables/seeds.1.csv")
        == "File,F1,N\nseed-2.yaml,0.75,4\nseed-10.yaml,0.5,\n"
    )
    assert "seed-10.yaml" in project.read("charts/seeds.1.svg")


@pytest.mark.usefixtures("study")
@pytest.mark.parametrize(
    ("old", "new", "status", "words"),
    [
        ("seed-*", "run-*", 1, "no file matches study/results/run-*.yaml"),
        ("$.n", "$.m", 1, "$.m finds nothing in any file"),
        ("$..took", "$..tok", 0, "ignore: $..tok finds nothing"),
        ("$..took", "took", 1, "is not a JSONPath"),
    ],
)
def test_faults_are_named(project, old, new, status, words):
    project.catalog((CATALOG + TABLE).replace(old, new))
    assert words in project.call("build", expect=status).stderr


def test_a_name_with_brackets_is_a_file_and_its_key_pairs_the_rows(project):
    study = project.repo("study", {"r[1].csv": "f1,id\n5,1\n6,2\n", "r1.csv": "a,b\n1,2\n"})
    project.catalog(
        CATALOG.replace("results/seed-*.yaml", "r[1].csv").replace(
            'ignore = ["$..took"]', 'key = ["id"]'
        )
    )
    study.commit({"r[1].csv": "f1,id\n5,2\n6,1\n"})
    (change,) = project.json("status", "--since", "study=HEAD^")["changes"]
    assert change["fields"] == {
        "[id=2].f1": {"old": "6", "new": "5"},
        "[id=1].f1": {"old": "5", "new": "6"},
    }
