"""Measurements through the real command."""

import pytest

CATALOG = """
[[entry]]
id = "f1"
kind = "result"
title = "F1"
definition = "The best is {{best}}."
[[entry.results]]
repo = "study"
file = "FILE"
[[entry.results.tables]]
title = "Part A"
columns = [{ title = "Set", path = "$.set" }, { title = "F1", path = "$.f1", format = ".2f" }]
chart = { type = "bar", x = "Set", y = ["F1"] }
[[entry.values]]
name = "best"
repo = "study"
file = "FILE"
path = "$[0].f1"
printed = "0.857"
"""
JSON = '[{"set": "<b>Wine", "f1": 0.857, "took": 3}, {"set": "Iris"}]'


def with_file(project, name, content):
    study = project.repo("study", {name: content})
    project.catalog(CATALOG.replace("FILE", name))
    return study


def test_a_spreadsheets_export_gives_the_same_table_and_chart(project):
    csv = "\ufeffResults;;\r\nset;f1;took\r\n<b>Wine;0,857;3\r\n;;\r\nIris;;\r\n"
    shown = []
    for name, content in (("r.json", JSON), ("r.csv", csv)):
        with_file(project, name, content)
        project.call("build", "--strict")
        page = project.read("f1.html")
        assert "&lt;b&gt;Wine" in page and "0.86" in page and 'class="chart"' in page
        shown.append(project.read("data/tables/f1.1.csv"))
    assert shown == ["Set,F1\n<b>Wine,0.857\nIris,\n"] * 2


def test_only_selected_cells_are_in_the_revision(project):
    study = with_file(project, "r.json", JSON)
    revisions = []
    for old, new in (("Iris", "Iris"), ('"took": 3', '"took": 4'), ("0.857", "0.8574")):
        study.replace("r.json", old, new)
        project.call("build")
        revisions.append(project.provenance("f1")["revision"])
    assert revisions[0] == revisions[1] != revisions[2]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("0.857", "0.861", ["0.857", "0.861"]),
        ('"f1"', '"f_1"', ["nearest keys: f_1"]),
        ("}]", "},\n]", ["r.json", "invalid JSON at column"]),
    ],
)
def test_a_fault_stops_the_build(project, old, new, words):
    with_file(project, "r.json", JSON.replace(old, new))
    message = project.call("build", expect=1).stderr
    assert all(word in message for word in words), message
