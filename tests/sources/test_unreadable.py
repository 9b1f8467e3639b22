"""No command says that all is in order over a file that it could not read, or did not."""

import pytest
from support import LEDGER_HEAD, Repo, write_files

FILES = {
    "claims/LEDGER.md": f"{LEDGER_HEAD}| C-1 | It holds. | [proved] |\n",
    "claims/OTHER.md": f"{LEDGER_HEAD}| D-1 | No entry quotes it. | [proved] |\n",
    "claims/transformations/T.toml": '[[transformation]]\nid = "T"\n',
    "ERRATA.md": "# Errata\n",
    "errata/more.yaml": "# None so far.\n",
    "SPEC.md": "# Specification\n",
    "README.md": "# Study\n",
    "chapters/ch01.qmd": "# One\n\nSee @enc:e.\n",
    "chapters/glossary.md": "**Term.** Its meaning.\n",
    "_quarto.yml": "title: Book\n",
    "paper/main.tex": "\\documentclass{own}\n\\usepackage{style}\n\\input{defs}\n\\input{part}\n",
    "paper/own.cls": "\\def\\a{1}\n",
    "paper/style.sty": "\\def\\b{2}\n",
    "paper/defs.tex": "\\def\\level{0.05}\n",
    "paper/part.tex": "\\begin{theorem}\\label{t}\n$p < \\level$\n\\end{theorem}\n",
    "shared.tex": "\\input{nested}\n",
    "nested.tex": "\\def\\c{3}\n",
    "notes.md": "## Part\n\nText.\n",
    "table.md": "| Arm | F1 |\n|---|---|\n| ours | 1 |\n",
    "run.csv": "a,b\n1,2\n",
    "value.json": '{"f1": 1}\n',
    "Proof.lean": "theorem one : 1 = 1 := rfl\n",
}
CATALOG = """
[book]
repo = "study"
[[ledger]]
file = "claims/LEDGER.md"
[[ledger]]
file = "claims/OTHER.md"
[math]
macros = ["study:shared.tex"]
[[watch]]
repo = "study"
files = ["README.md"]
[[entry]]
id = "e"
kind = "result"
title = "E"
glossary = "Term"
ledger = ["C-1"]
first_stated = "In `study/SPEC.md`."
equations = ["study:paper/part.tex#t"]
lean = "study:Proof.lean"
quotes = [{ repo = "study", file = "notes.md", match = "Part" }]
cells = [{ repo = "study", file = "table.md", match = "ours" }]
results = [{ repo = "study", file = "run.csv" }]
values = [{ name = "f1", repo = "study", file = "value.json", path = "$.f1" }]
"""
LFS = b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"


@pytest.fixture
def released(project):
    project.repo("study", FILES)
    project.catalog(CATALOG)
    project.call("release")
    project.call("build", "--strict")
    assert project.call("check", "--strict").stdout == "All is in order.\n"
    return project


def open_corrections(project):
    return [(one["path"], one["line"]) for one in project.json("status")["unclaimed"]]


@pytest.mark.parametrize("name", FILES)
def test_each_unreadable_input_is_an_error_with_its_line(released, name):
    study, text = released.repo("study"), FILES[name]
    line, lock = text.count("\n") + 1, (released.path / "entries.lock").read_bytes()
    study.commit({name: text.encode() + b"M\xfcller\n"})
    for command in (["check"], ["status"], ["build"], ["ack", "e"], ["dismiss", "--all"]):
        done = released.call(*command, expect=1)
        assert f"{name}:{line}: error: byte 0xFC" in done.stderr
        assert done.stdout == ""
    assert (released.path / "entries.lock").read_bytes() == lock
    study.commit({name: LFS})
    done = released.call("check", expect=1)
    assert f"{name}: error: it is a Git LFS pointer" in done.stderr


def test_an_unreadable_file_that_nothing_needs_is_no_fault(released):
    later = FILES["paper/main.tex"] + "\\input{later}\n"
    released.repo("study").commit(
        {"paper/main.tex": later, "paper/later.tex": b"\xe9", "old.tex": b"\xe9"}
    )
    assert released.call("check", "--strict").stdout == "All is in order.\n"


def test_a_comment_in_a_file_of_macros_is_not_read(released):
    released.repo("study").commit({"paper/defs.tex": b"% M\xfcller\n\\def\\level{0.05}\n"})
    assert released.call("check", "--strict").stdout == "All is in order.\n"


@pytest.mark.parametrize("command", [["log", "e"], ["status", "--since", "study=HEAD~1"]])
def test_an_unreadable_version_in_the_past_is_named(released, command):
    released.repo("study").commit({"notes.md": b"## Part\n\nM\xfcller\n"})
    released.repo("study").commit({"notes.md": FILES["notes.md"]})
    assert "notes.md:3: warning: byte 0xFC" in released.call(*command).stderr


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("errata.txt", 1),
        (".github/ERRATA.md", 1),
        ("errata/template-matching.md", 1),
        ("errata/template.md", 0),
        (".github/ISSUE_TEMPLATE/erratum.md", 0),
    ],
)
def test_one_paragraph_is_an_erratum_unless_it_is_a_form(released, name, count):
    released.repo("study").commit({name: "C-1 is false.\n"})
    assert open_corrections(released) == [(name, 1)] * count


def test_linked_data_that_cannot_be_searched_is_a_warning(released):
    released.repo("study").commit({"big.csv": LFS})
    released.catalog(CATALOG.replace("SPEC.md", "big.csv"))
    released.call("ack", "e")
    done = released.call("check")
    assert "not searched for errata" in done.stderr
    assert "All is in order" not in done.stdout


