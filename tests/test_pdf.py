"""The PDF, read back with pypdf."""

import io
import re
import sys

import pypdf
import pytest
from support import write_files

from encyclopedia.errors import EncyclopediaError, Report
from encyclopedia.markup import escape_md
from encyclopedia.model import Chapter, Content, Curated, Edition, Page, Pin, Site, Use
from encyclopedia.writers.typst import make_pdf

CHAPTER = Chapter("ch05.md", "chapter", "5", "Bounds")
PLANTED = [
    '#read("/secret") #import "@preview/x:1.0.0": * #panic()',
    '"); panic(); (" \\u{41} \\" */ // /* ]} = @ref <label>',
    "<script>alert(1)</script> \\input{secret} {{ x }} {% y %}",
]
FORMULAS = [
    r"\|x\|_2 \left\|\frac xy\right\| \big(a\Big) \left.\frac ab\right|_0 \left(a\middle|b\right)",
    r"\begin{gathered} a \\ \begin{cases} a & b,c \\ c;d \end{cases} \end{gathered} \tag{5.4}",
    r"\sum_{\substack{a\\b}} \int_a^b \textcolor{yellowgreen}{y} \phantom{a} \cancel{b} \boxed{z}",
    r"\begin{array}{|r|l|}\hline 1&2\\3\\\hline\end{array} \underbrace{a}_{b} \overline{ab}",
    r"\hat a \vec a \widetilde{ab} \xrightarrow{a} \sqrt[3]{x} \binom ab {}^a_b x \mathstrut a\!b",
    r"\begin{align*} a &= b \tag{1}\\ &+ c \end{align*}",
    r"\textbf{a}\textit{b}\texttt{c}\textsf{d} \mathscr L \not\perp \operatorname{tr} \pmod a",
]


def book(pages, *, entries=None, files=None, title="Site", templates=None):
    """The PDF and the warnings for pages given as {title: Markdown}."""
    built, made = dict(files or {}), []
    for number, (name, body) in enumerate(pages.items()):
        curated = Curated(f"e{number}", "concept", name)
        made.append(Page(Content(curated, "0123456789ab"), used_in=(Use(CHAPTER),)))
        built[f"e{number}.md"] = f"# {escape_md(name)}\n\n*Concept*\n\n{body}\n".encode()
    site = Site(title, "https://example.org/", (title,))
    edition = Edition(site, tuple(made), chapters=(CHAPTER,), pins={"study": Pin("c0ffee" * 6)})
    report = Report()
    pdf = make_pdf(edition, built, entries, report, templates)
    return pdf, [problem.cause for problem in report.problems]


def reader(pdf):
    return pypdf.PdfReader(io.BytesIO(pdf))


def squeezed(text):
    return re.sub(r"\s", "", text)


def text_of(pdf):
    return squeezed("".join(page.extract_text() for page in reader(pdf).pages))


def test_the_parts_of_the_book_in_order():
    pages = {"Zeta": "See [Émile](e1.md).", "Émile": "Text.", "alpha": "## Ledger\n\nnone"}
    pdf, warnings = book(pages)
    marks = [mark.title for mark in reader(pdf).outline]
    back = ["Index by kind", "Index by chapter", "Provenance"]
    assert marks == ["Contents", "alpha", "Émile", "Zeta", *back]
    for words in ("SeeÉmile(p.1)", "Chapter5:Bounds", "c0ffee" * 6, "0123456789ab"):
        assert words in text_of(pdf)
    assert any("/Dest" in link.get_object() for link in reader(pdf).pages[2]["/Annots"])
    assert not warnings and book(pages)[0] == pdf


def test_picked_entries():
    pages = {"One": "See [the other](e1.md).", "Two": "Left out."}
    text = text_of(book(pages, entries=["e0"])[0])
    assert "Seetheother." in text and "1of2entries" in text and "Leftout" not in text


def test_entries_are_picked_by_id_or_alias(lab):
    lab.edit('id = "bound"', 'id = "bound"\naliases = ["ceiling"]')
    pdf = lab.path / "book.pdf"
    lab.call("pdf", "--out", pdf, "--entries", "ceiling", "bound")
    assert "1of2entries" in text_of(pdf.read_bytes())
    refused = lab.call("pdf", "--out", pdf, "--entries", "bounds", expect=1)
    assert 'no entry "bounds"\n  nearest ids: bound' in refused.stderr


