"""What users stored with a released version opens whole. The files of stored/ never change."""

import json
import shutil

import pytest
from support import CHECKOUT, Project, read_tree


@pytest.fixture
def stored(tmp_path):
    project = Project(shutil.copytree(CHECKOUT / "tests/stored/format-1", tmp_path / "project"))
    for name in ("study", "book"):
        project.repo(name).commit({})
    return project


def test_the_same_sources_still_give_the_same_revisions(stored):
    stored.call("build", "--strict")
    then = json.loads((stored.path / "provenance.json").read_bytes())["entries"]
    assert {name: stored.provenance(name)["revision"] for name in then} == {
        name: entry["revision"] for name, entry in then.items()
    }


def test_every_frozen_revision_has_its_page(stored):
    stored.call("build", "--strict")
    files = sorted(stored.path.glob("revisions/*/*.json"))
    pages = " ".join(stored.read(f"{file.parent.name}/{file.stem}.html") for file in files)
    said = ("A ceiling", "café", "Last paragraph", "0.750", "it stays", "theorem one", "A dot")
    assert [words for words in said if words not in pages] == []
    assert len(files) == 3


def test_a_release_keeps_the_history_and_what_was_read(stored):
    def kept():
        return json.loads((stored.path / "entries.lock").read_bytes())["entries"]

    before = kept(), read_tree(stored.path / "revisions")
    stored.call("release")
    assert (kept(), read_tree(stored.path / "revisions")) == before
    assert 'names C-2, a row of "pruning"' in stored.call("check", expect=1).stdout


@pytest.mark.parametrize("name", ["entries.lock", "provenance.json"])
def test_pins_are_read(stored, name):
    # The history here is a new one, so the catalogue matches and the commit is what is missing.
    commit = json.loads((stored.path / name).read_bytes())["repos"]["study"]["commit"]
    complaint = stored.call("build", "--pins", stored.path / name, expect=1).stderr
    assert f'no commit "{commit}"' in complaint
