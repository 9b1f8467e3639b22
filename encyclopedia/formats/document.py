"""What every format's scanner gives: a file's blocks, labels, references and prose."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from encyclopedia.formats.displays import tagged
from encyclopedia.formats.lines import Label
from encyclopedia.formats.reader import Parser, Reader
from encyclopedia.formats.statements import Statement, by_label, proofs_by_statement
from encyclopedia.formats.structure import Row, Structure, Tables
from encyclopedia.model import Span

__all__ = [
    "GAP",
    "OMITTED",
    "Document",
    "Format",
    "Heading",
    "Label",
    "Named",
    "Prose",
    "Row",
    "Tables",
    "Term",
]

OMITTED = "\x1a"
"""Stands for inline code or a citation, so that the words around it do not become a phrase."""
GAP = "\x1f"
"""Stands for a comment: white space that does not make a line blank, and so ends no paragraph."""


class Named(NamedTuple):
    """A block, under its heading, label, tag, headword or first words."""

    name: str
    shape: str  # as `Document.spans` takes it
    span: Span


class Heading(NamedTuple):
    line: int
    level: int  # 1 for a chapter
    text: str  # as a reader sees it
    numbered: bool = True


class Term(NamedTuple):
    """An entry of a glossary."""

    name: str  # as a reader sees it
    span: Span
    written: str = ""  # its name and its meaning, if the lines do not read as a paragraph
    meaning: str = ""
    aliases: tuple[str, ...] = ()  # its key, or further headwords


class Prose(NamedTuple):
    """A file's text without what does not count. Every line keeps its number."""

    with_code: str  # no comments or code blocks
    words: str  # nor inline code or link targets


class Document(Structure):
    """A scanned file. A format overrides the parts that it has; each is found when first used."""

    how_to_label = "give it a \\label"
    how_to_define = "add a line: **TERM.** ..."

    @cached_property
    def terms(self) -> list[Term]:
        return []

    @cached_property
    def definitions(self) -> list[Named]:
        return [Named(term.name, "definition", term.span) for term in self.terms]

    @cached_property
    def environments(self) -> list[Statement]:
        """Its labelled equations and sections, and its theorems and proofs, labelled or not."""
        return []

    @cached_property
    def labelled(self) -> dict[str, Statement]:
        """The innermost block that each label names or stands in."""
        return by_label(self.environments)

    @cached_property
    def labels(self) -> dict[str, Span]:
        return {label: block.span for label, block in self.labelled.items()}

    @cached_property
    def statements(self) -> list[Statement]:
        """The equations and theorems that their first label selects, in reading order."""
        own = (block for label, block in self.labelled.items() if label == block.label)
        found = (block for block in own if block.kind in ("equation", "theorem"))
        return sorted(found, key=lambda block: (block.span[0], -block.span[1]))

    @cached_property
    def label_marks(self) -> list[Label]:
        """Every label that it defines, also those of sections, items and figures."""
        return []

    @cached_property
    def references(self) -> list[Label]:
        return []

    @cached_property
    def external_prefixes(self) -> dict[str, str]:
        """The other document whose labels each prefix stands for, as it is named here."""
        return {}

    def proofs_of(self, statement: Span) -> list[Span]:
        return self._proofs.get(statement, [])

    @cached_property
    def _proofs(self) -> dict[Span, list[Span]]:
        return proofs_by_statement(self.environments)

    @cached_property
    def tags(self) -> list[Named]:
        """Displayed formulas, by the number that each prints."""
        found = tagged(self.prose.with_code) if any("\\tag" in line for line in self.lines) else []
        return [Named(tag, "tag", span) for tag, span in found]

    @cached_property
    def headings(self) -> list[Heading]:
        return []

    @property
    def printed_headings(self) -> list[Heading]:
        """The headings that are sure to be in the book, without what they hide."""
        titles = ((one, self.printed_part(one.text, one.line)) for one in self.headings)
        return [
            one._replace(text=" ".join(text.split()))
            for one, text in titles
            if text or not one.text
        ]

    @cached_property
    def prose(self) -> Prose:
        return Prose(text := "\n".join(self.lines), text)

    def citation_keys(self) -> Iterable[Span]:
        """Where each `enc:` key starts and ends in `prose.words`, without that prefix."""
        return ()

    @staticmethod
    def readable(text: str) -> str:
        """A piece of the prose on one line, with single spaces and without markup."""
        return " ".join(text.split())

    def spans(self, shape: str) -> Iterable[Span]:
        """Every block of one shape. A stamp follows a block among those of its shape."""
        match shape:
            case "row":
                return [span for row in self.tables.rows for span in row.spans]
            case "section":
                return [section.span for section in self.sections]
            case "label":
                return self.labels.values()
            case "tag" | "definition":
                return [one.span for one in (self.tags if shape == "tag" else self.definitions)]
        return self.passages


class Format(NamedTuple):
    name: str  # stored as a record's `syntax`
    suffixes: str  # "." stands for none
    scan: type[Document]
    parse: Parser | None = None  # without one, an excerpt is shown as a listing
    understood: bool = True  # whether the scanner knows how its prose cites and hides text
    reader: type[Reader] = Reader