def test_only_our_own_download_link_is_left_out():
    body = "One\n\n[CSV](t.csv)\n\nTwo\n\n[CSV](https://example.org/runs.csv)"
    assert "OneTwoCSV" in text_of(book({"A": body}, files={"t.csv": b""})[0])


def test_a_book_without_entries():
    assert "0entries" in text_of(book({})[0])


@pytest.mark.parametrize("planted", PLANTED)
def test_planted_markup_stays_text(planted):
    said = escape_md(planted)
    body = f"{said}\n\n`{planted}`\n\n| {said} |\n|---|\n| {said} |\n\n```\n{planted}\n```"
    pdf, warnings = book({planted: body}, title=planted)
    page = squeezed(reader(pdf).pages[2].extract_text())
    assert page.count(squeezed(planted)) == 6 and not warnings


def test_escaped_brackets_are_no_formula():
    said = r"[a_b, x^2] \[c_d\]"
    pdf, _ = book({"A": f"{escape_md(said)}\n\n`{said}`"})
    assert text_of(pdf).count(squeezed(said)) == 2


def test_code_in_a_formula_stays_text():
    pdf, warnings = book({"A": r'$\text{"); panic(); (" \#read("x")} \operatorname{std.read}$'})
    assert "”);panic();(”#read(”x”)std.read" in text_of(pdf) and not warnings


def test_formulas_are_typeset():
    body = "\n\n".join(f"$$\n{tex}\n$$\n\nAnd ${tex}$." for tex in FORMULAS)
    pdf, warnings = book({"A": body})
    assert not warnings and "\\" not in text_of(pdf) and "(5.4)" in text_of(pdf)


def test_a_refused_formula_or_image_costs_only_itself():
    deep = "\\sqrt{" * 200 + "x" + "}" * 200
    body = f"$\\nosuch x$ ${deep}$ $1+2$\n\n![Broken](a.png) ![Absent](../b.png) ![Fine](c.svg)"
    svg = (
        b'<svg xmlns="http://www.w3.org/2000/svg" width="99" height="40"><text y="20">Drawn</text>'
    )
    pdf, warnings = book({"A": body}, files={"a.png": b"no image", "c.svg": svg + b"</svg>"})
    for words in ("\\nosuchx", deep, "1+2", "[Image:Broken]", "[Image:Absent]", "Drawn"):
        assert words in text_of(pdf)
    assert len(warnings) == 4 and all(cause.startswith('entry "e0"') for cause in warnings)


def test_a_missing_glyph_is_named():
    pdf, (warning,) = book({"A": "✅ 🚀 漢 $\\text{漢}$ ⟂ ő"})
    assert "✓[rocket][U+6F22][U+6F22]⟂ő" in text_of(pdf) and "lack 3 characters" in warning


@pytest.mark.parametrize(("columns", "rows"), [(30, 3), (3, 150), (1, 0)])
def test_every_cell_is_on_the_page(columns, rows):
    cells = [[f"cell{row}x{column}y" for column in range(columns)] for row in range(rows + 1)]
    cells[-1][-1] = "f" * 200
    lines = ["|".join(["", *line, ""]) for line in [cells[0], ["--:"] * columns, *cells[1:]]]
    pdf, _ = book({"A": "\n".join(lines)})
    text = text_of(pdf)
    assert all(cell in text for line in cells for cell in line)
    starts = []
    for page in reader(pdf).pages:
        page.extract_text(visitor_text=lambda _, cm, tm, *__: starts.append(cm[4] + tm[4]))
    assert min(starts) >= 0 and max(starts) < page.mediabox.width - 55


def test_a_row_or_quotation_longer_than_a_page_breaks():
    long = "word " * 2500
    pdf, _ = book({"A": f"| a | b |\n|---|---|\n| x | {long}last |\n\n> {long}end"})
    assert max(page.extract_text().count("word") for page in reader(pdf).pages) < 1500
    assert text_of(pdf).count("word") == 5000


def test_the_users_template_wins_and_its_faults_are_placed(tmp_path):
    write_files(tmp_path, {"pdf/tables.typ": "#let ruled-table(..all) = [Replaced]"})
    assert "Replaced" in text_of(book({"A": ""}, templates=tmp_path)[0])
    write_files(tmp_path, {"pdf/tables.typ": "\n#nosuch"})
    with pytest.raises(EncyclopediaError, match=r"nosuch\n  see line 2 of tables\.typ"):
        book({"A": "é"}, templates=tmp_path)


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    with pytest.raises(EncyclopediaError, match=r"clone.*\.\[pdf\]"):
        book({"A": ""})
