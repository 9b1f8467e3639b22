"""The lines of TOML that would put an open correction on an entry's page."""

import json
import re

from encyclopedia.catalog.load import Listing
from encyclopedia.formats.document import Document
from encyclopedia.impact.errata import Erratum
from encyclopedia.sources.files import Files
from encyclopedia.support.strings import tidy

_ENOUGH = 24  # characters of a pattern
_LONGEST = 400
_SPECIAL = re.compile(r"[\\.^$*+?{}\[\]|()]")


def can_be_attached(files: Files, correction: Erratum) -> bool:
    """Return whether a selector can quote the correction: it is legible, and not hidden."""
    if correction.kind == "reference" or not correction.is_legible:
        return False
    first, last = correction.span
    return any(map(files.document(correction.file).is_live, range(first, last + 1)))


def attaching_toml(files: Files, correction: Erratum, entry: str | None) -> list[str]:
    listing = files.catalog.listings[entry] if entry else None
    if correction.kind == "ledger":
        rows = [*(listing.entry.ledger if listing else ()), correction.name]
        return [f"ledger = [{', '.join(map(_string, rows))}]"]
    file = correction.file
    path = file.path.removeprefix(files.sources.get(file.repo).repository.prefix)
    match = _pattern(files.document(file), correction)
    keys = [
        f"{key} = {_string(text)}"
        for key, text in {"repo": file.repo, "file": path, "match": match}.items()
    ]
    # TOML lets no [[table]] add to a list that was written in brackets.
    if listing and listing.entry.errata and _is_inline(listing):
        return ["# in its list of errata:", f"{{ {', '.join(keys)} }},"]
    return ["[[entry.errata]]", *keys]


def _is_inline(listing: Listing) -> bool:
    """Return whether the entry lists its errata in brackets, and not as [[tables]]."""
    first = "entry", listing.position, "errata", 0
    lines = {listing.file.line(*first, key) for key in ("repo", "file", "match")}
    return listing.file.line(*first) in lines


def _pattern(document: Document, correction: Erratum) -> str:
    """Return an expression that matches one line in each block of a correction, and no other."""
    first, last = correction.span
    runs = [(first, first), *correction.runs] if correction.runs else [correction.span]
    numbers = [number for start, end in runs for number in range(start, end + 1)]
    text = tidy("\n".join(document.searchable))
    lines, patterns = text.split("\n"), []
    for block in document.blocks_at(n for n in numbers if n >= first and lines[n - 1].strip()):
        own = lines[max(block.span[0], first) - 1 : min(block.span[1], last)]
        own = [line for line in (own[:1] if block.shape == "section" else own) if line.strip()]
        start = next(filter(None, (_distinct_start(line, text) for line in own)), None)
        if not start and block.shape == "section":  # a heading that recurs
            rest = correction._replace(span=(block.span[0] + 1, last))
            return _pattern(document, rest)
        patterns += [start] if start else [_escaped(line.strip()[:_LONGEST]) for line in own[:1]]
    return "|".join(patterns)


def _distinct_start(line: str, text: str) -> str | None:
    line = line.lstrip(' \t>#*-|"')[:_LONGEST]
    ends = (word.end() for word in re.finditer(r"\w+", line) if word.end() >= _ENOUGH)
    starts = (line[:end] for end in (*ends, len(line)))
    return next((_escaped(start) for start in starts if start and text.count(start) == 1), None)


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _string(text: str) -> str:
    if "\\" in text and "'" not in text and text.isprintable():
        return f"'{text}'"
    return json.dumps(text, ensure_ascii=not text.isprintable())
