import json
import os
import shutil
import sys

import pytest
from support import write_files

from encyclopedia.errors import ReadError
from encyclopedia.lean.lean_checks import dump, parse
from encyclopedia.lean.lean_run import check_proof
from encyclopedia.model import LeanCheck

A, B = "a" * 40, "b" * 64
PROOF = "namespace N\ntheorem plain : p := h\ntheorem gap : p := sorry\nend N"
# Answers in the shapes that Lean 4.33 does. As `lake`, it is called with "env" and a program first.
FAKE_LEAN = """
import json, os, sys

def say(line, data, severity="information"):
    print(json.dumps({"severity": severity, "pos": {"line": line, "column": 0}, "data": data}))

if "--version" in sys.argv:
    sys.exit(print("Lean (version 4.99.0, commit 0000, Release)"))
if "setup-file" in sys.argv:
    # Here a lakefile holds the answer itself.
    sys.exit(print(open("lakefile.toml").read() or sys.exit("no such package")))
text = sys.stdin.buffer.read().decode()
with open(__file__ + ".log", "w", encoding="utf-8") as log:
    json.dump({"arguments": sys.argv[1:], "folder": os.getcwd(), "text": text}, log)
print("a line that is not JSON")
for number, line in enumerate(text.split("\\n"), 1):
    if line == "#exit":
        break
    if line == "crash":
        sys.exit("out of memory")
    if line == "wrong":
        sys.exit(say(number, "unsolved goals\\n⊢ False", "error") or 1)
    if line == "import Mathlib":
        sys.exit(say(number, "unknown module prefix 'Mathlib'", "error") or 1)
    if line == "module":
        sys.exit(say(number, "cannot use `#print axioms` in a `module`", "error") or 1)
    if line == "boast":
        say(number, "'N.gap' does not depend on any axioms")
    if line.startswith("#print axioms") and line.endswith("gap"):
        say(number, "'N.gap' depends on axioms: [sorryAx,\\n propext, «an, axiom»]")
    elif line.startswith("#print axioms"):
        say(number, "'_private._stdin.0.N.plain' does not depend on any axioms")
"""


def install(folder, name, source=FAKE_LEAN):
    folder.mkdir(exist_ok=True)
    script = folder / f"fake_{name}.py"
    script.write_text(source, encoding="utf-8")
    program, call = folder / name, f'"{sys.executable}" "{script}"'
    if os.name == "nt":
        program = program.with_suffix(".cmd")
    launcher = f"@{call} %*\n" if os.name == "nt" else f'#!/bin/sh\nexec {call} "$@"\n'
    program.write_text(launcher, encoding="utf-8")
    program.chmod(0o755)
    return str(program)


@pytest.fixture
def lean(tmp_path):
    return install(tmp_path / "bin", "lean")


def last_call(tmp_path, name):
    return json.loads((tmp_path / f"bin/fake_{name}.py.log").read_text(encoding="utf-8"))


def test_the_record_round_trips_and_is_sorted():
    one = LeanCheck(A, "Lean 4.1.0", {"a": (), "β": ("Quot.sound", "propext")})
    shuffled = LeanCheck(A, "Lean 4.1.0", {"β": ("propext", "Quot.sound"), "a": ()})
    other = LeanCheck(B, "Lean 4.2.0", {})
    text = dump({B: other, A: shuffled})
    assert text == dump({A: one, B: other})
    assert json.loads(text)["format"] == 1
    assert parse(text) == {A: one, B: other}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        '{"checks": {}}',
        '{"format": 1}',
        '{"format": 0, "checks": {}}',
        '{"format": 1, "checks": {"A.lean": {"toolchain": "Lean", "axioms": {}}}}',
        json.dumps({"format": 1, "checks": {A: {"toolchain": "", "axioms": {}}}}),
        json.dumps({"format": 1, "checks": {A: {"toolchain": "Lean", "axioms": {"a": "x"}}}}),
        pytest.param("[" * 100_000, id="deep"),
    ],
)
def test_a_damaged_record_is_refused(text):
    with pytest.raises(ReadError, match="damaged"):
        parse(text)


def test_a_merge_conflict_is_refused_with_its_line():
    with pytest.raises(ReadError) as caught:
        parse('{\n"format": 1,\n<<<<<<< HEAD\n')
    assert caught.value.line == 3


def test_a_later_format_asks_for_an_upgrade():
    with pytest.raises(ReadError, match="format 2") as caught:
        parse('{"format": 2, "proofs": []}')
    assert "upgrade" in caught.value.fix


def test_lean_gets_the_text_and_its_answers_are_recorded(tmp_path, lean):
    axioms = {"N.plain": (), "N.gap": ("propext", "sorryAx", "«an, axiom»")}
    assert check_proof(PROOF, A, None, lean) == LeanCheck(A, "Lean 4.99.0", axioms)
    assert last_call(tmp_path, "lean")["text"].startswith(PROOF + "\n")


def test_what_the_file_prints_about_itself_does_not_count(lean):
    assert "sorryAx" in check_proof(PROOF + "\nboast", A, None, lean).axioms["N.gap"]


