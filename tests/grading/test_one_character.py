"""Changing one visible character of a random excerpt is never editorial, in any format."""

import json
import random
import re

import pytest

WORDS = ("bound", "Tree", "isn't", "x-ray", "naïve", "(see)", "so,", "end.", "C-12", "v1.2.3")
NUMBERS = ("12", "2,171", "-0.5", "0.850", "1e-3", "3/4", "2026", "7 = 7", "1.5 ± 0.2")
FORMULAS = (
    "«a+b»",
    "«x»^{«2»} \\le «y»_{«i»}",
    "\\frac{«n-1»}{«2k»}",
    "«f(0.5)>1»",
    "\\sqrt{«2»}«,»",
    "\\begin{pmatrix}«1»&«0»\\\\«a»&«b»\\end{pmatrix}",
    "\\text{«if» } «x=3»",
)
# A reader sees what stands between « and ». TEXT is a run of inline forms, and WORD a plain one.
MARKDOWN_INLINE = ("*WORD*", "**WORD**", "`WORD`", "[WORD](a.md)", "~~WORD~~", "$MATH$", "«0.4»")
MARKDOWN = ("TEXT\nTEXT", "- TEXT\n- TEXT", "1. TEXT", "> TEXT", "$$\nMATH\n$$", "```\nWORD\n```")
MARKDOWN += ("### TEXT", "| WORD | WORD |\n|---|---|\n| TEXT | TEXT |")
LATEX_INLINE = ("\\emph{WORD}", "\\texttt{WORD}", "$MATH$", "\\footnote{WORD}", "\\cite[WORD]{k}")
LATEX = (
    "TEXT\nTEXT",
    "\\begin{itemize}\\item TEXT \\item[WORD] TEXT\\end{itemize}",
    "\\[MATH\\]",
    "\\begin{align} MATH \\\\ &«=» MATH \\end{align}",
    "\\begin{tabular}{ll} TEXT & TEXT \\\\ TEXT & TEXT \\end{tabular}",
)
RST_INLINE = ("*WORD*", "``WORD``", ":math:`MATH`", "`WORD <https://example.org>`_")
RST = ("TEXT\nTEXT", "- TEXT\n- TEXT", ".. math::\n\n   MATH", ".. note:: TEXT", "So::\n\n   WORD")
ROW = ("TEXT", "«+»", "«>0.9»", "«0.42»***", "«- 0.5»")


def labelled(label):
    return lambda name: f'equations = ["study:{name}#{label}"]'


def matched(key):
    return lambda name: f'{key} = [{{ repo = "study", file = "{name}", match = "Ours" }}]'


def notebook(text):
    cell = {"cell_type": "markdown", "source": f"## Ours\n\n{text}".splitlines(keepends=True)}
    return json.dumps({"cells": [cell]}, indent=1)


FORMATS = {
    "latex": (
        ".tex",
        lambda text: f"\\begin{{lemma}}\\label{{it}}\n{text}\n\\end{{lemma}}\n",
        labelled("it"),
        LATEX,
        LATEX_INLINE,
    ),
    "markdown": (".md", "## Ours\n\n{}\n".format, matched("quotes"), MARKDOWN, MARKDOWN_INLINE),
    "quarto": (
        ".qmd",
        ":::: {{#thm-it}}\n{}\n::::\n".format,
        labelled("thm-it"),
        (*MARKDOWN, "::: {.callout-note}\nTEXT\n:::"),
        (*MARKDOWN_INLINE, "[WORD]{.smallcaps}", "^[WORD]"),
    ),
    "myst": (
        ".md",
        "````{{prf:theorem}}\n:label: it\n\n{}\n````\n".format,
        labelled("it"),
        (*MARKDOWN, "```{math}\nMATH\n```", ":::{warning}\nTEXT\n:::"),
        (*MARKDOWN_INLINE, "{math}`MATH`", "{sub}`WORD`"),
    ),
    "rst": (".rst", ".. _it:\n\nOurs\n====\n\n{}\n".format, labelled("it"), RST, RST_INLINE),
    "notebook": (".ipynb", notebook, matched("quotes"), MARKDOWN, MARKDOWN_INLINE),
    "markdown row": (
        ".md",
        "| Arm | Effect |\n|---|---|\n| Ours | {} |\n".format,
        matched("cells"),
        ROW,
        MARKDOWN_INLINE,
    ),
    "latex row": (
        ".tex",
        "\\begin{{tabular}}{{ll}}\nArm & Effect \\\\\nOurs & {} \\\\\n\\end{{tabular}}\n".format,
        matched("cells"),
        ROW,
        LATEX_INLINE,
    ),
    "csv row": (".csv", 'arm,effect\nOurs,"{}"\n'.format, matched("cells"), ROW, ()),
}


def excerpt(rng, blocks, inline):
    def text(_):
        forms = rng.choices(["WORD", *inline], k=rng.randint(1, 3))
        return " ".join(["«It»", *forms])

    source = "\n\n".join(rng.choices(blocks, k=1 if blocks is ROW else 3))
    source = re.sub("TEXT", text, source)
    source = re.sub("MATH", lambda _: rng.choice(FORMULAS), source)
    return re.sub("WORD", lambda _: f"«{rng.choice(WORDS + NUMBERS)}»", source)


def with_one_character_changed(rng, source):
    spans = [found.span(1) for found in re.finditer("«(.*?)»", source)]
    at = rng.choice([at for span in spans for at in range(*span) if source[at] != " "])
    return source[:at] + rng.choice("aeZ019+-<>=.,;?".replace(source[at], "")) + source[at + 1 :]


@pytest.mark.parametrize("name", FORMATS)
def test_a_changed_character_is_never_editorial(project, name):
    suffix, as_file, selector, blocks, inline = FORMATS[name]
    rng = random.Random(name)
    old = {f"e{number}": excerpt(rng, blocks, inline) for number in range(40)}
    new = {entry: with_one_character_changed(rng, source) for entry, source in old.items()}
    for sources in (old, new):
        files = {key + suffix: as_file(re.sub("[«»]", "", one)) for key, one in sources.items()}
        project.repo("study", files)
    project.catalog(
        "".join(
            f'[[entry]]\nid = "{key}"\nkind = "result"\ntitle = "T"\n{selector(key + suffix)}\n'
            for key in old
        )
    )
    changes = project.json("status", "--since", "study=HEAD^")["changes"]
    noticed = {one["entry"] for one in changes if one["severity"] != "editorial"}
    assert [(old[key], new[key]) for key in old if key not in noticed] == []
