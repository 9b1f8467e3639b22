"""An upgrade alone changes nothing.

first_release/ holds what the first released version stored for `earlier`. Never regenerate it.
"""

import json
import shutil
from pathlib import Path

import pytest
from histories import LEDGER, Team, entry
from support import read_tree

STUDY = {
    LEDGER: "| Id | Statement | Class |\n|---|---|---|\n| A-1 | Alpha holds. | [sure] |\n",
    "R.md": "| Model | Precision | Recall |\n|---|---|---|\n| ours | 0.91 | 0.40 |\n",
    "ERRATA.md": "## Fix\n\nIt is off.[^a] ![curve](fig.svg)\n\n## Notes\n\n[^a]: By 2.\n",
    "fig.svg": '<svg xmlns="http://www.w3.org/2000/svg"><text>one</text></svg>',
    "p.md": "$$\n\\newcommand{\\h}{1/2}\n$$\n\n## Half\n\nIt is $\\h$.\n",
    "r.csv": '"","score"\n"1",0.5\n"2",0.7\n',
    "WRONG.md": "| Page | Fault |\n|---|---|\n| 3 | A sign |\n| 4 | A comma |\n",
}
ENTRIES = {
    "alpha": ("A-1", ""),
    "cell": ("", 'cells = [{ repo = "study", file = "R.md", match = "ours" }]'),
    "note": ("", 'errata = [{ repo = "study", file = "ERRATA.md", match = "Fix" }]'),
    "macro": ("", 'errata = [{ repo = "study", file = "p.md", match = "Half" }]'),
    "data": ("", 'results = [{ repo = "study", file = "r.csv" }]'),
    "row": ("", 'errata = [{ repo = "study", file = "WRONG.md", match = "A sign" }]'),
}
CLASSES = '[ledger.classes]\nsure = "proves"\n'


def catalog(team, *further):
    team.list(*(entry(name, *own, title=name) for name, own in ENTRIES.items()), *further, CLASSES)


def earlier(path):
    team = Team(path, study=STUDY)
    team.book.commit({"chapters/ch02.md": "\n\n".join(f"[@enc:{name}]" for name in ENTRIES)})
    catalog(team)
    return team


@pytest.fixture
def team(tmp_path):
    team = earlier(tmp_path)
    shutil.copytree(Path(__file__).with_name("first_release"), tmp_path, dirs_exist_ok=True)
    assert team.lock()["repos"]["study"]["commit"] == team.study.git("rev-parse", "HEAD")
    return team


def changed(team):
    return {one["entry"]: one["severity"] for one in team.json("status")["changes"]}


def test_ids_and_readings_stay_through_later_releases(team):
    released = {name: e["revisions"][0]["revision"] for name, e in team.lock()["entries"].items()}
    files = read_tree(team.path / "revisions")
    assert changed(team) == {"row": "editorial"}
    del released["row"]
    for number in range(3):
        team.call("check")
        team.call("build", "--strict")
        now = json.loads(team.read("provenance.json"))["entries"]
        assert {name: now[name]["revision"] for name in released} == released
        team.study.commit({"R.md": STUDY["R.md"] + f"\nRemark {number}.\n"})
        catalog(team, entry(f"new{number}", ""))
        team.call("release")
    assert files.items() < read_tree(team.path / "revisions").items()
    assert "A comma" not in team.words("row.html").partition("History")[0]


@pytest.mark.parametrize("released_since", [False, True])
def test_what_newly_counts_is_a_change_once_it_differs(team, released_since):
    if released_since:
        team.call("release")
    team.study.replace(LEDGER, "Id | Statement | Class", "Id | Claim | Class")
    team.study.replace("R.md", "Precision | Recall", "Recall | Precision")
    team.study.replace("ERRATA.md", "By 2", "By 3")
    team.study.replace("p.md", "1/2", "1/3")
    team.study.replace("r.csv", "0.7", "0.8")
    assert changed(team) == {
        **dict.fromkeys(["cell", "data"], "correction"),
        **dict.fromkeys(["alpha", "note", "macro"], "revision"),
        **({} if released_since else {"row": "editorial"}),
    }
