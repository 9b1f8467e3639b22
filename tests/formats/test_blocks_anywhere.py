"""Whatever stands before or after a block, it is found with the same text. Slips too."""

import json
import random

import pytest

from encyclopedia.formats import format_of
from encyclopedia.formats.lines import cut

ROUNDS = 40
LATEX = [
    "Plain words.",
    "A stray $ sign.",
    "A stray $$ sign.",
    "$$",
    "$a$$b$ and $$ c = d $$",
    "$$\nx = 1\n$$",
    "\\[ left open",
    "closed twice \\]",
    "A brace { left open.",
    "\\begin{lemma}\\label{open} Never closed.",
    "\\begin{equation} y",
    "\\begin{itemize}\\item one",
    "\\begin{verbatim}",
    "\\begin{tabular}{ll} a & b",
    "\\end{proof}",
    "\\iffalse",
    "% \\begin{lemma}\\label{it}\\end{lemma}",
    "\\section{Next}\\label{sec:next}",
    "\\begin{theorem}\\label{other} $a$\n\n$$ b $$\n\\end{theorem}",
    "\\newglossaryentry{open}{name={Open",
]
MARKDOWN = [
    "Plain words.",
    "It costs $10, or 5% more.",
    "A stray $$ sign.",
    "$$",
    "A stray ` mark and ** more.",
    "$$\nx = 1\n$$ (other)",
    "$$\nx\n\n= 1\n$$ {#eq-other}",
    "```python\n$$ x $$ (it)\n::: {#thm-it}\n```",
    "````\n```{math}\n:label: it\n```\n````",
    "<!-- $$ x $$ (it) -->",
    "`$$ x $$ {#eq-it}`",
    "::: {.callout-note}\nNever closed.",
    ":::",
    "## Heading",
    "- An item\n  - within it",
    "| a | b |\n|---|---|\n| 1 | 2 |",
    "\\begin{lemma} never closed",
]
RST = [
    "Plain words.",
    "A stray ` mark, ** and $.",
    "Code::\n\n   .. math::\n      :label: it\n\n      no",
    "..\n   .. math::\n      :label: it",
    ".. code-block:: rst\n\n   .. _it:\n\n   Title\n   =====",
    ".. math::\n   :label: other\n\n   y",
    ".. note:: Words.",
    "- An item",
    ".. _other:\n\nOther\n=====",
]
LABELLED = [
    ("a.tex", "it", "\\begin{lemma}[A $b$]\\label{it}\nIf $a$,\n\nthen $$b$$.\n\\end{lemma}"),
    ("a.tex", "it", "\\begin{situation}\n\\leanok Words. \\label{it}\n\\end{situation}"),
    ("a.tex", "it", "\\begin{align}\na &= b \\\\[2pt]\nc &= d \\label{it}\n\\end{align}"),
    ("a.tex", "it", "$$\na = b \\label{it}\n$$"),
    ("a.tex", "it", "\\[ a \\label{it} \\]"),
    ("a.md", "it", "$$\na = b \\label{it}\n$$"),
    ("a.md", "it", "```math\na = b \\label{it}\n```"),
    ("a.md", "it", "$$\na = b\n$$ (it)"),
    ("a.md", "it", "$$\n\na\n\n$$ (it)"),
    ("a.md", "it", "$$ a $$(it)"),
    ("a.md", "it", "```{math}\n:label: it\n\na\n```"),
    ("a.md", "it", "```{math}\n---\nlabel: it\n---\na\n```"),
    ("a.md", "it", "````{prf:theorem} Name\n:label: it\n\n```{math}\na\n```\n````"),
    ("a.md", "it", ":::{prf:lemma}\n:nonumber:\n:label: it\nWords.\n:::"),
    ("a.qmd", "eq-it", "$$\na = b\n$$ {#eq-it}"),
    ("a.qmd", "thm-it", "::: {#thm-it}\n## Name\n\n::: {.note}\nIn.\n:::\n\nWords.\n:::"),
    ("a.Rmd", "eq:it", "\\begin{equation}\na (\\#eq:it)\n\\end{equation}"),
    ("a.Rmd", "thm:it", '::: {.theorem #it name="Name"}\nWords.\n:::'),
    ("a.Rmd", "lem:it", '```{lemma, it, name="Name"}\nWords.\n```'),
    ("a.rst", "it", ".. math::\n   :label: it\n\n   a\n\n   b"),
    ("a.rst", "it", ".. math:: a = b\n   :label: it"),
    ("a.rst", "it", ".. prf:theorem:: Name\n   :label: it\n\n   Words."),
]
TERMS = [
    ("a.tex", "\\newglossaryentry{k}{\n name={Term},\n description={Some {nested}, words}\n}"),
    ("a.md", "**Term.** Some\nwords."),
    ("a.md", "Term\n: Some\n  words.\n\n  More.\n: Another."),
    ("a.md", "Term\n\n:   Some words."),
]
ROWS = {
    "a.tex": (
        "\\begin{longtable}{ll}\nPage & Fix \\\\ \\hline\n{}\n\\end{longtable}",
        "\n",
        "  3\n  & The needle, $\\begin{smallmatrix}a&b\\\\c&d\\end{smallmatrix}$ \\& more \\\\",
        ["1 & a \\\\", "% 2 & b \\\\", "4 & { open \\\\", "5 & $ stray \\\\ \\hline", "\\midrule"],
    ),
    "a.md": (
        "| Page | Fix |\n|---|---|\n{}",
        "\n",
        "| 3 | The needle, $|x|$ |",
        ["| 1 | a |", "| 4 | ` stray |", "| 5 | $ stray |"],
    ),
    "a.csv": (
        "Page,Fix\n{}",
        "\n",
        '3,"The needle,\nand ""more"""',
        ["1,a", "", '2,"b\nc"', '4,"open', "5,a;b;c"],
    ),
    "a.tsv": ("Page\tFix\n{}", "\n", "3\tThe needle, a, b", ["1\ta", '2\t"open', "4\ta,b"]),
    "a.json": (
        "[\n{\n{}\n}\n]",
        "\n},\n{\n",
        '  "Page": 3,\n  "Fix": "The needle, \\"]\\""',
        ['"Page": 1', '"Page": [1, 2], "Fix": "}"', '"Fix": "open', '"Page": 4,'],
    ),
    "a.jsonl": (
        "{}",
        "\n",
        '{"Page": 3, "Fix": "The needle"}',
        ['{"Page": 1}', "", '{"Fix": "{"}'],
    ),
    "a.yaml": (
        "errata:\n{}",
        "\n",
        "- Page: 3\n  Fix: |\n    The needle,\n\n    and more",
        ["- Page: 1", "", "# a comment", "- {Page: 2}", "\t- Page: 4", "- Fix: 'a\u2028b'"],
    ),
}


