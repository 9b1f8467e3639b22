"""What a format gets from `Document` if it gives only its comments, sections and statements."""

import re

from encyclopedia.formats.citation_keys import take_citations
from encyclopedia.formats.document import Document
from encyclopedia.formats.hiding import Conditions, Hidden
from encyclopedia.formats.lines import Section
from encyclopedia.formats.statements import Statement

TEXT = """\
= Knots
[lemma#main] All are tame.
The main point is <<main>>, not xref:eq-loop[].
See cite:[enc:bound]. // enc:old <<gone>>
"""


class Small(Document):
    sections = (Section(1, "Knots", (1, 4)),)
    environments = (Statement("theorem", "lemma", (2, 2), ("main",)),)

    @classmethod
    def hidden_in(cls, text, conditions):
        return [Hidden(*found.span()) for found in re.finditer("//.*", text)]


def test_the_rest_is_derived_and_hidden_text_does_not_count():
    document = Small(TEXT.split("\n"), Conditions())
    assert document.title == "Knots"
    assert document.label_marks == [("main", 2)]
    assert take_citations(document)[0] == [("bound", 4)]
    sought = ("main", "eq-loop", "gone")
    assert [one for one in document.references if one.name in sought] == [
        ("main", 3),
        ("eq-loop", 3),
    ]
