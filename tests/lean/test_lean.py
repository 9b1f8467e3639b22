import random

import pytest

from encyclopedia.lean.theorems import Flag, flags, theorems, verdict
from encyclopedia.model import LeanCheck, Record

STATEMENTS = [
    ("theorem a : 1 = 1", " := rfl"),
    ("lemma a' (n : Nat := 3) {m : Nat} [Inhabited α] : f (x := n) = m", " := by simp"),
    ("theorem a : { x := 1 : S } = ⟨1⟩", " := by\n  have h := b\n  exact h"),
    ("theorem a : let x := 1; have y := 2; x < y", " := by decide"),
    ("theorem a : ∀ n : Nat, f n = n", "\n  | 0 => rfl\n  | n + 1 => rfl"),
    ("theorem a : ∀ n : Nat, f n = n", "\n  |0 => rfl\n  |n + 1 => rfl"),
    ("theorem a : ∀ b, f b", " | true => rfl | false => rfl"),
    ("theorem a :\n    |x + y| ≤ |x| + |y|", " := abs_add x y"),
    ("theorem a :\n    |x| = (fun y => y) x", " := sorry"),
    ("theorem a : (p || q) = (f <| x |>.y) ∧ s = {x | x > 0}", " := h"),
    ("theorem a (n) :\n    match n with\n    | 0 => p\n    | _ => q", " := by cases n"),
    ("theorem a : ∀ n,\n    match n with\n    | 0 => p\n    | _ => q", "\n  | 0 => b\n  | _ => c"),
    ("theorem a : p ∧ q", " where\n  left := b\n  right := c"),
    ("theorem a : p", " := b\nwhere\n  b : p := c"),
    ('theorem a : f ":= | where" = g \'"\' -- not := yet\n    ∧ /- := -/ q', " := h"),
    ("theorem a : f = do\n    let x ← g\n    let y <- h\n    pure x", " := by\n  have b := c"),
    ("theorem a.{u} (α : Sort u) : p α", " := h"),
    ("theorem\n  a : p", " := h"),
]
HIDDEN = [
    "-- sorry theorem no : p := q",
    "/- sorry /- nested -/ admit\ntheorem no : p := q -/",
    "/-! axiom -/",
    "/--/ sorry -/ def d := 1",
    'def s := "sorry \\" admit /- \n axiom"',
    'def s := r#"sorry " admit \\"#',
    'def s := s!"sorry {f "admit"} axiom"',
    "def c := '\"'",
    "def c := ('\\'', '(')",
    "def sorry_not := not_sorry + sorry' + x.sorry + «sorry» + admit₁ + (f x).axiom",
    "def n := `sorry",
    "def lemma := 1",
    'macro "m" : command => `(theorem no : p := q)',
    'macro "m" n:ident : command => `(\nnamespace $n\ntheorem no : p := q\nend $n\n)',
    'notation "]" a "[" => a',
]


def names(text):
    return [theorem.name for theorem in theorems(text)]


@pytest.mark.parametrize(("statement", "proof"), STATEMENTS)
def test_a_statement_ends_where_its_proof_starts(statement, proof):
    assert [one.statement for one in theorems(f"{statement}{proof}\n")] == [statement]


@pytest.mark.parametrize("text", HIDDEN)
def test_comments_literals_and_longer_names_are_neither_theorems_nor_flags(text):
    text += "\ntheorem yes : p := sorry"
    assert names(text) == ["yes"]
    assert flags(text) == [Flag("sorry", text.count("\n") + 1)]


def test_names_follow_namespaces_and_not_sections():
    text = """
    namespace A.B
    section S.T
    theorem one : p := h
    end S.T
    noncomputable section
    open Nat in theorem C.two : p := h
    mutual
      theorem _root_.three : p := h
    end
    end
    protected lemma «four. or so» : p := h
    end B
    theorem five : p := h
    end A
    theorem six : p := h
    #exit
    theorem never : p := h
    """
    assert names(text) == ["A.B.one", "A.B.C.two", "three", "A.B.«four. or so»", "A.five", "six"]


def test_a_doc_comment_passes_attributes_and_modifiers_but_no_declaration():
    first, second = theorems(
        "/-- One\nand more. -/\n@[simp, to_additive (attr := simp)]\n"
        "private nonrec lemma a : p := h\n"
        "/-- Of a definition. -/\ndef d := 1\ntheorem b : p := h\n"
    )
    assert (first.doc, first.keyword, first.line) == ("One\nand more.", "lemma", 4)
    assert second.doc == ""


