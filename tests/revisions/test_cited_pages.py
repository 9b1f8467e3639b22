"""What a cited page, a former address and the cite box say once an entry has moved on."""

import re

import pytest
from histories import LEDGER, Team, entry


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path)


@pytest.mark.parametrize(
    "later",
    [
        entry("alpha", "B-1"),
        entry("omega", "B-1", 'aliases = ["alpha"]'),
        entry("omega", "B-1"),
    ],
    ids=["dropped", "renamed", "removed"],
)
def test_a_cited_page_follows_its_row(team, later):
    cited = team.release()
    team.list(later)
    team.call("release")
    team.refute()
    for _ in ("in the ledger", "gone from it"):
        assert [item["title"] for item in team.feed()] == ["A-1 (refuted)"]
        words = team.words(cited)
        assert "Refuted or corrected since Ledger row A-1 refuted" in words
        assert "Failures and corrections none" not in words
        assert re.search(r"Revision \w+ \([a-z ]*refuted.*?\), 2027-01-01", words)
        team.call("release")
        team.study.commit({LEDGER: (team.study.path / LEDGER).read_text().replace("A-1", "C-9")})


def test_a_removed_entry_keeps_its_address_its_key_and_its_corrections(team):
    first = team.release()
    team.refute()
    team.list(entry("omega", more='aliases = ["alpha"]'))
    second = team.release("omega", day=2)
    before = team.feed()
    team.list(entry("beta", "B-1"))
    assert team.feed() == before
    assert all(
        one in team.read(page) for one in (first, second) for page in ("omega.html", "omega.md")
    )
    assert "was removed" in team.words("omega.html")
    assert "A-1 refuted" in team.words("omega.html")
    assert "omega.html" in team.read("alpha.html")
    assert all(f"{{enc:{key}," in team.read("references.bib") for key in ("alpha", "omega"))
    assert f'href="{second}#ledger-a-1"' in team.read("corrections.html")
    assert second in team.call("cite", "omega").stdout


@pytest.mark.parametrize("days", [(1, 1, 1, 1), (1, 2, 3, 4)])
def test_renames_invent_no_change(team, days):
    names = [("alpha", ""), ("b", '"alpha"'), ("c", '"b", "alpha"'), ("alpha", '"c", "b"')]
    for index, ((name, aliases), day) in enumerate(zip(names, days, strict=True)):
        team.list(entry(name, more=f"aliases = [{aliases}]"))
        if index == 1:
            team.refute()
        assert len(team.json("status")["changes"]) == (index == 1)
        team.release(name, day)
    team.call("build")
    history = team.read("alpha.md").partition("History")[2]
    assert re.findall(r"\]\((\w+)/", history) == ["alpha", "c", "b", "alpha"]
    assert history.count("changed") == 1
    assert "(alpha.md)" in team.read("b.md")


def test_two_merged_entries_keep_two_histories(team):
    team.list(entry("alpha"), entry("beta", "B-1", title="Beta"))
    beta = team.release("beta")
    team.list(entry("alpha", more='aliases = ["beta"]'))
    team.release(day=2)
    team.call("build")
    assert "changed" not in team.read("alpha.md")
    assert "History of Beta" in team.words("alpha.html")
    assert "merged into Alpha" in team.words(beta)
    assert "What changed since" not in team.words(beta)


def test_the_cite_box_offers_the_page_and_the_last_release(team):
    cited = team.release()
    team.refute()
    team.call("build")
    now, old = re.findall(r'<p class="copyable">(.*?)</p>', team.read("alpha.html"))
    assert now.endswith("https://example.org/alpha.html")
    assert "(unreleased)" in now
    assert "(superseded and corrected)" in old
    assert old.endswith(cited)
    head = team.read("alpha.html").partition("</head>")[0]
    assert team.provenance("alpha")["revision"] in head
    assert cited not in head


def test_differences_are_rendered_and_bounded(tmp_path):
    def data(run):
        return "id,a\n" + "".join(f"r{row},{row}.{run}\n" for row in range(300))

    filler = " ".join(f"word{number}" for number in range(6000))
    errata = f"# Errata\n\n## Fix\n\n{filler} It is **not** $x^2$ <!-- hush --> here. {filler}\n"
    more = 'results = [{ repo = "study", file = "d.csv" }]\n'
    more += 'errata = [{ repo = "study", file = "ERRATA.md", match = "Fix" }]'
    team = Team(tmp_path, more, {"d.csv": data(1), "ERRATA.md": errata})
    cited = team.release()
    team.study.commit(
        {"d.csv": data(2), "ERRATA.md": errata.replace("**not** $x^2$", "*now* $x^3$")}
    )
    team.call("build")
    notice = team.read(cited).partition("<h1>")[0].partition("What changed since")[2]
    assert len(notice) < 4000
    assert re.search(r"<del>not <span.*?</del><ins>now <span.*?<mn>3</mn>", notice)
    assert not re.search(r"\*|\$|hush", notice)
    assert "And 292 more differences" in notice
    download = re.search(r'href="\.\./(.*?)" download', notice)[1]
    assert "299.1,299.2" in team.read(download)
    assert len(team.call("status").stdout) < 2500
