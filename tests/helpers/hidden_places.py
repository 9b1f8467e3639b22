"""Every place where a format hides text. @@ marks what is hidden, and ++ what must stay."""

from typing import NamedTuple

PREAMBLE = r"""\documentclass{article}
\usepackage{todonotes,changes,etoolbox,ifthen,comment}
\newif\iflong
\newif\ifshort \shorttrue
\newtoggle{draft}
\newtoggle{final}\toggletrue{final}
\newbool{notes}
\newboolean{public}\setboolean{public}{true}
\newcommand{\level}{2}
\newcommand{\ignore}[1]{}
\newcommand{\remark}[2][]{\todo[color=red]{#2}}
\newcommand{\aside}[1]{\iflong #1\fi}
\newcommand{\tail}{\iftoggle{draft}{HIDDENmacro}{end}}
\newcommand{\secret}{HIDDENbody}
\excludecomment{solution}
\let\query\todo
\newcommand{\blue}{\todo[color=blue]}
\NewEnviron{private}{}
\newenvironment{answer}{\iflong\else\expandafter\comment\fi}{\iflong\else\expandafter\endcomment\fi}
\begin{document}
"""
LATEX = [
    "++ % @@",
    "++% @@\n",
    "% @@\n% @@",
    r"\iffalse @@ \fi",
    "\\iffalse\n@@\n\n@@\n\\else\n++\n\\fi",
    r"\iftrue ++ \else @@ \fi",
    r"\iflong @@ \else ++ \fi",
    r"\iflong{@@}\else{++}\fi",
    r"\ifshort ++ \iflong @@ \fi \else @@ \iffalse @@ \else @@ \fi \fi",
    r"\unless\iflong ++ \else @@ \fi",
    r"\ifnum\level>1 ++ \else @@ \fi",
    r"\ifdefined\level ++ \else @@ \fi",
    r"\iftoggle{draft}{@@}{++}",
    "\\iftoggle{final}{++}{\n@@\n\n@@\n}",
    r"\nottoggle{final}{@@}{++}",
    r"\ifbool{notes}{@@}{++}",
    r"\ifthenelse{\boolean{public}}{++}{@@}",
    r"\ifthenelse{\NOT\boolean{public}}{@@}{++}",
    r"\ifthenelse{\equal{\level}{2}}{++}{@@}",
    r"++\todo{@@ $x^{2}$ \secret}",
    "\\todo[inline, caption={@@}]{@@\n\n@@}",
    r"\missingfigure{@@}",
    r"\fxnote{@@}",
    r"\added[id=A, comment={@@}]{++}",
    r"\deleted[id=A]{@@}",
    r"\replaced{++}{@@}",
    r"\comment{@@}",
    r"\ignore{@@}",
    r"\remark[@@]{@@}",
    r"\aside{@@}",
    r"\query{@@} \blue{@@}",
    "\\begin{private}\n@@\n\\end{private}",
    "\\begin{answer}\n@@\n\\end{answer}",
    r"++ \tail",
    "\\begin{comment}\n@@\n\\end{comment}",
    "\\begin{solution}\n@@\n\\end{solution}",
    "$x = y % @@\n$",
    "\\[ a \\iflong + \\text{@@} \\fi \\todo{@@} \\]",
]
MARKDOWN = [
    "++ <!-- @@ -->",
    "<!-- @@\n\n@@ -->",
    "[//]: # (@@)",
    "$$\nx = y % @@\n$$",
    "$$\n% @@\nx = 2% @@ here\n$$",
    "++ $x % @@$",
    "```math\nx % @@\n```",
    '<div style="display: none">\n\n@@ <div>@@</div>\n\n</div>',
    "++ <span hidden>@@</span>",
    "<ul hidden><li>@@</li></ul>",
    "<p title='a hidden layer'>++</p>",
    "++ $x^2% @@\n+ 1$",
    "It costs $3 (in % of ++) and US$ 4.",
    "The pattern {/*.json,/*.md} ++ is not {src/*/}.",
    "$$\n\\text{rate in %} = \\text{++}\n$$",
    r"++ \iffalse @@ \fi",
    "<!-- ![@@](@@.svg) [^unseen] -->",
]
QUARTO = [
    "::: {.content-hidden}\n@@\n:::",
    "::: content-hidden\n@@\n\n::: {.callout-note}\n@@\n:::\n\n@@\n:::",
    "::: {.hidden}\n@@ ![@@](secret.svg)[^unseen]\n:::",
    '::: {.content-visible when-profile="teacher"}\n## @@\n\n@@\n:::',
    '::: {.content-visible unless-profile="teacher"}\n++\n:::',
    '::: {.content-visible when-format="pdf"}\n@@\n:::',
    '::: {.content-hidden unless-format="html"}\n++\n:::',
    "++ [@@ [link](x.md)]{.content-hidden}",
    '[++]{.content-visible when-format="html"}[@@]{.content-visible when-profile=teacher}',
    "```{.python .content-hidden}\n@@\n```",
    "![@@](secret.svg){.content-hidden}",
    "### @@ {.content-hidden}\n\n@@\n\n#### @@\n\n### ++ [@@]{.content-hidden}",
    "1. ::: {.content-hidden}\n   @@\n   :::",
    "```{python}\n# | include: false\n@@\n```",
    "```{=latex}\n% @@\n\\todo{@@}\n```",
    "```{python}\n#| include: false\n@@\n```",
    "```{r}\n#| label: fig-a\n#| echo: false\n@@\n```",
    "```{python}\n#| echo: true\n++\n```",
]
BOOKDOWN = [
    "```{r setup, include=FALSE}\n@@\n```",
    "```{r, echo = F, fig.cap='A plot'}\n@@\n```",
    "```{asis, echo=FALSE}\n@@\n```",
    "```{comment}\n@@\n```",
    "```{r, fig.cap='With echo=FALSE'}\n++\n```",
]
MYST = [
    "```{code-cell}\n:tags: [remove-cell]\n@@\n```",
    '```{code-cell} python\n---\ntags: ["remove-input"]\n---\n@@\n```',
    "```{code-cell}\n:tags: [hide-input]\n++\n```",
    "```{code-cell}\n\n:tags: [remove-cell]\n@@\n```",
    "```{code-cell}\n:caption: how to remove-cell walls\n++\n```",
    "```{todo}\n@@\n```",
    ":::{todo} @@\n@@\n:::",
    "```{only} internal\n@@\n```",
    "```{only} html and not internal\n++\n```",
    "````{note}\n++\n\n```{todo}\n@@\n```\n````",
    "```{note}\n% @@\n++\n```",
    "```{math}\nx = y % @@\n```",
    "```{eval-rst}\n.. todo:: @@\n```",
    "```{raw} html\n<!-- @@ -->\n```",
]
MDX = ["++ {/* @@ */}", "{/*\n@@\n\n@@\n*/}"]
RST = [
    ".. @@\n   @@",
    ".. todo:: @@\n\n   @@",
    ".. only:: internal\n\n   @@\n\n   @@",
    ".. only:: latex or internal\n\n   @@",
    ".. only:: not internal\n\n   ++",
    ".. note::\n\n   ++\n\n   .. todo:: @@",
    ".. math::\n\n   x = y % @@",
    "++ :math:`x % @@`",
    "* .. todo:: @@",
    ".. raw:: html\n\n   <!-- @@ -->",
    ".. testsetup::\n\n   @@",
]
LEAN = ["-- @@", "/- @@\n  /- @@ -/ -/", "/-- ++ -/\ntheorem t++ : 1 = 1 := by -- @@\n  rfl"]


