"""A revision that was acknowledged and never released is graded as a released one is."""

import json

import pytest
from histories import LEDGER, Team, entry

GLOSSARY = "chapters/glossary.md"


def verdict(team):
    """Return how `check` speaks of the citing line: not at all, as changed, or as corrected."""
    done = team.call("check", expect=None)
    return (
        "correction" if "corrected" in done.stdout else ("editorial", "revision")[done.returncode]
    )


def held(team):
    (one,) = team.lock()["entries"]["alpha"]["seen"].values()
    return one


def with_hashes_only(team):
    """Leave in the lock what version 0.1.0 would have written."""
    lock = team.lock()
    seen = lock["entries"]["alpha"]["seen"]
    seen.update({revision: {"words": "0" * 16, "facts": {}} for revision in seen})
    (team.path / "entries.lock").write_text(json.dumps(lock))


@pytest.fixture
def team(tmp_path):
    team = Team(tmp_path)
    team.book.commit({GLOSSARY: "**Alpha.** The first letter.\n"})
    team.list(entry("alpha", more='glossary = "Alpha"\ndefinition = "A claim."'))
    team.release()
    team.study.replace(LEDGER, "Alpha holds.", "Alpha holds in 9 runs. <!-- private -->")
    team.call("ack", "alpha")
    return team


def test_the_lock_holds_no_hidden_text_and_nothing_once_it_is_released(team):
    assert "holds in 9 runs" in json.dumps(held(team))
    assert "private" not in json.dumps(team.lock())
    team.release()
    assert "seen" not in team.lock()["entries"]["alpha"]


@pytest.mark.parametrize("from_hashes", [False, True], ids=["text", "hashes"])
def test_later_edits_in_two_repositories_and_the_catalogue_are_graded(team, from_hashes):
    if from_hashes:
        with_hashes_only(team)
    team.study.replace(LEDGER, "9 runs", "*9* runs")
    team.book.replace(GLOSSARY, "first letter", "first\nletter")
    team.list(entry("alpha", more='glossary = "Alpha"\ndefinition = "A *claim*."'))
    assert verdict(team) == "editorial"
    team.study.replace(LEDGER, "runs", "trials")
    assert verdict(team) == "revision"
    team.study.replace(LEDGER, "*9*", "8")
    assert verdict(team) == "correction"


def test_a_release_stores_the_text_that_was_found_for_a_hash(team):
    stored = held(team)
    with_hashes_only(team)
    team.study.replace(LEDGER, "9 runs", "*9* runs")
    team.release()
    assert held(team) == stored
    assert verdict(team) == "editorial"


def test_a_hash_whose_revision_is_lost_is_never_taken_for_editorial(team):
    with_hashes_only(team)
    assert verdict(team) == "editorial"  # nothing has changed
    team.study.replace(LEDGER, "9 runs", "*9* runs")
    team.study.git("reset", "--soft", "HEAD~2")
    team.study.commit({})
    assert verdict(team) == "revision"
    team.study.replace(LEDGER, "--> | [proved]", "--> | [refuted]")
    assert verdict(team) == "correction"
