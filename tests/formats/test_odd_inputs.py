"""Records as research groups really write them, and commands in orders that nobody planned."""

import pytest
from lab import CHAPTER
from support import LEDGER_HEAD

from encyclopedia.formats import format_of
from encyclopedia.kinds.ledger.claims import read_ledger

PAPER = r"""\begin{document}
\section{E1: the bound}

It said $J \le 1$.

\subsection*{Detail}
% \section{Dropped}
More.

Last words.

\section{Slips}
\begin{itemize}
\item One.
\item E2, over
  two lines.
\end{itemize}

\begin{remark}[E3]
First.

Second.
\end{remark}
\end{document}
"""


def scanned(text, name="a.md"):
    return format_of(name).scan(text.split("\n"))


def named(found):
    return [(block.name, block.span) for block in found]


def blocks(name, text, word):
    lines = text.split("\n")
    numbers = [number for number, line in enumerate(lines, 1) if word in line]
    return [erratum.span for erratum in scanned(text, name).blocks_at(numbers)]


@pytest.mark.parametrize(
    ("name", "text", "word", "spans"),
    [
        ("e.md", "E1 is\n$$\na\n+ b\n=\nc\n$$\nso.\n\nNext", "E1", [(1, 8)]),
        ("e.md", "- E1\n  $$\n  a\n\n- b\n  $$\n- c", "- c", [(7, 7)]),
        ("e.md", "## E1\n\nA\n\n##\xa0Next\n\nB", "E1", [(1, 3)]),
        ("e.md", "## E1\n\nCode:\n~~~~~\n## x\n~~~~~\n\n## Next", "E1", [(1, 6)]),
        ("e.txt", "E1 a\n~~~~\n\nA\n\nE2 bb\n~~~~~\n\nB", "E1", [(1, 4)]),
        ("e.txt", "    One.\n\n    E1 two\n    three.\n\n    Four.", "E1", [(3, 4)]),
        ("e.tex", PAPER, "E1", [(2, 10)]),
        ("e.ltx", PAPER, "Slips", [(12, 23)]),
        ("e.tex", PAPER, "E2", [(15, 16)]),
        ("e.tex", PAPER, "E3", [(19, 23)]),
    ],
)
def test_an_erratum_is_one_whole_block(name, text, word, spans):
    assert blocks(name, text, word) == spans


def test_a_latex_section_is_stamped_as_a_whole(lab):
    lab.edit("ERRATA.md", "errata.tex")
    lab.edit('match = "E1"', 'match = "E1|E2"')
    lab.study.commit({"errata.tex": PAPER})
    cut = lab.study.replace("errata.tex", "\nLast words.\n", "")
    lab.study.replace("errata.tex", "\\begin{document}", "% Moved.\n\\begin{document}")
    assert lab.call("build").stderr == ""
    errata = [r for r in lab.provenance("bound")["records"] if r["kind"] == "erratum"]
    assert [(r["commit"] == cut, r["lines"]) for r in errata] == [(False, [15, 16]), (True, [2, 8])]
    assert "E2, over two lines." in lab.words("bound.html")


@pytest.mark.parametrize(
    ("cell", "classes"),
    [
        ("[demonstrated] → **refuted**", ("demonstrated", "refuted")),
        ("[predicted], then missed (see NEG-1)", ("predicted", "missed")),
        ("[proved] with a witness (revised, 2026)", ("proved",)),
        ("[proved] <!-- was [refuted] -->", ("proved",)),
        ("[proved] | <!-- was [refuted] -->", ("proved",)),
        ("proved false", ("proved false",)),
    ],
)
def test_the_classes_of_a_cell(cell, classes):
    closing = "" if "|" in cell else " |"
    (row,) = read_ledger(scanned(f"{LEDGER_HEAD}| C-1 | x | {cell}{closing}\nProse.").tables).rows
    assert (row.classes, row.spans) == (classes, [(3, 3)])


def test_a_status_beside_the_class_and_a_table_right_below_another():
    text = f"{LEDGER_HEAD}| C-1 | x | [proved] |\n| ID | Class | Status |\n|-|-|-|\n"
    text += "| C-2 | [predicted] | Refuted |\n| C-3 | [proved] | witness wanted |"
    assert [(row.id, row.classes) for row in read_ledger(scanned(text).tables).rows] == [
        ("C-1", ("proved",)),
        ("C-2", ("predicted", "refuted")),
        ("C-3", ("proved",)),
    ]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Terms such as\n**A** follow.\n\n**A.** One.", [("A", (4, 4))]),
        ("**A.** Compare\n**b**. More.\n\n**b.** Two.", [("A", (1, 2)), ("b", (4, 4))]),
        ("- **A** one\n- **B** two\n1. **C.** x", [("A", (1, 1)), ("B", (2, 2)), ("C", (3, 3))]),
        ("**A** — one\n**B** — two", [("A", (1, 1)), ("B", (2, 2))]),
        ("**A**. One.\n**B**. Two.", [("A", (1, 1)), ("B", (2, 2))]),
        ("**A\xa0b.**\n\nOne.\n\nOther.", [("A b", (1, 3))]),
    ],
)
def test_where_a_definition_starts_and_ends(text, found):
    assert named(scanned(text).terms) == found


