"""What counts in a chapter: one scanner tells code from prose for citations and equations alike."""

import pytest

EQUATION = "$$\nF \\le 2J \\tag{5.4}\n$$\n"
CITE = "{cite}`enc:absent`"
MYST = [
    "{cite:p}``enc:absent``",
    "{footcite}`enc:absent`",
    "{footcite:t}`enc:absent`",
    "{cite:p .wide}`enc:absent`",
    f"```{{csv-table}}\nbound,{CITE}\n```",
    *(f"```{{{name}}}\n{CITE}\n```" for name in ("div", "container", "blockquote")),
    f"```{{versionchanged}} 1.1\n{CITE}\n```",
    f"```{{only}} latex\n{CITE}\n```",
    f"```{{exercise-start}}\n{CITE}\n```\n\n```{{exercise-end}}\n```",
    f"```{{code-block}} python\n:caption: After {CITE}\nprune()\n```",
    "```{eval-rst}\n:cite:t:`enc:absent`\n```",
]
QUARTO = [
    '```{#lst-prune .python lst-cap="After @enc:absent"}\nprune()\n```',
    "    set       why\n  ------- -------\n      7   [@enc:absent]",
    " set      why\n-------   -------\n    7     [@enc:absent]",
    "% of the runs [@enc:absent]",
    "(b) first\n\n    then [@enc:absent]",
    "#.  first\n\n    then [@enc:absent]",
]
HIDDEN = [
    "% of the runs [@enc:absent]",
    f"```{{code-block}} python\n{CITE}\n```",
    "Code:\n\n    [@enc:absent]",
]


@pytest.fixture
def cited_lines(lab):
    """The lines at which `check` finds the absent key, for each text as a chapter."""

    def lines(texts, suffix):
        paths = [f"chapters/more{number}{suffix}" for number in range(len(texts))]
        lab.book.commit(
            {path: f"# More\n\n{text}\n" for path, text in zip(paths, texts, strict=True)}
        )
        lab.edit("[[entry]]", '[book]\nrepo = "book"\nchapters = "chapters/*"\n\n[[entry]]')
        findings = lab.json("check", expect=1)["findings"]
        return {
            text: [one["line"] - 3 for one in findings if one["path"] == path]
            for path, text in zip(paths, texts, strict=True)
        }

    return lines


def line_of_key(text):
    return [text.count("\n", 0, text.index("enc:"))]


@pytest.mark.parametrize(("forms", "suffix"), [(MYST, ".md"), (QUARTO, ".qmd")])
def test_check_sees_every_form_that_renders_as_a_citation(cited_lines, forms, suffix):
    assert cited_lines(forms, suffix) == {text: line_of_key(text) for text in forms}


def test_code_and_a_myst_comment_cite_nothing(cited_lines):
    assert cited_lines([*HIDDEN, CITE], ".md") == {**{text: [] for text in HIDDEN}, CITE: [0]}


def test_an_equation_in_a_note_is_found(lab):
    lab.book.commit({"chapters/ch05.md": f"# Bounds\n\n```{{note}}\n{EQUATION}```\n"})
    assert lab.call("build").stderr == ""
    assert lab.stamp("bound", "equation")["lines"] == [4, 6]


def test_an_equation_in_indented_code_is_not(lab):
    code = "".join(f"    {line}\n" for line in EQUATION.splitlines())
    lab.book.commit({"chapters/ch05.md": f"# Bounds\n\nType this:\n\n{code}"})
    assert 'no equation tagged "5.4"' in lab.call("build", expect=1).stderr
    lab.book.commit({"chapters/ch05.md": f"# Bounds\n\n1.  A list item:\n\n{code}"})
    lab.call("build")
    assert lab.stamp("bound", "equation")["lines"] == [5, 7]


@pytest.mark.parametrize(("name", "text"), [("ch06.org", "* More\n"), ("ch06.typ", "= More\n")])
def test_a_chapter_in_a_format_that_cannot_be_read_gets_a_warning(lab, name, text):
    lab.book.commit({f"chapters/{name}": text})
    lab.edit("[[entry]]", '[book]\nrepo = "book"\nchapters = "chapters/*"\n\n[[entry]]')
    for command in ("build", "build", "check"):  # the second has it from the cache
        said = lab.call(command).stderr
        assert f"book/chapters/{name}: warning: prose in this format cannot be read" in said
        assert said.count("cannot be read") == 1
