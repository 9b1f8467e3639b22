"""How selectors choose, on clean text and on text as people and their tools save it."""

import unicodedata

import pytest
from lab import BOOK, ERRATA, LEDGER, STUDY, Lab
from support import LEDGER_HEAD, write_files

PIXEL = bytes.fromhex(
    "47494638396101000100800000000000ffffff21f90401000000002c00000000010001000002024401003b"
)
SAVED_AS = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.rstrip("\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}
LEDGERS = {
    "prose above": "Title\n=====\n\nSome | prose.\n" + LEDGER.removeprefix("# Ledger\n"),
    "other case and order": "| claim | CLASS | Id |\n|-|-|-|\n"
    "| The café bound holds. | [proved] | C-1 |\n"
    "| Pruning is safe. | [refuted] | C-2 |\n",
    "bold and linked ids": LEDGER.replace("| C-1 |", "| **C-1** |").replace(
        "| C-2 |", "| [C-2](x.md) |"
    ),
    "no outer pipes": "\n".join(line.strip("| ") for line in LEDGER.split("\n")),
    "after a blank line": LEDGER.replace("| C-2 |", "\n| C-2 |"),
    "capital": LEDGER.replace("[demonstrated]", "[Refuted]"),
    "no brackets": LEDGER.replace("`[demonstrated]`", "refuted"),
    "fenced decoy": f"```\n{LEDGER_HEAD}| C-2 | Decoy | [proved] |\n```\n{LEDGER}",
    "commented decoy": f"{LEDGER}<!--\n| C-2 | Decoy | [proved] |\n-->\n",
    "a rule between rows": LEDGER.replace("| C-21", "|---|---|---|\n| C-21"),
}


def lines_of(lab, entry, kind):
    return [r["lines"] for r in lab.provenance(entry)["records"] if r["kind"] == kind]


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_text_saved_another_way_gives_the_same_entries(lab, tmp_path, save):
    study, book = ({name: save(text) for name, text in files.items()} for files in (STUDY, BOOK))
    other = Lab(tmp_path / "other", study=study, book=book)
    catalog = other.path / "entries.toml"
    saved = save(catalog.read_text(encoding="utf-8"))
    catalog.write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    assert other.revisions() == lab.revisions()
    assert lines_of(other, "bound", "erratum") == [[3, 7]]
    assert "The café bound holds." in other.words("bound.html")


def test_form_feeds_and_line_separators_end_no_line(lab):
    lab.study.commit(
        {"ERRATA.md": ERRATA.replace("Errata", "Er\fra\u2028ta").replace("First", "A\u2028B")}
    )
    lab.call("build")
    assert lines_of(lab, "bound", "erratum") == [[3, 7]]


def test_bytes_that_are_not_utf8(lab):
    lab.study.commit({"claims/LEDGER.md": LEDGER.encode("latin-1")})
    assert lab.call("build", expect=1).stderr == (
        "study/claims/LEDGER.md:5: error: byte 0xE9 is not valid UTF-8\n  save the file as UTF-8\n"
    )


@pytest.mark.parametrize("ledger", LEDGERS.values(), ids=LEDGERS)
def test_ledgers_as_people_type_them(lab, ledger):
    lab.study.commit({"claims/LEDGER.md": ledger.replace("[demonstrated]", "[refuted]")})
    assert lab.call("build").stderr == ""
    page = lab.words("pruning.html")
    assert "Pruning is safe." in page
    assert "Decoy" not in page
    assert "pruning.html" in lab.read("corrections.html")
    assert len(lines_of(lab, "pruning", "ledger")) == 1


def test_a_pipe_in_code_or_math_and_a_surplus_cell_lose_nothing(lab):
    row = "| C-2 | Given `a|b` and $P(x|y)$ it costs $10, then $20. | `[refuted]` | spare |"
    lab.study.commit({"claims/LEDGER.md": f"{LEDGER_HEAD}| C-1 | x | y |\n{row}\n"})
    lab.call("build")
    assert all(part in lab.words("pruning.html") for part in ("a|b", "$10, then $20.", "spare"))
    assert "pruning.html" in lab.read("corrections.html")


def test_broken_stray_and_repeated_rows_warn_and_harm_no_other(lab):
    rows = "| C-2 | Starts\n| C-1 | Whole | [proved] |\nand ends | [proved] |\nstray | words |\n"
    lab.study.commit({"claims/LEDGER.md": f"{LEDGER_HEAD}{rows}| C-9 | a | b |\n| C-9 | c | d |\n"})
    warnings = lab.call("build").stderr
    assert "LEDGER.md:3: warning: a row is broken over lines 3, 5" in warnings
    assert "LEDGER.md:6: warning: line 6 looks like part of a table" in warnings
    assert 'lines 7, 8 share the id "C-9"' in warnings
    assert lines_of(lab, "pruning", "ledger") == [[3, 3], [5, 5]]
    assert lines_of(lab, "bound", "ledger") == [[4, 4]]
    assert "Starts and ends" in lab.words("pruning.html")


def test_a_prefix_selects_rows_that_do_not_go_on_with_a_digit(lab):
    rows = "".join(f"| {name} | x | [proved] |\n" for name in ("C-1", "C-2 (a)", "C-20", "C-2b"))
    lab.study.commit({"claims/LEDGER.md": LEDGER_HEAD + rows})
    lab.call("build")
    assert lines_of(lab, "pruning", "ledger") == [[4, 4], [6, 6]]


@pytest.mark.parametrize(
    "classes",
    ['{ withdrawn = "refuted" }', '{ withdrawn = "corrects" }', '{ corrects = ["Withdrawn"] }'],
)
def test_a_groups_own_classes_and_a_second_ledger(lab, classes):
    lab.study.commit({"more.md": f"{LEDGER_HEAD}| D-1 | Gone. | [withdrawn] |\n"})
    ledgers = f'[[ledger]]\nrepo = "study"\n[[ledger]]\nfile = "more.md"\nclasses = {classes}\n'
    lab.edit("[repos]", f"{ledgers}[repos]")
    lab.edit('["C-2"]', '["C-2", "D-1"]')
    lab.call("build")
    assert "pruning.html" in lab.read("corrections.html")


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("e.md", "## E1\n\nA\n\n### Deeper\n\nB\n\n\n# Next\n", [[1, 7]]),
        ("e.md", "## E1\n\n```\n# code\n```\n\n<!--\n# note\n-->\nB\n## Next\n", [[1, 10]]),
        ("e.md", "Top\n===\n\nE1\n---\n\nA\n\nNext\n----\n", [[4, 7]]),
        ("e.md", "```\n## E1\n```\n\nOne\nE1 two\nthree\n\nFour\n", [[5, 7]]),
        ("e.md", "- a\n- b E1\n  more\n\n  again\n  - inner\n- c\n  - E1 only\n", [[2, 6], [8, 8]]),
        ("e.md", "## E1\n\nE1 again\n\n## Other\n\nE1 too\n", [[1, 3], [7, 7]]),
        ("e.py", "import x\n\n# E1: wrong\n# sign\nx = 1\n\n# other\n", [[3, 5]]),
        ("NOTES.txt", "one\n\nE1 two\nthree\n", [[3, 4]]),
    ],
)
def test_the_block_around_a_match(lab, name, text, lines):
    lab.study.commit({name: text})
    lab.edit("ERRATA.md", name)
    lab.call("build")
    assert lines_of(lab, "bound", "erratum") == lines