class Sample(NamedTuple):
    frame: str  # the file, with BODY where the places go
    places: list[str]
    selector: str = 'quotes = [{ repo = "study", file = "FILE", match = "Quoted" }]'


_PAGE = "# Notes\n\n## Quoted\n\nFirst.\n\nBODY\n\nLast.\n\n## Other\n\n[^unseen]: HIDDENnote\n"
SAMPLES = {
    "paper.tex": Sample(
        PREAMBLE
        + "\\begin{theorem}\\label{t}\nFirst.\nBODY\nLast.\n\\end{theorem}\n\\end{document}\n",
        LATEX,
        'equations = ["study:FILE#t"]',
    ),
    "report.Rnw": Sample(
        "\\section{Quoted}\nFirst.\nBODY\nLast.\n",
        ["<<a, echo=FALSE>>=\n@@\n@", "<<include=FALSE>>=\n@@\n@", "++ % @@"],
    ),
    "plain.md": Sample(_PAGE, MARKDOWN),
    "myst.md": Sample(_PAGE, MYST + MARKDOWN),
    "site.mdx": Sample(_PAGE, MDX + MARKDOWN),
    "book.qmd": Sample(_PAGE, QUARTO + MARKDOWN),
    "book.Rmd": Sample(_PAGE, BOOKDOWN + MARKDOWN),
    "manual.rst": Sample("Quoted\n======\n\nFirst.\n\nBODY\n\nLast.\n", RST),
    "cells.ipynb": Sample(_PAGE.partition("## Other")[0], MYST + MARKDOWN[:6]),
    "Proof.lean": Sample("BODY\n", LEAN, 'lean = "study:FILE"'),
}
