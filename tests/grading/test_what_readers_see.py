"""The severity of a change follows from what a reader sees, whatever the format."""

import pytest
from histories import Team, entry

ERRATUM = "The name was misspelt."
RETRACTION = "Our second claim fails for large inputs."


def severities(team):
    return [one["severity"] for one in team.json("status")["changes"]]


def test_a_changed_sign_bound_or_star_in_a_cell_is_a_correction(tmp_path):
    edits = [
        ("+", "-"),
        ("✓", "✗"),
        (">0.9", "0.9"),
        ("p < 0.05", "p > 0.05"),
        ("0.42***", "0.42"),
        ("- 0.5", "+ 0.5"),
        ("2 [1, 3](n=30)", "2 [1, 3](n=300)"),
        ("35%", "35"),
        ("+ (weak)", "- (strong)"),
        ("2000 runs", "2048 trials"),
    ]
    table = "| Arm | Effect |\n|---|---|\n| ours | {} |\n".format
    selector = 'cells = [{{ repo = "study", file = "{}.md", match = "ours" }}]'.format
    team = Team(tmp_path, study={f"{at}.md": table(old) for at, (old, _) in enumerate(edits)})
    team.list(*(entry(f"e{at}" if at else "alpha", more=selector(at)) for at in range(len(edits))))
    team.release()
    team.study.commit({f"{at}.md": table(new) for at, (_, new) in enumerate(edits)})
    assert severities(team) == ["correction"] * len(edits)
    assert team.stale() == [("ch01.md", 3)]


def test_a_respelled_number_and_a_comment_stale_nothing_and_announce_nothing(tmp_path):
    study = {
        "p.tex": "\\begin{lemma}\\label{t}\nOf 2,171 runs, $n \\ge 1,200$ fail.\n\\end{lemma}\n",
        "r.rst": ".. _part:\n\nPart\n----\n\nOne.\n\n.. check this\n\nTwo.\n",
    }
    team = Team(tmp_path, 'equations = ["study:p.tex#t", "study:r.rst#part"]', study)
    team.release()
    team.study.replace("p.tex", "2,171 runs, $n \\ge 1,200$", "2{,}171\nruns, $n \\geq 1{,}200$")
    team.study.replace("r.rst", "check this", "checked")
    assert severities(team) == ["editorial"] * 2
    assert (team.stale(), team.feed()) == ([], [])


def test_a_text_without_a_parser_is_never_changed_editorially(tmp_path):
    selector = 'quotes = [{ repo = "study", file = "notes.txt", match = "Ours" }]'
    team = Team(tmp_path, selector, {"notes.txt": "Ours is\nthe least.\n"})
    team.release()
    team.study.replace("notes.txt", "is\nthe", "is the")
    assert severities(team) == ["revision"]


@pytest.mark.parametrize(
    ("name", "old", "added"),
    [
        ("e.md", f"## Alpha\n\n{ERRATUM}\nMORE", f"\n{RETRACTION}\n"),
        ("e.md", f"## Alpha\n\n{ERRATUM}\nMORE", "We also retract the claim.\n"),
        ("e.md", f"## Alpha\n\n- {ERRATUM}\nMORE", f"- {RETRACTION}\n"),
        ("e.md", f"## Alpha\n\n{ERRATUM}\nMORE", f"\n### Later\n\n{RETRACTION}\n"),
        ("e.md", f"## Alpha\n\n| What |\n|---|\n| {ERRATUM} |\nMORE", f"| {RETRACTION} |\n"),
        ("e.rst", f"Alpha\n=====\n\n{ERRATUM}\nMORE", f"\n{RETRACTION}\n"),
        ("e.rst", f"Alpha\n=====\n\n#. {ERRATUM}\nMORE", f"#. {RETRACTION}\n"),
        ("e.tex", f"\\section{{Alpha}}\n{ERRATUM}\nMORE", f"\n{RETRACTION}\n"),
        ("e.tex", f"\\section{{Alpha}}\n{ERRATUM}\nMORE", f"\\subsection{{B}}\n{RETRACTION}\n"),
    ],
)
def test_a_further_retraction_is_a_correction_and_rewording_is_not(tmp_path, name, old, added):
    selector = f'errata = [{{ repo = "study", file = "{name}", match = "Alpha" }}]'
    team = Team(tmp_path, study={name: old.replace("MORE", "")})
    team.list(entry("alpha", more=selector), entry("beta", "B-1", 'depends = ["alpha"]', "Beta"))
    team.release()
    team.study.replace(name, ERRATUM, "We spelled her name badly. It has 2 more letters.")
    assert severities(team) == ["revision"]
    team.study.commit({name: old.replace("MORE", added)})
    assert severities(team) == ["correction"]
    assert "beta rests on alpha" in team.call("status").stdout


def test_a_retraction_in_the_place_of_another_erratum_is_a_correction(tmp_path):
    selector = 'errata = [{ repo = "study", file = "e.md", match = "Alpha" }]'
    team = Team(tmp_path, selector, {"e.md": f"## Alpha\n\n{ERRATUM}\n"})
    team.release()
    team.study.replace("e.md", ERRATUM, RETRACTION)
    assert severities(team) == ["correction"]


def test_splitting_a_paragraph_adds_no_erratum(tmp_path):
    selector = 'errata = [{ repo = "study", file = "e.md", match = "Alpha" }]'
    team = Team(tmp_path, selector, {"e.md": f"## Alpha\n\n{ERRATUM} {RETRACTION}\n"})
    team.release()
    team.study.replace("e.md", " Our", "\n\nAlso, our")
    assert severities(team) == ["revision"]


def test_the_statement_of_one_lean_declaration_is_graded(tmp_path):
    study = {"A.lean": "theorem one : 1 < 2 := by simp\n"}
    team = Team(tmp_path, 'lean = "study:A.lean#one"', study)
    team.release()
    team.study.replace("A.lean", "1 < 2", "1 ≤ 2")
    assert severities(team) == ["correction"]


def test_a_corrected_data_file_is_followed_when_it_is_renamed_and_indented(tmp_path):
    selector = 'results = [{ repo = "study", file = "r.json" }]'
    team = Team(tmp_path, selector, {"r.json": '{"a":1,"b":2}'})
    team.release()
    team.study.commit({"r.json": None, "s.json": '{\n "a": 3,\n "b": 2\n}\n'})
    team.list(entry("alpha", more=selector.replace("r.json", "s.json")))
    assert "correction" in severities(team)