def test_a_release_freezes_an_excerpts_newest_image(lab):
    erratum = "## E1\n\n![Plot][p] `![code](no.png)`\n\n[p]: <img/a b.gif>\n"
    lab.study.commit({"ERRATA.md": erratum, "img/a b.gif": PIXEL})
    lab.study.commit({"img/a b.gif": PIXEL + b"later"})
    assert lab.call("release").stderr == ""
    lab.study.commit({"ERRATA.md": "## E1\n\n![Plot](gone.png)\n"})
    assert 'no readable image "gone.png"' in lab.call("build").stderr
    (image,) = lab.site.glob("data/*.gif")
    assert image.read_bytes() == PIXEL + b"later"
    assert image.name in next(lab.site.glob("bound/*.html")).read_text(encoding="utf-8")


def test_a_strict_entry_sets_aside_what_does_not_name_it(lab):
    lab.refute()
    lab.edit('kind = "result"\ntitle = "Pruning"', 'kind = "concept"\ntitle = "Trimming"')
    assert (
        'note: entry "pruning": ledger row "C-2" does not name the entry'
        in lab.call("check").stderr
    )
    lab.call("build")
    assert "Pruning is safe" in lab.read("pruning.md").partition("## See also")[2]
    lab.edit('ledger = ["C-2"]', 'ledger = ["C-2"]\nbook_terms = "prun(?!e)"')
    assert "does not name" not in lab.call("check").stderr


