"""Seeded random texts: every reader gives a harmless result, and the outputs agree."""

import random
import re

import pytest
from markup_support import Fragment, excerpt, latex_excerpt, notes, read_twin, renderer_of

from encyclopedia.formats.latex import Scan
from encyclopedia.formats.markdown import parser as commonmark
from encyclopedia.formats.markdown import quick
from encyclopedia.support.strings import tidy

SIMPLE = [
    *" .,():_*`$[]<&~{!#-1é",
    "a",
    "b c",
    " ",
    " ",
    "\n",
    "\n\n",
    "**a b**",
    "*c*",
    "`d`",
    "$e$",
]
SIMPLE += ["## ", "$$\nx\n$$", "\n\n", "http://x", "\\", "\t", "\u00a0", "=", "|"]
MARKDOWN = [
    *SIMPLE,
    "> ",
    "- ",
    "1. ",
    "    ",
    "```",
    "$$",
    "\\[",
    "\\]",
    "\\(",
    "\\)",
    "~~",
    "<b>",
]
MARKDOWN += [
    "\n|-|-|\n",
    "[a](b)",
    "](javascript:a)",
    "![",
    "[^1]",
    "[^1]: ",
    "[a]: b",
    "&amp;",
    "[[a]]",
]
LATEX = [*"{}[]$%&~#^_`'*a ", "\n", "\n\n", "\\", "\\\\", "\\[", "\\]", "#1", "<b>"]
LATEX += [
    f"\\{name} "
    for name in re.split(
        " ", "emph item label cite ref def let a iffalse fi verb tag color text bf"
    )
]
LATEX += ["\\newcommand", "\\href{javascript:a}", "\\begin", "\\end", '\\"', "\\substack"]
LATEX += [
    f"\\{edge}{{{name}}}"
    for edge in ("begin", "end")
    for name in ("lemma", "align", "enumerate", "tabular", "verbatim", "array")
]


def texts(pieces, count, longest):
    rng = random.Random(count)
    for _ in range(count):
        yield tidy("".join(rng.choices(pieces, k=rng.randint(1, longest)))).strip()


@pytest.mark.parametrize("reader", ["inline", "blocks"])
def test_the_quick_reader_agrees_with_the_parser(reader):
    taken = 0
    for text in texts(SIMPLE, 20_000, 9):
        if (tree := getattr(quick, reader)(text)) is not None:
            taken += 1
            assert tree == getattr(commonmark, reader)(text, curated=True), repr(text)
    assert taken > 1000


def test_markdown_loses_no_word_and_its_twin_says_the_same():
    for text in texts([*MARKDOWN, " word "], 3000, 14):
        renderer, record = renderer_of(), excerpt(text)
        page = Fragment(renderer.quoted(record))
        page.assert_harmless()
        if not re.search(r"```|~~~|\]\(", text):  # a word may be a language or a target
            assert page.text.count("word") == text.count("word"), repr(text)
        twin = read_twin(renderer.quoted_md(record))
        twin.assert_harmless()
        if "math" not in page.tags and not notes(renderer) and "sup" not in page.tags:
            assert twin.text.split() == page.text.split(), repr(text)


def test_latex_gives_a_harmless_result():
    for text in texts(LATEX, 4000, 14):
        lines = text.split("\n")
        assert all(1 <= a <= b <= len(lines) for a, b in Scan(lines).labels.values())
        assert all(Scan(lines).includes)
        for record in (latex_excerpt(text, text), excerpt(f"$$\n{text}\n$$")):
            renderer = renderer_of()
            Fragment(renderer.quoted(record)).assert_harmless()
            read_twin(renderer.quoted_md(record)).assert_harmless()