def scanned(name, text):
    return format_of(name).scan(text.split("\n"))


def surrounded(name, block, seed):
    noise = {"tex": LATEX, "rst": RST}.get(name.rpartition(".")[2], MARKDOWN)
    rng = random.Random(seed)
    for _ in range(ROUNDS):
        before, after = (rng.choices(noise, k=rng.randrange(5)) for _ in range(2))
        if any(stray in before for stray in ("$$", "A stray $$ sign.")):
            after = [one for one in after if one != "$$"]  # or the two would be a formula
        yield "\n\n".join([*before, block, *after])


@pytest.mark.parametrize(("name", "label", "block"), LABELLED)
def test_a_labelled_block(name, label, block):
    for text in surrounded(name, block, block):
        document = scanned(name, text)
        assert cut(document.lines, document.labels.get(label, (1, 0))) == block, text
        assert label in [one.label for one in document.statements]
        assert label in [one.name for one in document.label_marks]


@pytest.mark.parametrize("block", ["$$\na = b \\tag{5.4}\n$$", "```math\na \\tag{5.4}\n```"])
def test_a_tagged_formula(block):
    for text in surrounded("a.md", block, block):
        document = scanned("a.md", text)
        assert [cut(document.lines, one.span) for one in document.tags] == [block], text


def test_a_labelled_section():
    block = ".. _it:\n\nTitle\n=====\n\nWords.\n\nInner\n-----\n\nMore."
    for text in surrounded("a.rst", f"{block}\n\n.. _next:\n\nNext\n====", 0):
        document = scanned("a.rst", text)
        assert cut(document.lines, document.labels["it"]) == block, text


