"""A small study, a book that relies on it, and their catalogue."""

import html
import re

from support import LEDGER_HEAD, Project

LEDGER = (
    f"# Ledger\n\n{LEDGER_HEAD}"
    "| C-1 | The café bound holds. | `[proved]` |\n"
    "| C-2 | Pruning is safe. | `[demonstrated]` |\n"
    "| C-21 | Search is quick. | `[predicted]` |\n"
)
ERRATA = (
    "# Errata\n\n"
    "## E1. The bound was misquoted\n\nFirst paragraph.\n\nLast paragraph.\n\n"
    "## E2. Something else\n\nOther words.\n"
)
CHAPTER = (
    "# Chapter 5. Bounds\n\n"
    "The bound [@enc:bound] is\n\n"
    "$$\nF \\le J \\tag{5.4}\n$$\n\n"
    "Row C-2 lets us prune.\n\n"
    "Row C-21 and C-2-b are other matters.\n"
)
STUDY = {
    "claims/LEDGER.md": LEDGER,
    "ERRATA.md": ERRATA,
    "results/run.json": '{"best": 0.857, "runtime": 3}\n',
}
BOOK = {"chapters/ch05.md": CHAPTER, "chapters/glossary.md": "**Bound.** A ceiling.\n"}
CATALOG = """\
[site]
title = "Lab"
url = "https://example.org/lab/"

[repos]
study = "study"
book = "book"

[[entry]]
id = "bound"
kind = "result"
title = "Bound"
glossary = "Bound"
equations = ["5.4"]
conditions = ["At most {{best}}."]
ledger = ["C-1"]
[[entry.errata]]
repo = "study"
file = "ERRATA.md"
match = "E1"
[[entry.values]]
name = "best"
repo = "study"
file = "results/run.json"
path = "$.best"
printed = "0.857"

[[entry]]
id = "pruning"
kind = "result"
title = "Pruning"
definition = "Dropping branches."
ledger = ["C-2"]
"""


class Lab(Project):
    def __init__(self, path, *init_options, study=None, book=None):
        super().__init__(path)
        self.study, self.book = (self.repo(name, None, *init_options) for name in ("study", "book"))
        self.study.commit({**STUDY, **(study or {})})
        self.book.commit({**BOOK, **(book or {})})
        self.catalog(CATALOG)

    def edit(self, old, new):
        text = (self.path / "entries.toml").read_text(encoding="utf-8")
        assert old in text
        self.catalog(text.replace(old, new, 1))

    def refute(self):
        return self.study.replace("claims/LEDGER.md", "`[demonstrated]`", "`[refuted]`")

    def pages(self):
        return {name: self.read(name) for name in ("bound.html", "bound.md", "pruning.html")}

    def words(self, name):
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", self.read(name))).split())

    def stamp(self, entry, kind):
        return next(r for r in self.provenance(entry)["records"] if r["kind"] == kind)

    def revisions(self):
        self.call("build")
        return {entry: self.provenance(entry)["revision"] for entry in ("bound", "pruning")}
