"""The direction of text, and the order of titles."""

import random
import re
import subprocess
import sys

import pypdf
import pytest
from markup_support import Fragment, quote
from pyuca.collator import Collator_10_0_0
from support import CHECKOUT, Project

from encyclopedia.text.collation import collation_key, initial

HEBREW = "ערך שגוי"


def catalog(titles, language):
    entries = (
        f'[[entry]]\nid = "e{at}"\nkind = "concept"\ntitle = "{title}"\ndefinition = "{title} qq"\n'
        for at, title in enumerate(titles)
    )
    return f'[site]\nlanguage = "{language}"\n' + "".join(entries)


@pytest.mark.parametrize(
    "titles",
    [
        ["Гора", "Ґанок", "Доза", "Єдність", "Ідея", "Їжак", "Йод", "Якір"],
        ["Æther", "Age 9", "age 10", "Élan", "Lasso", "Łoś", "Luck", "Øre", "Oval", "Ωμέγα"],
    ],
)
def test_a_to_z(tmp_path, titles):
    project = Project(tmp_path)
    project.catalog(catalog(titles[::-1], "en"))
    project.call("build")
    assert re.findall(r'href="e\d.html">([^<]*)', project.read("index.html")) == titles


def test_initials():
    titles = ["Łoś", "élan", "Ґанок", "Їжак", "ώρα", HEBREW, "漢字", "3 ways", ""]
    assert list(map(initial, titles)) == ["L", "E", "Ґ", "Ї", "Ω", "ע", "", "", ""]


def test_letters_are_ordered_as_the_algorithm_orders_them():
    rng, collator = random.Random(1), Collator_10_0_0()
    words = ["".join(rng.choices("abdlzZ -_(łøæßþðéñŋəαωжйяשب漢", k=3)) for _ in range(500)]

    def letters(word):
        key = collator.sort_key(word)
        return key[: key.index(0)]

    ordered = list(map(letters, sorted(words, key=collation_key)))
    assert ordered == sorted(ordered)


def test_latin_titles_load_no_table():
    script = (
        "import sys; from encyclopedia.text.collation import collation_key as key;"
        "key('Caf\\xe9 \\u201c2\\u201d'); print('pyuca' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=CHECKOUT).strip() == b"False"


def test_each_block_runs_in_its_own_direction():
    html, _ = quote(f"ROC {HEBREW}\n\nA word such as {HEBREW}\n\n- `x` {HEBREW}")
    ways = [(tag, one["dir"]) for tag, one in Fragment(html).elements if "dir" in one]
    assert ways == [("p", "rtl"), ("p", "ltr"), ("ul", "rtl"), ("li", "rtl")]


def test_a_site_and_a_book_from_right_to_left(tmp_path):
    project = Project(tmp_path)
    project.catalog(catalog([HEBREW, "Wrong value"], "he"))
    project.call("build")
    assert '<html lang="he" dir="rtl"' in project.read("e0.html")
    project.call("pdf", "--out", "book.pdf")
    starts = []

    def note(text, matrix, *_):
        if "qq" in text:
            starts.append(matrix[4])

    for page in pypdf.PdfReader(tmp_path / "book.pdf").pages:
        page.extract_text(visitor_text=note)
    english, hebrew = starts
    assert english < 150 < 300 < hebrew