@pytest.mark.parametrize("key", ["options", "setupOptions"])
def test_the_nearest_lake_project_supplies_the_imports_and_options(tmp_path, lean, key):
    install(tmp_path / "bin", "lake")
    inner = tmp_path / "outer/inner"
    setup = json.dumps({key: {"autoImplicit": False, "maxRecDepth": 99, "weak.a": "Some text"}})
    write_files(inner, {"Proofs/A.lean": "", "lakefile.toml": setup, "../lakefile.lean": ""})
    check_proof(PROOF, A, inner / "Proofs/A.lean", lean)
    call = last_call(tmp_path, "lake")
    options = ["-DautoImplicit=false", "-DmaxRecDepth=99", "-Dweak.a=Some text"]
    assert call["arguments"][:5] == ["env", lean, *options]
    assert inner.samefile(call["folder"])


@pytest.mark.parametrize(
    ("setup", "file", "words"),
    [("", "A.lean", "no such package"), ("[", "A.lean", "lake build"), ("{}", "B.lean", "check")],
)
def test_unknown_options_give_no_record(tmp_path, lean, setup, file, words):
    install(tmp_path / "bin", "lake")
    write_files(tmp_path, {"A.lean": "", "lakefile.toml": setup})
    with pytest.raises(ReadError, match="options") as caught:
        check_proof(PROOF, A, tmp_path / file, lean)
    assert words in caught.value.fix


LAKEFILES = {
    "lakefile.toml": 'name = "p"\n[[lean_lib]]\nname = "A"\nleanOptions.autoImplicit = false\n',
    "lakefile.lean": "import Lake\nopen Lake DSL\n"
    "package p where\n  leanOptions := #[⟨`autoImplicit, false⟩]\nlean_lib A\n",
}


@pytest.mark.skipif(not shutil.which("lake"), reason="Lean's `lake` is not on the PATH")
@pytest.mark.parametrize("lakefile", LAKEFILES)
def test_a_real_lean_follows_the_lakefile(project, lakefile):
    files = {lakefile: LAKEFILES[lakefile], "A.lean": "theorem same (h : p) : p := h\n"}
    study = project.repo("study", files | {".gitignore": ".lake"})
    project.catalog('[[entry]]\nid = "a"\nkind = "result"\ntitle = "A"\nlean = "study:A.lean"\n')
    assert "A.lean:1: error: Lean" in project.run("lean-check", expect=1).stderr
    study.replace("A.lean", "same", "same (p : Prop)")
    project.run("lean-check")
    project.run("build")
    assert "Checked with Lean 4" in project.read("a.html")


@pytest.mark.parametrize(
    ("line", "cause", "fix", "number"),
    [
        ("wrong", "Lean: unsolved goals", "⊢ False", 5),
        ("import Mathlib", "unknown module prefix", "Lake project", 5),
        ("module", "in a `module`", "Lean 4.30", 5),
        ("crash", "exit status 1", "out of memory", None),
        ("#exit", "did not list the axioms of N.plain", "#exit", None),
    ],
)
def test_a_failure_gives_no_record(lean, line, cause, fix, number):
    with pytest.raises(ReadError, match=cause) as caught:
        check_proof(f"{PROOF}\n{line}\n", A, None, lean)
    assert fix in caught.value.fix
    assert caught.value.line == number


def test_a_missing_lean_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ReadError, match='cannot find the program "lean"'):
        check_proof(PROOF, A, None, None)


def test_a_program_that_accepts_everything_is_not_lean(tmp_path):
    with pytest.raises(ReadError, match="no version of Lean"):
        check_proof("def d := 1", A, None, install(tmp_path / "bin", "yes", source=""))


def test_a_page_says_checked_only_of_the_committed_text_that_lean_saw(project, tmp_path, lean):
    study = project.repo("study", {"A.lean": "theorem plain : p := h\n"})
    project.catalog('[[entry]]\nid = "a"\nkind = "result"\ntitle = "A"\nlean = "study:A.lean"\n')
    write_files(study.path, {"A.lean": "theorem plain : q := h\n"})
    project.run("lean-check", "--lean", lean)
    assert last_call(tmp_path, "lean")["text"].startswith("theorem plain : p")
    project.run("build")
    assert "Checked with Lean 4.99.0" in project.read("a.html")

    study.commit({"A.lean": "theorem plain : p := h\nwrong\n"})
    assert "A.lean:2: error: Lean" in project.run("lean-check", "--lean", lean, expect=1).stderr
    project.run("build")
    assert "Checked with" not in project.read("a.html")
    assert "not checked here" in project.read("a.html")


def test_lean_is_also_asked_about_a_definition_that_an_entry_names(project, lean):
    project.repo(
        "study", {"A.lean": PROOF.replace("end N", "def size := 1\ndef other := 2\nend N")}
    )
    entry = '[[entry]]\nid = "a"\nkind = "result"\ntitle = "A"\n'
    project.catalog(entry + 'lean = ["study:A.lean#N.size", "study:A.lean#plain"]\n')
    project.call("lean-check", "--lean", lean)
    (check,) = parse((project.path / "lean-checks.json").read_text(encoding="utf-8")).values()
    assert sorted(check.axioms) == ["N.gap", "N.plain", "N.size"]
    project.call("build")
    assert project.read("a.md").count("Checked with Lean 4.99.0.") == 2
    assert "sorry" not in project.read("a.md")
