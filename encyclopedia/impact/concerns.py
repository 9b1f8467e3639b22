"""The entries that a correction names."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from encyclopedia.impact.cross_references import CrossReferences
from encyclopedia.impact.errata import Erratum
from encyclopedia.impact.row_names import RowNames, names_of_rows
from encyclopedia.model import Link
from encyclopedia.selection.locations import Located, Location
from encyclopedia.sources.snapshot import File

_CITATION = re.compile(r"\benc:([a-z0-9][a-z0-9-]*)")
_EQUATION = re.compile(r"\b(?:eqn?s?\.?|equations?)[ ~]*\(?(\w+(?:\.\w+)*)", re.IGNORECASE)
_PATH = re.compile(r"(?<![\w./-])[\w./-]++")
_LABEL = re.compile(r"[^\W\d](?:[\w]|[:.-](?=\w))*+")
# Without such a mark, a label could be any word.
_MARKED = re.compile(r"[:_]|-.*-|\d|^(?:eq|thm|lem|def|prop|prp|cor)\w*-")


class Concerns:
    def __init__(
        self, entries: Mapping[str, Located], links: Mapping[str, Link], references: CrossReferences
    ) -> None:
        self._links, self._references = links, references
        rows = ((entry, row) for entry in entries for row in names_of_rows(entries[entry].content))
        self._rows = RowNames(rows)
        self._equations: dict[str, list[str]] = {}
        self._data: dict[str, list[tuple[str, File]]] = {}  # by the file's last name
        self._pointed_to: dict[File, list[tuple[str, Location]]] = {}
        for entry, (_, locations) in entries.items():
            for at in locations:
                if at.kind == "equation":
                    self._equations.setdefault(at.name, []).append(entry)
                elif at.kind == "measurement":
                    name = posixpath.basename(at.file.path)
                    self._data.setdefault(name, []).append((entry, at.file))
                elif at.kind == "reference" and at.spans:
                    self._pointed_to.setdefault(at.file, []).append((entry, at))

    def of(self, correction: Erratum) -> tuple[str, ...]:
        text = f"{correction.heading}\n{correction.text}".replace("\\_", "_")
        file, (first, last) = correction.file, correction.span
        found = {entry for entry, _, _ in self._rows.find(text)}
        found.update(self._links[key].id for key in _CITATION.findall(text) if key in self._links)
        found.update(self._by_label(correction, text), self._by_data_file(file, text))
        for entry, at in self._pointed_to.get(file, ()):
            if at.spans[0][0] <= last and first <= at.spans[0][1]:
                found.add(entry)
        return tuple(sorted(found))

    def _by_label(self, correction: Erratum, text: str) -> Iterator[str]:
        spans, referred = correction.runs or [correction.span], set()
        for referral in self._references.within(correction.file, spans):
            referred.add(referral.label)
            yield from referral.entries
        for tag in _EQUATION.findall(text):
            yield from self._equations.get(tag, ())
        for word in set(_LABEL.findall(text)) - referred:
            if _MARKED.search(word) or f"`{word}`" in text:
                for entries in self._references.holders.get(word, {}).values():
                    yield from entries

    def _by_data_file(self, own: File, text: str) -> Iterator[str]:
        namesakes = self._data.get(posixpath.basename(own.path), ())
        yield from (entry for entry, file in namesakes if file == own)
        for written in set(_PATH.findall(text)):
            path = "/" + re.sub(r"^(?:\.*/)+", "", written).rstrip(".")
            for entry, file in self._data.get(posixpath.basename(path), ()):
                if f"/{file}".endswith(path) or path.endswith(f"/{file.path}"):
                    yield entry
