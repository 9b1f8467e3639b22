"""Of a data file the site holds what an entry selects, and of a commit no subject."""

import json

import pytest
from support import read_tree

RESULT = '[[entry]]\nid = "e"\nkind = "result"\ntitle = "E"\n[[entry.results]]\nrepo = "study"\n'
RUN = f'{RESULT}file = "run.json"\n'
TABLE = 'tables = [{ columns = [{ title = "F1", path = "$.f1" }%s] }]'
VALUE = RUN.replace("results", "values") + 'name = "f1"\npath = "$.f1"'


def holding(folder, word):
    return sorted(name for name, data in read_tree(folder).items() if word.encode() in data)


def run(f1, key):
    return {"run.json": json.dumps({"f1": f1, "key": key})}


@pytest.mark.parametrize("narrowing", ['ignore = ["$.key"]', TABLE % ""])
def test_the_whole_file_is_offered_only_when_it_is_asked_for(project, narrowing):
    project.repo("study", run(0.5, "SECRET"))
    project.catalog(RUN + narrowing)
    project.call("build", "--strict")
    assert holding(project.site, "SECRET") == []
    project.catalog(f'{RUN}{narrowing}\ndownload = "whole"')
    project.call("build", "--strict")
    (copy,) = holding(project.site, "SECRET")
    assert f'href="{copy}"' in project.read("e.html")


def test_a_file_that_is_selected_whole_is_offered(project):
    project.repo("study", run(0.5, "open"))
    project.catalog(RUN)
    project.call("build")
    assert [path.read_text() for path in project.site.glob("data/run.*")] == [
        *run(0.5, "open").values()
    ]


def test_tables_that_a_page_leaves_out_can_still_be_downloaded(project):
    tables = {f"t{at}": [{f"c{at}": 1}, {f"c{at}": 2}] for at in range(40)}
    project.repo("study", {"run.json": json.dumps(tables | {"key": "SECRET"})})
    project.catalog(f'{RUN}ignore = ["$.key"]')
    project.call("build")
    (rest,) = project.site.glob("data/tables/*.json")
    assert json.loads(rest.read_bytes()) == tables
    assert rest.name in project.read("e.html") and rest.name in project.read("e.md")


@pytest.mark.parametrize("is_rewritten", [False, True])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (RUN, f'{RUN}ignore = ["$..key"]'),
        (RUN, RUN + TABLE % ""),
        (RUN + TABLE % ', { title = "Key", path = "$.key" }', RUN + TABLE % ""),
        (RUN, VALUE),
    ],
    ids=["ignored", "a table", "a column less", "a value"],
)
def test_what_is_no_longer_selected_stays_only_on_the_pages_that_were_cited(
    project, before, after, is_rewritten
):
    study = project.repo("study")
    project.catalog(before)
    for number in (1, 2):
        study.commit(run(number / 8, f"SECRET{number}"))
        project.call("release")
    cited = [f"{path.stem}." for path in project.path.glob("revisions/e/*")]
    if is_rewritten:
        study.git("checkout", "-q", "--orphan", "fresh")
        study.commit(run(0.25, "SECRET3"))
        study.git("branch", "-D", "main")
        study.git("reflog", "expire", "--expire=now", "--all")
        study.git("gc", "-q", "--prune=now")
    project.catalog(after)
    assert "SECRET" not in project.call("status", "--markdown").stdout
    for command in (["build"], ["release", "--rewritten"], ["build"]):
        project.call(*command)
        names = holding(project.site, "SECRET")
        assert names and all(any(one in name for one in cited) for name in names)
    assert len(holding(project.path / "revisions", "SECRET")) == 2
    if after != VALUE and not is_rewritten:
        assert "0.125" in project.read("e.html")  # the history of what is selected stays


def test_subjects_are_published_only_when_they_are_asked_for(lab):
    lab.edit('ledger = ["C-2"]', 'ledger = ["C-2"]\nfirst_stated = "`study/ERRATA.md:3`"')
    lab.study.commit(
        {"ERRATA.md": (lab.study.path / "ERRATA.md").read_text() + "\n## E3\n\nC-2 is off.\n"},
        "SUBJECT",
    )
    lab.call("release")
    lab.refute()
    lab.study.git("commit", "-q", "--amend", "-m", "SUBJECT")
    lab.call("release")
    lab.call("build")
    assert holding(lab.site, "SUBJECT") == holding(lab.path / "revisions", "SUBJECT") == []
    assert '"Edit"' not in (lab.path / "entries.lock").read_text()
    assert "SUBJECT" in lab.call("log", "pruning").stdout
    lab.edit("[site]", "[site]\ncommit_subjects = true")
    lab.call("build")
    assert {"pruning.html", "corrections.html"} <= {*holding(lab.site, "SUBJECT")}


def test_a_frozen_file_without_its_lock_is_still_known_to_be_whole(project):
    project.repo("study", {"a.md": "## Part\n\nText. <!-- aside -->\n"})
    project.catalog(
        '[[entry]]\nid = "e"\nkind = "result"\ntitle = "E"\ndefinition = "It. <!-- aside -->"\n'
        'quotes = [{ repo = "study", file = "a.md", match = "Part" }]'
    )
    project.call("release")
    (frozen,) = project.path.glob("revisions/e/*")
    (project.path / "entries.lock").write_text(
        '{"format": 1, "catalog": {"sha256": ""}, "repos": {}, "entries": {}}'
    )
    project.call("build")
    frozen.write_text(frozen.read_text().replace('"It."', '"That."'))
    assert "it was edited" in project.call("build", expect=1).stderr
