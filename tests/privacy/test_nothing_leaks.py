"""A marker in each hidden or unselected place reaches no output and no new frozen file."""

import json
import random
import re
from itertools import count

import pytest
from hidden_places import SAMPLES
from pypdf import PdfReader
from support import LEDGER_HEAD, read_tree

SVG = '<svg xmlns="http://www.w3.org/2000/svg"><text>HIDDENfigure</text></svg>'
DATA = {
    "claims/LEDGER.md": LEDGER_HEAD.replace("Claim", "Claim <!-- @@ -->")
    + "| C-1 <!-- @@ --> | It holds for NUMBER. <!-- @@ | @@ --> | [refuted] <!-- @@ --> |\n",
    "value.json": '{"f1": 0.NUMBER, "key": "@@", "@@": 1}',
    "ignored.yaml": "# @@\nf1: 0.NUMBER\ntoken: @@\nrun:\n  token: @@\n  n: 3\n",
    "whole.toml": "f1 = 0.NUMBER  # @@\n",
    "table.csv": "site,contact,acc\nA,@@,0.NUMBER\n",
    "runs/1.jsonl": '{"acc": 0.NUMBER, "user": "@@"}\n',
    "one-line.json": '{"key": "@@", "erratum": {"wrong": "It is NUMBER."}, "run": {"by": "@@"}}',
    "notes.yaml": "- wrong: It is NUMBER  # @@\n  page: 3\n",
    "rows.tex": "\\begin{tabular}{ll}\nA & B \\\\ \\hline\n"
    "ours\\todo{@@} & NUMBER % @@\n\\\\\n\\end{tabular}\n",
}
ROWS = """
[[entry]]
id = "data"
kind = "result"
title = "Data"
definition = "It reaches {{f1}}. <!-- HIDDENcurated -->"
conditions = ["Always. <!-- HIDDENcondition -->"]
ledger = ["C-1"]
values = [{ name = "f1", repo = "study", file = "value.json", path = "$.f1" }]
cells = [{ repo = "study", file = "rows.tex", match = "ours" }]
errata = [
  { repo = "study", file = "one-line.json", match = "wrong" },
  { repo = "study", file = "notes.yaml", match = "wrong" },
]
results = [
  { repo = "study", file = "ignored.yaml", ignore = ["$..token"], note = "Run. <!-- HIDDENx -->" },
  { repo = "study", file = "whole.toml" },
  { repo = "study", file = "table.csv", tables = [{ rows = "$[*]", columns = [COLUMN] }] },
  { repo = "study", file = "runs/*.jsonl", tables = [{ rows = "$[*]", columns = [COLUMN] }] },
]
""".replace("COLUMN", '{ title = "Accuracy", path = "$.acc" }')


def as_notebook(text, rng):
    code = {"cell_type": "code", "source": ["HIDDENcode"], "outputs": [{"text": "HIDDENoutput"}]}
    removed = {"cell_type": "markdown", "metadata": {"tags": ["remove-cell"]}}
    cells = [code, removed | {"source": ["## Quoted HIDDENcell"]}]
    cells.append({"cell_type": "markdown", "source": text.splitlines(keepends=True)})
    return json.dumps({"cells": cells}, indent=rng.choice([None, 1]))


def sources(rng, number):
    """Return every file with its places in a random order, and the words that must be shown."""
    serial = count(1000 * number)
    files = {name: text.replace("NUMBER", str(number)) for name, text in DATA.items()}
    for name, (frame, places, _) in SAMPLES.items():
        files[name] = frame.replace("BODY", "\n\n".join(rng.sample(places, len(places))))
    marks = {"@@": "HIDDEN", "++": "shown"}
    files = {
        name: re.sub(r"@@|\+\+", lambda found: f"{marks[found[0]]}{next(serial)}x", text)
        for name, text in files.items()
    }
    files["cells.ipynb"] = as_notebook(files["cells.ipynb"], rng)
    return files | {"secret.svg": SVG}


def catalog():
    entries = (
        f'[[entry]]\nid = "e{index}"\nkind = "result"\ntitle = "Entry {index}"\n'
        + sample.selector.replace("FILE", name)
        for index, (name, sample) in enumerate(SAMPLES.items())
    )
    watch = f'[[watch]]\nrepo = "study"\nfiles = {json.dumps(list(SAMPLES)[:-1])}'
    return "\n".join([*entries, ROWS, watch])


def leaks(files):
    found = (
        (name, re.findall(rb"(?i)hidden(?:\d+x|[a-z]+)", data)) for name, data in files.items()
    )
    return {name: words for name, words in found if words and not name.startswith("static/")}


@pytest.mark.parametrize("seed", range(4))
def test_no_marker_is_published_or_frozen(project, seed):
    rng, study = random.Random(seed), project.repo("study")
    project.catalog(catalog())
    for number in (1, 2, 3):  # two releases and a change since, so that differences are shown
        study.commit(files := sources(rng, number), "HIDDENsubject")
        if number < 3:
            project.call("release")
    project.call("build", "--strict")
    stored = {"entries.lock": (project.path / "entries.lock").read_bytes()}
    comment = {"comment": project.call("status", "--markdown").stdout.encode()}
    assert leaks(read_tree(project.site) | read_tree(project.path / "revisions") | stored) == {}
    assert leaks(comment) == {}
    for index, name in enumerate(SAMPLES):
        page = project.read(f"e{index}.md")
        assert [word for word in re.findall(r"shown\d+x", files[name]) if word not in page] == []


def test_no_marker_is_in_the_pdf(project):
    project.repo("study", files := sources(random.Random(0), 1))
    project.catalog(catalog())
    project.call("pdf", "--out", "book.pdf")
    text = "".join(page.extract_text() for page in PdfReader(project.path / "book.pdf").pages)
    assert leaks({"book.pdf": text.encode()}) == {}
    assert re.findall(r"shown\d+x", files["paper.tex"])[0] in text
