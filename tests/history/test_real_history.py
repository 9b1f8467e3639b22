"""The right answers of the real history."""

import json
import re
import subprocess

import pytest
from support import REAL, Project, Repo, call, needs_shared

pytestmark = needs_shared


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    subprocess.run(["git", "clone", "-q", REAL / "observation.bundle", folder], check=True)
    return Repo(folder)


def status_at(commit, catalog):
    ends = ("--since", f"observation={commit}^", "--at", f"observation={commit}")
    return json.loads(call("status", "--catalog", catalog, *ends, "--json").stdout)


def test_stamps_at_the_tip(real_site):
    entries = json.loads((real_site / "provenance.json").read_bytes())["entries"]
    found = {
        (record["commit"][:10], "-".join(map(str, dict.fromkeys(record["lines"]))))
        for entry in entries.values()
        for record in entry["records"]
        if record["lines"]
    }
    readme = (REAL / "README.md").read_text(encoding="utf-8")
    rows = re.findall(r"\| ([0-9a-f]{10}) \| ([-\d, ]+) \|", readme)
    assert len(rows) == 10
    assert {(commit, span) for commit, spans in rows for span in spans.split(", ")} <= found


def test_changes(tmp_path, monkeypatch):
    monkeypatch.setenv("ENCYCLOPEDIA_CACHE", str(tmp_path))
    catalog = REAL / "entries.toml"
    refuted = status_at("0436d0ee52", catalog)
    (change,) = refuted["changes"]
    assert (change["entry"], change["record"]) == ("density-quotient", "GO-5")
    assert change["commit"].startswith("0436d0ee52")
    assert "demonstrated" in change["fields"]["class"]["old"]
    assert "refuted" in change["fields"]["class"]["new"]
    assert [one["record"] for one in refuted["unclaimed"]] == ["NEG-11"]
    reread = {(line["path"].split("/")[1][:10], line["line"]) for line in refuted["reread"]}
    assert reread >= {("ch12_failu", 45), ("ch14_the_f", 63), ("appendix_f", 29)}

    for commit, entries, moves in [
        ("88e7079090", ["operator-drift"], True),
        ("0a2c930edf", [], True),
        ("c99f9fc3af", [], False),
        ("80876b0531", ["kv-serving"], False),
    ]:
        found = status_at(commit, catalog)
        assert [change["entry"] for change in found["changes"]] == entries
        assert bool(found["moved"]) == moves


def test_status_agrees_with_a_plain_comparison_on_every_version(clone, tmp_path):
    def plain_rows(commit):
        rows, broken = {}, None
        for line in clone.git("show", f"{commit}:claims/LEDGER.md").split("\n"):
            if line.startswith("|"):
                name = line.split("|")[1].replace("*", "").strip()
                rows[name] = line
                broken = broken if line.endswith("|") else name
            elif broken and line.startswith("ho"):
                rows[broken] += line
        return {name: row for name, row in rows.items() if re.match(r"[A-Z]+-", name)}

    commits = clone.git("log", "--reverse", "--format=%H", "--", "claims/LEDGER.md").split()
    assert len(commits) == 98
    versions = [plain_rows(commit) for commit in commits]
    project = Project(tmp_path)
    for commit, old, new in zip(commits[1:], versions, versions[1:], strict=False):
        names = sorted(old.keys() | new.keys())
        project.catalog(
            f"[repos]\nobservation = {json.dumps(str(clone.path))}\n"
            f'[[entry]]\nid = "all"\nkind = "result"\ntitle = "All"\nledger = {json.dumps(names)}'
        )
        changes = status_at(commit, tmp_path / "entries.toml")["changes"]
        reported = {change["record"] for change in changes}
        reported |= {c["fields"]["id"]["old"].replace("*", "") for c in changes if _renamed(c)}
        assert reported == {name for name in names if old.get(name) != new.get(name)}, commit


def _renamed(change):
    return change["change"] == "changed" and "id" in change["fields"]
