"""One revision has one meaning, and an edit that reads the same stales nothing."""

import pytest
from histories import CITING, LEDGER, Team, entry

ERRATUM = 'errata = [{ repo = "study", file = "ERRATA.md", match = "Fix" }]'


def changes(team):
    return [(one["severity"], one["commit"]) for one in team.json("status")["changes"]]


def test_swapped_headers_are_a_correction(tmp_path):
    table = "| Model | Precision | Recall |\n|---|---|---|\n| ours | 0.91 | 0.40 |\n"
    team = Team(
        tmp_path, 'cells = [{ repo = "study", file = "R.md", match = "ours" }]', {"R.md": table}
    )
    cited = team.release()
    team.study.replace("R.md", "Precision", "**precision**")
    assert changes(team) == []
    swap = team.study.replace("R.md", "**precision** | Recall", "Recall | Precision")
    team.study.commit({"R.md": (team.study.path / "R.md").read_text() + "\nMore.\n"})
    assert [severity for severity, _ in changes(team)] == ["correction"]
    assert team.stale() == [("ch01.md", 3)]
    assert "precision: 0.91 → 0.40" in team.feed()[0]["summary"]
    assert swap[:7] in team.read("corrections.html")
    assert "Superseded and corrected" in team.words(cited)


def test_a_remapped_class_is_a_change(tmp_path):
    team = Team(tmp_path)
    team.release()
    team.list(entry("alpha"), '[ledger.classes]\nproved = "corrects"\n')
    assert changes(team) == [("correction", None)]


def test_a_replaced_figure_is_a_change_with_its_own_stamp(tmp_path):
    svg = '<svg xmlns="http://www.w3.org/2000/svg"><text>{}</text></svg>'
    study = {"ERRATA.md": "## Fix\n\n![curve](fig.svg)\n", "fig.svg": svg.format("wrong")}
    team = Team(tmp_path, ERRATUM, study)
    cited = team.release()
    team.call("build")
    mended = team.study.commit({"fig.svg": svg.format("right")})
    assert changes(team) == [("revision", mended)]
    team.call("build", "--strict")
    for page, word in (("alpha.html", "right"), (cited, "wrong")):
        (copy,) = (one for one in team.site.glob("data/fig.*") if one.name in team.read(page))
        assert word in copy.read_text()
    stamps = team.provenance("alpha")["records"]
    assert [one["commit"] for one in stamps if one["path"] == "fig.svg"] == [mended]


@pytest.mark.parametrize("released", [True, False], ids=["released", "only acknowledged"])
def test_a_formatter_stales_nothing(tmp_path, released):
    team = Team(tmp_path, ERRATUM, {"ERRATA.md": "## Fix\n\nIt is *not* so for\nall.\n\n* one\n"})
    team.release()
    if not released:
        team.refute()
        team.call("ack", "alpha")
    team.study.commit({"ERRATA.md": "## Fix\n\nIt is _not_ so for all.\n\n- one\n"})
    team.call("check")
    team.study.replace("ERRATA.md", "so for", "true for")
    assert "corrected" not in team.call("check", expect=1).stdout
    team.study.replace(LEDGER, "Alpha holds", "Alpha holds if $n > 2$")
    assert "corrected" in team.call("check", expect=1).stdout


@pytest.mark.parametrize(
    "target", ["ch02.md", "ch03.md"], ids=["a file that was read", "a new file"]
)
def test_a_moved_passage_stays_stale(tmp_path, target):
    team, passage = Team(tmp_path), "\nSecond passage [@enc:alpha].\n"
    team.book.commit({"chapters/ch01.md": CITING + passage, "chapters/ch02.md": CITING})
    team.release()
    team.refute()
    team.release()
    team.call("ack", "alpha", "--in", "chapters/ch02.md")
    team.book.commit({"chapters/ch01.md": CITING})
    team.call("ack", "alpha", "--in", "chapters/ch01.md", expect=0)
    team.call("check")
    team.book.commit({f"chapters/{target}": (CITING if target == "ch02.md" else "#\n") + passage})
    for _ in range(2):
        found = team.json("check", expect=1)["findings"]
        assert [(one["path"], one["line"]) for one in found] == [(f"chapters/{target}", 3)]
        team.release()
    team.call("ack", "alpha")
    team.call("check")
    assert "passages" not in team.lock()


def test_a_release_does_not_clear_a_chapter_written_before_the_change(tmp_path):
    team = Team(tmp_path)
    team.release()
    team.book.commit({"chapters/ch02.md": "Since [@enc:alpha] holds.\n"})
    team.study.day += 5
    team.refute()
    assert "stays stale" in team.call("release").stderr
    assert "ch02.md:1" in team.call("check", expect=1).stdout
