"""A file with a byte order mark, in UTF-8 or UTF-16, reads like a clean one."""

import codecs
import json
import re

import pytest
from support import CHECKOUT, Project, read_tree, write_files

ENCODINGS = {
    "utf-8": codecs.BOM_UTF8,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 3"><text>Café</text></svg>\n'
STUDY = {
    "claims/LEDGER.md": "| ID | Claim | Class |\n|---|---|---|\n| C-1 | Café. | [proved] |\n",
    "claims/transformations/T.toml": '[[transformation]]\nid = "T"\n[[test]]\n'
    'transformation = "T"\nclaim = "Café"\noutcome = "proved"\nentries = ["one"]\n',
    "ERRATA.md": "## E1\n\nCafé ![Dot](dot.svg)\n\n## E2\n\nCafé.\n",
    "dot.svg": SVG,
    "errata.txt": "E1 café.\n",
    "fix.py": "# E1 café\n",
    "run.json": '{"café": 1}\n',
    "run.jsonl": '{"café": 1}\n{"café": 2}\n',
    "run.csv": "café,f1\na,1\n",
    "run.tsv": "café\tf1\nb,c\t2\n",
    "main.tex": "\\input{macros}\n\\begin{equation}\\label{eq:a} \\best = 1 \\end{equation}\n",
    "macros.tex": "\\newcommand{\\best}{\\text{café}}\n",
    "Proof.lean": "theorem café : 1 ≤ 2 := by decide\n",
}
BOOK = {
    "chapters/ch01.md": "# Café\n\n[@enc:one]\n\n$$ a \\tag{1.1} $$\n",
    "chapters/ch02.tex": "\\chapter{Thé}\n\\cite{enc:one}\n",
    "chapters/glossary.md": "**One.** A café.\n",
}
OWN = {
    "entries.toml": """\
[repos]
study = "study"
book = "book"
[book]
repo = "book"
chapters = "chapters/ch*"
[[entry]]
id = "one"
kind = "result"
title = "Café"
glossary = "One"
ledger = ["C-1"]
equations = ["1.1", "study:main.tex#eq:a"]
first_stated = "In `study/fix.py:1`."
lean = "study:Proof.lean"
values = [{ name = "n", repo = "study", file = "run.json", path = "$['café']", printed = "1" }]
conditions = ["At most {{n}}."]
errata = [
  { repo = "study", file = "ERRATA.md", match = "^## E2" },
  { repo = "study", file = "errata.txt", match = "^E1" },
  { repo = "study", file = "fix.py", match = "^# E1" },
]
results = [
  { repo = "study", file = "run.json" },
  { repo = "study", file = "run.jsonl" },
  { repo = "study", file = "run.csv" },
  { repo = "study", file = "run.tsv" },
]
[[entry]]
id = "pictured"
kind = "result"
title = "Dot"
errata = [{ repo = "study", file = "ERRATA.md", match = "^## E1" }]
""",
    "volumes/two.toml": '[volume]\nnumber = 2\ntitle = "Thé"\n'
    '[[entry]]\nid = "two"\nkind = "concept"\ntitle = "Thé"\n',
    "examples.toml": 'one = "Un café."\n',
    "figures/captions.toml": 'one = "Le café."\n',
    "figures/one.svg": SVG,
    "tsk_map.toml": '[[row]]\ntsk = "Café"\nwhere = "1"\nentries = ["one"]\nchapter = 1\n',
    "lean-checks.json": (CHECKOUT / "example/lean-checks.json").read_text(encoding="utf-8"),
    "templates/frame/footer.html": "<footer>Café</footer>\n",
    "templates/entry.md": 'Café\n{% include "default/entry.md" %}',
    "templates/pdf/tables.typ": (CHECKOUT / "templates/pdf/tables.typ").read_text(encoding="utf-8"),
}


def encoded(files, encoding):
    if not encoding:
        return files
    return {name: ENCODINGS[encoding] + text.encode(encoding) for name, text in files.items()}


def made(path, encoding=None):
    project = Project(path)
    project.repo("study", encoded(STUDY, encoding))
    project.repo("book", encoded(BOOK, encoding))
    write_files(path, encoded(OWN, encoding))
    return project


def shown(project):
    """The site's pages and pictures, without the hashes that git gives to other bytes."""
    project.call("build", "--strict")
    files = read_tree(project.site)
    pages = {name: data for name, data in files.items() if name.endswith((".html", ".md", ".xml"))}
    provenance = json.loads(files["provenance.json"])
    of_figure = provenance["entries"]["pictured"]["revision"].encode()
    pages = {name: data.replace(of_figure, b"") for name, data in pages.items()}
    for name, repo in provenance["repos"].items():
        for commit in (repo["commit"], repo["commit"][:7]):
            pages = {at: data.replace(commit.encode(), name.encode()) for at, data in pages.items()}
    pages = {name: re.sub(rb'(data|images)/[^")]+', rb"\1", data) for name, data in pages.items()}
    return pages, sorted(data for name, data in files.items() if name.endswith(".svg"))


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return shown(made(tmp_path_factory.mktemp("clean")))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_kind_of_source_gives_the_same_pages(tmp_path, clean, encoding):
    project = made(tmp_path, encoding)
    pages, pictures = shown(project)
    assert pages["one.md"].decode() == clean[0]["one.md"].decode()
    assert (pages, pictures) == clean
    assert project.call("pdf", "--out", "book.pdf").stderr == ""


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_release_that_was_saved_again_still_reads(lab, encoding):
    lab.call("release")
    lab.call("build")
    before = read_tree(lab.site)
    stored = [*lab.path.glob("*.lock"), *lab.path.glob("revisions/**/*.json")]
    assert len(stored) == 3
    write_files(lab.path, encoded({path: path.read_text("utf-8") for path in stored}, encoding))
    lab.call("build", "--strict", env={"ENCYCLOPEDIA_CACHE": str(lab.path.parent / "cold")})
    assert read_tree(lab.site) == before
    lab.call("check")