def test_a_flag_belongs_to_the_declaration_that_holds_it():
    text = (
        "theorem a : p := h\ndef d := sorry\naxiom x : p\n"
        "theorem b : p := by\n  open Nat in\n  admit\nexample : p := sorry\n"
    )
    assert [one.flags for one in theorems(text)] == [(), (Flag("admit", 6),)]
    assert [flag.word for flag in flags(text)] == ["sorry", "axiom", "admit", "sorry"]


def test_a_bracket_left_open_hides_no_later_theorem():
    assert names("theorem a : x ∈ ]0, 1[ := h\ntheorem b : p := h") == ["a", "b"]


def judged(text, axioms=None):
    check = None if axioms is None else LeanCheck("0" * 40, "Lean 4.1.0", axioms)
    return verdict(Record("lean", "A.lean", text, "", check=check))


TWO = "theorem a : p := h\ntheorem b : p := a\n"


@pytest.mark.parametrize(
    ("text", "axioms", "whole", "each"),
    [
        (TWO, None, "unchecked", ["unchecked", "unchecked"]),
        (TWO.replace(":= h", ":= sorry"), None, "sorry", ["sorry", "unchecked"]),
        (TWO, {"a": (), "b": ("propext",)}, "checked", ["checked", "checked"]),
        (TWO, {"a": (), "b": ("sorryAx",)}, "sorry", ["checked", "sorry"]),
        (TWO, {"a": ()}, "unchecked", ["checked", "unchecked"]),
        (TWO + "def d := sorry", {"a": (), "b": ()}, "checked", ["checked", "checked"]),
        ("example : p := sorry", {}, "sorry", []),
    ],
)
def test_only_a_build_record_earns_checked(text, axioms, whole, each):
    found = judged(text, axioms)
    assert (found.status, [one.status for one in found.theorems]) == (whole, each)
    assert found.summary.startswith("Checked with Lean 4.1.0.") == (whole == "checked")


def test_a_non_standard_axiom_is_called_out():
    found = judged(TWO, {"a": ("propext",), "b": ("My.propext", "Quot.sound")})
    assert found.summary == "Checked with Lean 4.1.0. It assumes the non-standard axiom My.propext."
    assert [one.unusual_axioms for one in found.theorems] == [(), ("My.propext",)]


@pytest.mark.parametrize("seed", range(4))
def test_random_files_give_back_the_theorems_that_were_put_in(seed):
    rng = random.Random(seed)
    for _ in range(100):
        text, scopes, expected = "", [], []
        for number in range(rng.randrange(20)):
            step = rng.random()
            if step < 0.2:
                scopes.append((rng.choice(["namespace", "section"]), f"N{number}"))
                text += "{} {}\n".format(*scopes[-1])
            elif step < 0.3 and scopes:
                text += f"end {scopes.pop()[1]}\n"
            elif step < 0.6:
                text += rng.choice(HIDDEN) + "\n"
            else:
                statement, proof = rng.choice(STATEMENTS)
                path = [name for keyword, name in scopes if keyword == "namespace"]
                expected.append((path, statement, text.count("\n") + 1))
                text += f"{statement}{proof}\n"
        found = [(one.name.split(".")[:-1], one.statement, one.line) for one in theorems(text)]
        assert found == expected, text


@pytest.mark.parametrize("seed", range(4))
def test_any_soup_of_tokens_is_read_and_nothing_is_made_up(seed):
    rng = random.Random(seed)
    words = "theorem lemma namespace end a.b sorry let match with where #exit"
    marks = r""":= | => /- /-- -/ -- " r#" s!" \ ' ( ) { } ⟨ « » @[ . `"""
    pieces = [*words.split(), *marks.split(), *"\n  " * 4]
    for _ in range(500):
        text = "".join(rng.choice(pieces) + rng.choice(["", " "]) for _ in range(40))
        found, lines = judged(text), text.split("\n")
        assert found.status != "checked"
        assert all(flag.word in lines[flag.line - 1] for flag in found.flags)
        for one in found.theorems:
            assert one.theorem.statement.split("\n")[0] in lines[one.theorem.line - 1]
