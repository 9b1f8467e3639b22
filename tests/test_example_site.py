"""The example, through the command."""

import json
import re
from typing import get_args

import pytest
from support import CHECKOUT, read_tree, run

from encyclopedia.model import RecordKind

YOUDEN = "youden-f1-bound"


@pytest.fixture(scope="module")
def sections(example_site):
    parts = re.split(r"^## (.+)\n", example_site.read(f"{YOUDEN}.md"), flags=re.MULTILINE)
    return dict(zip(parts[1::2], map(str.strip, parts[2::2]), strict=True))


def test_it_has_19_entries_and_every_kind_of_record(example_site):
    entries = json.loads(example_site.read("provenance.json"))["entries"]
    kinds = {record["kind"] for entry in entries.values() for record in entry["records"]}
    assert (len(entries), kinds) == (19, set(get_args(RecordKind)))


def test_the_youden_page_fills_every_section(sections):
    assert list(sections).index("Status") == 12
    assert not [name for name, text in sections.items() if text.lower().startswith("none")]
    assert "CE-5" in sections["Ledger"] and "CE-8" in sections["See also"]
    assert "Checked with Lean" in sections["Machine checked"]


def test_the_erratum_is_whole(sections):
    erratum = sections["Failures and corrections"]
    assert re.search(r"\| *Best F1 of the score *\| *6/7 *\|", erratum)
    assert "\n\n**The correction.**" in erratum and "holds for every score" in erratum


def test_the_youden_stamps_differ_from_record_to_record(example_site):
    records = example_site.provenance(YOUDEN)["records"]
    assert len({record["commit"] for record in records}) >= 6


def test_it_passes_check(example_site):
    assert "warning" not in example_site.run("check").stderr


def test_a_started_example_has_the_entry_pages_of_the_checkout(example, tmp_path):
    cache = {"ENCYCLOPEDIA_CACHE": str(tmp_path / "cache")}
    catalog = CHECKOUT / "entries.toml"
    run("build", "--strict", "--catalog", catalog, "--out", "shipped", cwd=tmp_path, env=cache)
    example.run("build", "--strict")
    shipped, started = read_tree(tmp_path / "shipped"), read_tree(example.site)
    for entry in json.loads(shipped["provenance.json"])["entries"]:
        for name in (f"{entry}.html", f"{entry}.md"):
            assert started[name] == shipped[name], name