def test_equations_that_are_not_typeset_and_one_with_math_in_its_text(lab):
    dead = [
        "\\iffalse",
        "\\[ a \\tag{1} \\]",
        "\\fi",
        "\\[ b \\\\% \\tag{2}",
        "% c",
        "\\tag{1} \\]",
    ]
    assert named(scanned("\n".join(dead), "a.tex").tags) == [("1", (4, 6))]
    lab.book.commit({"chapters/ch05.md": CHAPTER.replace("\\le J", "\n\n\\le J \\text{ if $p$}")})
    lab.call("build")
    assert lab.stamp("bound", "equation")["lines"] == [5, 9]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("holds", "$\\beta$ holds", 'A.toml:5: error: "\\beta" in double quotes'),
        ("[[test]]", "[[tests]]", "write [[test]]"),
        ("entries =", "entry =", ""),
    ],
)
def test_a_slip_in_a_registry_drops_nothing_silently(lab, old, new, message):
    registry = '[[transformation]]\nid = "T"\n[[test]]\ntransformation = "T"\nclaim = "it holds"\n'
    registry += 'entries = ["bound"]\noutcome = "proved"\n'
    lab.study.commit({"claims/transformations/A.toml": registry.replace(old, new)})
    assert message in lab.call("build", expect=int(bool(message))).stderr
    assert message or lab.stamp("bound", "test")["lines"] == [3, 7]


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ('title\xa0= "Lab"', "a no-break space (U+00A0)"),
        ("title = “Lab”", "a left double quotation mark"),
        ("```toml", "remove the code fence"),
        ("<<<<<<< HEAD", "resolve the merge conflict"),
        ('title = "A"\ntitle = "B"', "give the key once"),
    ],
)
def test_invalid_toml_names_its_cause(lab, line, fix):
    lab.edit('title = "Lab"', line)
    assert fix in lab.call("build", expect=1).stderr


def test_a_line_that_names_a_row_the_entry_has_dropped_is_stale(lab):
    lab.call("release")
    lab.refute()
    lab.edit('["C-2"]', '["C-21"]')
    for _ in range(2):
        assert "ch05.md:9: names C-2," in lab.call("check", expect=1).stdout
        lab.call("release")
    lab.call("ack", "pruning")
    lab.call("check")


def test_a_release_says_when_it_takes_a_stale_chapter_as_read(lab):
    assert lab.call("release").stderr == ""
    lab.book.commit({"chapters/ch06.md": "Row C-2 holds, and so does C-1.\n"})
    lab.refute()
    warning, _ = lab.call("release").stderr.splitlines()
    assert warning.startswith('book/chapters/ch06.md: warning: it began to rely on "pruning"')


@pytest.mark.parametrize(
    ("old", "new", "status", "message"),
    [
        ('"0.857"', '"0.857"\nrelated = ["pruning"]', 0, "move it above [[entry.values]]"),
        ("[[entry.errata]]", "[[errata]]", 0, "write [[entry.errata]]"),
        ('match = "E1"', 'match = ""', 1, 'entries.toml:20: error: entry "bound": its match is'),
        ("results/run", "results\\new", 1, '"\\new" in double quotes'),
    ],
)
def test_slips_in_the_catalogue(lab, old, new, status, message):
    lab.edit(old, new)
    assert message in lab.call("check", expect=status).stderr


def test_an_erratum_in_a_file_of_its_own_is_unclaimed_by_its_title(lab):
    lab.call("release")
    lab.study.commit(
        {
            "errata/a.md": "# Sign\n\nOne.\n\n## Why\n\nTwo.\n",
            "errata/b.tex": "\\section{Mean}\nx\n",
        }
    )
    names = [item["record"] for item in lab.json("status")["unclaimed"]]
    assert names == ["E2. Something else", "Sign", "Mean"]


def test_an_unclosed_environment_does_not_swallow_the_next():
    lines = ["\\begin{equation}", "a", "\\begin{equation}", "b \\tag{1}", "\\end{equation}"]
    assert named(scanned("\n".join(lines)).tags) == [("1", (3, 5))]