def test_a_paper_takes_its_macros_from_the_files_that_it_is_read_with(lab):
    paper = {
        "paper/main.tex": "\\documentclass{article}\n\\input{defs}\n\\input{parts/one}\n",
        "paper/defs.tex": "\\newcommand{\\J}{\\Omega}\n",
        "paper/parts/one.tex": "\\begin{equation}\\label{eq:j}\n\\J = 1\n\\end{equation}\n",
    }
    lab.study.commit(paper)
    lab.edit('"5.4"', '"study:paper/parts/one.tex#eq:j"')
    before = lab.revisions()
    assert "Ω" in lab.read("bound.html")
    lab.study.replace("paper/defs.tex", "Omega", "Psi")
    assert lab.revisions()["bound"] != before["bound"]


def test_a_released_reference_keeps_its_stamp_until_it_is_rewritten(lab):
    lab.edit('ledger = ["C-2"]', 'ledger = ["C-2"]\nfirst_stated = "In `study/ERRATA.md:9-11`."')
    lab.call("release")
    revisions, released = lab.revisions(), lab.stamp("pruning", "reference")
    lab.study.replace("ERRATA.md", "# Errata\n", "# Errata\n\nPreface.\n")
    assert lab.revisions() == revisions
    assert lab.stamp("pruning", "reference") == released
    lab.edit(":9-11", ":5-5")
    assert lab.revisions() == revisions
    assert lab.stamp("pruning", "reference")["lines"] == [3, 3]
    lab.edit(":5-5", ":50-60")
    assert "has lines 1 to 13" in lab.call("build").stderr


def test_a_volumes_ledger_serves_its_own_entries_first(lab):
    lab.repo("trees", {"claims/LEDGER.md": f"{LEDGER_HEAD}| C-2 | Stumps suffice. | [proved] |\n"})
    volume = '[volume]\nnumber = 2\ntitle = "Trees"\nrepo = "trees"\n'
    entry = '[[entry]]\nid = "stump"\nkind = "result"\ntitle = "S"\nledger = ["C-1", "C-2"]\n'
    write_files(lab.path, {"volumes/trees.toml": volume + entry})
    assert lab.call("build").stderr == ""
    assert [record["repo"] for record in lab.provenance("stump")["records"]] == ["study", "trees"]
    assert [record["repo"] for record in lab.provenance("pruning")["records"]] == ["study"]
    lab.edit("[repos]", '[[ledger]]\nrepo = "study"\n[[ledger]]\nrepo = "trees"\n[repos]')
    assert '"C-2" selects rows in study/claims/LEDGER.md and trees/' in lab.call("build").stderr


def test_a_headword_that_is_defined_twice(lab):
    lab.book.commit({"chapters/glossary.md": "**Bound.** A ceiling.\n\n**Bound.** A leap.\n"})
    assert 'glossary.md:3: warning: "Bound" is also defined at line 1' in lab.call("build").stderr


def test_a_registry_test_may_name_several_records(lab):
    test = 'transformation = "T"\nentries = ["bound"]\noutcome = "proved"\n'
    test += 'record = "study/ERRATA.md:3-5 (see E1); book/chapters/ch05.md, and/or so"\n'
    registry = f'[[transformation]]\nid = "T"\n[[test]]\n{test}'
    lab.study.commit({"claims/transformations/T.toml": registry})
    assert lab.call("build").stderr == ""
    assert lines_of(lab, "bound", "reference") == [[3, 5], None]


def test_colour_codes_that_hide_a_heading_are_named(lab):
    lab.study.replace("ERRATA.md", "## E1", "\x1b[1m## E1")
    assert "ERRATA.md:3: warning: this erratum holds terminal colour" in lab.call("build").stderr


def test_an_erratum_in_a_latex_comment_is_shown(lab):
    lab.study.commit({"paper.tex": "Text.\n\n% E1: the sign\n% was wrong.\n"})
    lab.edit("ERRATA.md", "paper.tex")
    lab.call("build")
    assert "was wrong" in lab.words("bound.html")


def test_a_wrong_root_is_told_once_and_every_faulty_term_is_told(lab):
    complaint = lab.call("build", "--root", lab.path / "book", expect=1).stderr
    assert (complaint.count("error"), complaint.count("there is no folder")) == (1, 2)
    lab.edit('ledger = ["C-1"]', "book_terms = ['a(']")
    lab.edit('ledger = ["C-2"]', "book_terms = ['b[']")
    assert lab.call("build", expect=1).stderr.count("is not a regular expression") == 2
