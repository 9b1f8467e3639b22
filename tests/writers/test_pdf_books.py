"""The books of the example and of the real catalogue, made by the command."""

import json
import re
import tomllib

import pypdf
from support import REAL, Repo, needs_shared, run


def letters(text):
    return re.sub(r"[\W_]", "", text)


def assert_whole(pdf, catalog, site_provenance, checkouts):
    """It holds each entry's title, and the last words of each erratum as git has it."""
    book = pypdf.PdfReader(pdf)
    text = letters("".join(page.extract_text() for page in book.pages))
    marks = [mark.title for mark in book.outline]
    for entry in tomllib.loads(catalog.read_text(encoding="utf-8"))["entry"]:
        assert entry["title"] in marks and letters(entry["title"]) in text
    records = [one for entry in site_provenance["entries"].values() for one in entry["records"]]
    errata = [record for record in records if record["kind"] == "erratum"]
    assert errata
    for erratum in errata:
        source = checkouts[erratum["repo"]].git("show", f"{erratum['commit']}:{erratum['path']}")
        first, last = erratum["lines"]
        excerpt = " ".join(source.split("\n")[first - 1 : last])
        prose = [part for part in excerpt.split("$")[::2] if len(part.split()) > 2]
        assert letters("".join(prose[-1].split()[-4:])) in text


def test_the_example(example):
    example.run("build")
    done = example.run("pdf", "--out", "book.pdf")
    assert "warning" not in done.stderr
    checkouts = {name: Repo(example.path / name) for name in ("study", "book")}
    provenance = json.loads(example.read("provenance.json"))
    assert_whole(example.path / "book.pdf", example.path / "entries.toml", provenance, checkouts)


@needs_shared
def test_the_real_catalogue(real_site, tmp_path):
    catalog, cache = REAL / "entries.toml", {"ENCYCLOPEDIA_CACHE": str(real_site.parent / "cache")}
    done = run("pdf", "--catalog", catalog, "--out", "book.pdf", cwd=tmp_path, env=cache)
    assert "formula" not in done.stderr
    clone = Repo(tmp_path / "clone")
    clone.git("fetch", "-q", REAL / "observation.bundle", "HEAD")
    provenance = json.loads((real_site / "provenance.json").read_text(encoding="utf-8"))
    assert_whole(tmp_path / "book.pdf", catalog, provenance, {"book": clone})