def test_default_chapters_are_those_of_every_format(lab):
    cites = {
        "ch06.qmd": "@enc:pruning",
        "ch07.Rmd": "@enc:pruning",
        "ch08.rst": ":cite:`enc:pruning`",
    }
    others = {"ch05.pdf": b"\xff", "ch05.aux": "enc:x", "charts.py": "'@enc:x'", "ch09.org": "= A"}
    lab.book.commit({f"chapters/{name}": text for name, text in (cites | others).items()})
    lab.call("release")
    lab.refute()
    found = lab.json("check", expect=1)
    assert [one["path"][9:] for one in found["findings"]] == ["ch05.md", *cites]
    assert [one["path"] for one in found["notes"]] == ["book/chapters/ch09.org", "ERRATA.md"]


def test_errata_in_a_readme_or_in_an_unread_format_are_open(released):
    study = released.repo("study")
    files = {"errata/README.md": "# Errata\n\nSend us more.\n\n- C-1 is false.\n"}
    files |= {"errata.docx": b"PK\x03\xff", "errata.html": "<p>C-1</p>", "ERRATA.pdf": b"\xff"}
    study.commit(files | {"errata/plot.png": b"\xff", "tools/errata.py": "pass"})
    expected = [("errata/README.md", 5), ("errata.docx", 1), ("errata.html", 1)]
    assert open_corrections(released) == expected
    assert "cannot be read" in released.call("check", "--strict", expect=1).stdout
    released.call("dismiss", "--all")
    assert open_corrections(released) == []
    study.commit({"errata.html": "<p>C-1, again</p>"})
    assert open_corrections(released) == [("errata.html", 1)]


@pytest.mark.parametrize("name", ["SPEC.md", "docs/spec.md"])
def test_a_correction_is_found_in_a_file_that_a_released_entry_refers_to(released, name):
    released.repo("study").commit(
        {"SPEC.md": None, name: FILES["SPEC.md"]} if name != "SPEC.md" else {}
    )
    released.repo("study").commit({name: FILES["SPEC.md"] + "\n**Correction:** two calls.\n"})
    assert open_corrections(released) == [(name, 3)]


def add_submodule(project, folder, files):
    inner = Repo(project.path.parent / "inner")
    inner.commit(files)
    study = project.repo("study")
    study.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.path, folder)
    study.commit({})
    return study


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('files = ["README.md"]', 'files = ["**/README.md"]'),
        ("[book]\n", '[book]\nchapters = ["chapters/ch*", "*/*/README.md"]\n'),
        ('file = "run.csv"', 'file = "**/run.csv"'),
    ],
)
def test_a_pattern_that_reaches_into_a_submodule_is_refused(released, old, new):
    study = add_submodule(released, "parts/b", {"README.md": "@enc:x", "run.csv": "a,b\n3,4\n"})
    released.catalog(CATALOG.replace(old, new))
    assert "inside the submodule parts/b" in released.call("check", expect=1).stderr
    study.git("submodule", "deinit", "-q", "-f", "parts/b")
    assert "parts/b, which is not checked out" in released.call("check", expect=1).stderr


def test_a_submodule_that_holds_no_match_is_no_fault(released):
    add_submodule(released, "theme", {"style.css": "a {}"})
    released.catalog(CATALOG.replace('["README.md"]', '["**/README.md"]'))
    assert released.call("check", "--strict").stdout == "All is in order.\n"


def test_macros_in_a_submodule_must_be_named(released):
    study = add_submodule(released, "paper/common", {"level.tex": "\\def\\level{0.01}"})
    study.commit({"paper/defs.tex": "\\def\\level{0.5}\n\\input{common/level}\n"})
    assert (
        "defs.tex:2: error: study/paper/common/level.tex" in released.call("build", expect=1).stderr
    )
    repos = '[repos]\nstudy = "study"\ncommon = "study/paper/common"'
    released.catalog(CATALOG.replace("study:shared.tex", "common:level.tex") + repos)
    released.call("build", "--strict")
    assert "p < 0.01" in released.read("e.md")


def test_a_submodule_of_errata_is_open_until_it_is_listed(released):
    add_submodule(released, "corrigenda", {"errata.md": "- C-1 is false.\n"})
    assert open_corrections(released) == [("corrigenda", 1)]
    released.catalog(f'{CATALOG}[repos]\nstudy = "study"\nlisted = "study/corrigenda"')
    assert open_corrections(released) == [("errata.md", 1)]


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("claims/LEDGER.md", FILES["claims/LEDGER.md"].replace("proved", "refuted"), 3),
        ("claims/OTHER.md", FILES["claims/OTHER.md"].replace("proved", "refuted"), 3),
        ("ERRATA.md", "# Errata\n\n- C-1 is false.\n", 3),
        ("errata/new.md", "# The bound\n\nIt is false.\n", 1),
        ("SPEC.md", "# Specification\n\n**Correction:** two calls.\n", 3),
    ],
)
def test_status_and_check_tell_of_an_uncommitted_correction(released, name, text, line):
    write_files(released.repo("study").path, {name: text})
    for command in ("status", "check"):
        done = released.call(command)
        assert f"{name}:{line}: warning" in done.stderr and "uncommitted" in done.stderr
        assert "All is in order" not in done.stdout


@pytest.mark.parametrize("command", [["log", "e"], ["cite", "e"], ["ack", "e"], ["release"]])
def test_every_command_tells_of_an_uncommitted_edit_to_a_record(released, command):
    write_files(released.repo("study").path, {"notes.md": "## Part\n\nOther.\n"})
    assert "has an uncommitted edit" in released.call(*command).stderr


def test_other_uncommitted_files_get_no_warning(released):
    write_files(released.repo("study").path, {"draft.md": "**Erratum.** A\n", "README.md": "# B\n"})
    assert released.call("check").stderr == ""
