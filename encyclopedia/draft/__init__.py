"""`init`: a catalogue that builds at once."""

import os
from pathlib import Path

from encyclopedia.catalog.keys import json_schema
from encyclopedia.draft import example as shipped_example
from encyclopedia.draft.placing import place
from encyclopedia.errors import Report, refusal

_SCHEMA = "entries.schema.json"
_SIDE_FOLDER = "entries.d"
_IGNORED = ("site", ".encyclopedia-cache")
_EMPTY = """\
# Each entry names the records that belong on its page. `encyclopedia build` quotes them from git.
# `encyclopedia init demo --example` makes a catalogue that uses every key.

[site]
title = "Encyclopedia"
# url = "https://example.org/encyclopedia/"   # where it is published; citations need it
# authors = ["Example Laboratory"]

[repos]
# study = "../study"                          # a folder, a .bundle file or a git URL

# [ledger]
# repo = "study"
# file = "claims/LEDGER.md"

[[entry]]
id = "first-entry"                            # permanent: lower case, digits and hyphens
kind = "concept"                              # or instrument, result, correction, reference
title = "First entry"
definition = 'Say here what it is. Markdown works, and so does math: $e^{i\\pi} = -1$.'
conditions = ["Say here when it holds."]
# ledger = ["C-1"]                            # ids of rows in the ledger

# [[entry.errata]]
# repo = "study"
# file = "ERRATA.md"
# match = "words of its heading"

# [[entry.results]]
# repo = "study"
# file = "results/run.json"
"""


def start(folder: Path, source: Path | None, example: bool, report: Report) -> list[str]:
    """Write a starting point into `folder`, whole or not at all. Returns what to say of a draft."""
    if example and source:
        raise refusal("", "--example brings its own ledger", "give either --from or --example")
    catalog, files, bundles, told = _EMPTY, {}, {}, list[str]()
    if example:
        catalog, files = shipped_example.catalog(), shipped_example.side_files()
        bundles = shipped_example.BUNDLES
    elif source:
        from encyclopedia.draft.drafting import draft_catalog

        # A book's own figures/ would be taken for the figures of entries.
        is_crowded = any(any(folder.glob(pattern)) for pattern in shipped_example.SIDE_FILES)
        files = {f"{_SIDE_FOLDER}/.gitkeep": b""} if is_crowded else {}
        catalog, told = draft_catalog(source, folder, _SIDE_FOLDER * is_crowded, report)
    ignored = "".join(f"/{name}/\n" for name in (*_IGNORED, *bundles))
    conveniences = {".gitignore": ignored.encode(), _SCHEMA: json_schema().encode()}
    absent = {name: one for name, one in conveniences.items() if not os.path.lexists(folder / name)}
    # The catalogue goes last: where it stands, the rest does.
    files["entries.toml"] = f"#:schema ./{_SCHEMA}\n{catalog}".encode()
    place(folder, bundles, absent | files)
    return told