@pytest.mark.parametrize(
    ("name", "frame", "block"),
    [
        *((name, "{}", block) for name, block in TERMS),
        ("a.md", "```{glossary}\nOne\n  Its words.\n{}\n\nLast\n  End.\n```", "Term\n  Words."),
        ("a.rst", ".. glossary::\n   :sorted:\n\n{}\n\n   Last\n      End.", "   Term\n      A."),
    ],
)
def test_a_glossary_term(name, frame, block):
    for text in surrounded(name, frame.replace("{}", block), block):
        document = scanned(name, text)
        found = [cut(document.lines, one.span) for one in document.terms if one.name == "Term"]
        assert found == [block], text


@pytest.mark.parametrize("name", ROWS)
def test_a_row(name):
    frame, between, row, others = ROWS[name]
    rng = random.Random(name)
    for _ in range(ROUNDS):
        before, after = (rng.choices(others, k=rng.randrange(4)) for _ in range(2))
        document = scanned(name, text := frame.replace("{}", between.join([*before, row, *after])))
        line = text.count("\n", 0, text.index("needle")) + 1
        (found,) = document.blocks_at([line])
        assert cut(document.lines, found.span) == row, text
        assert [header for header, _ in found.fields] == ["Page", "Fix"], text
        assert found in document.items and found.span in document.spans(found.shape)


@pytest.mark.parametrize("as_one_string", [False, True])
def test_the_prose_of_a_notebook(as_one_string):
    def cell(kind, text):
        source = text if as_one_string else text.splitlines(keepends=True)
        return {"cell_type": kind, "outputs": [{"text": ["{eq}`output`"]}], "source": source}

    others = [cell("code", "# {eq}`code`"), cell("markdown", "```\nopen"), cell("raw", "{eq}`raw`")]
    own = cell("markdown", "# Café\n\nBy {eq}`it`,\n\n```\n{eq}`fenced`\n```")
    rng = random.Random(0)
    for _ in range(ROUNDS):
        before, after = (rng.choices(others, k=rng.randrange(3)) for _ in range(2))
        document = scanned("a.ipynb", json.dumps({"cells": [*before, own, *after]}, indent=1))
        ((name, line),) = document.references
        assert name == "it" and "By {eq}`it`" in document.lines[line - 1]
        assert "By {eq}" in document.prose.words.split("\n")[line - 1]
        assert [heading.text for heading in document.headings] == ["Café"]


@pytest.mark.parametrize(
    "suffix", ["md", "qmd", "tex", "rst", "ipynb", "csv", "json", "yaml", "lean"]
)
def test_any_text_gives_lines_that_the_file_has(suffix):
    rng = random.Random(suffix)
    rows = [piece for frame, _, row, others in ROWS.values() for piece in (frame, row, *others)]
    blocks = [*LATEX, *MARKDOWN, *RST, *rows, *(one[-1] for one in LABELLED + TERMS)]
    pieces = [line for block in blocks for line in block.split("\n")] + ["theorem a := b", "def"]
    for _ in range(150):
        chosen = rng.choices(pieces, k=rng.randrange(25))
        text = "".join(piece + rng.choice("\n\n\n ") for piece in chosen)
        document = scanned(f"a.{suffix}", text)
        count = len(document.lines)
        found = [*document.items, *document.blocks_at(range(1, count + 1)), *document.environments]
        spans = [one.span for one in [*found, *document.terms, *document.tags]]
        spans += [(line, line) for _, line in document.references + document.label_marks]
        spans += document.spans("declaration")
        assert all(1 <= first <= last <= count for first, last in spans), text
        assert document.prose.words.count("\n") == count - 1, text
