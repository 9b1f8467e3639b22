"""The blocks that tell of open corrections, of what rests on what, and of watched files."""

from collections.abc import Iterable, Sequence

from encyclopedia.markup import blocks
from encyclopedia.markup.blocks import bullets, joined, line, paragraph, strong, title
from encyclopedia.model import Link, Neighbour, Use
from encyclopedia.page.article import Article
from encyclopedia.tree import Node, Nodes


def notices(entry: Article) -> Nodes:
    shown: Nodes = []
    if entry.open_corrections:
        words = "A correction names this entry, and is not yet quoted here: "
        stamps = blocks.stamps(entry.open_corrections)
        shown.append(paragraph(strong("Open correction."), " ", words, *stamps, "."))
    for *between, corrected in entry.page.impact.chains:
        way: Nodes = (
            [", through ", *joined(([_link(one)] for one in between), ", ")] if between else []
        )
        lead = strong("Rests on a correction.")
        shown.append(
            paragraph(
                lead,
                " This entry rests on ",
                _link(corrected),
                *way,
                ", and has not been reread since that was corrected.",
            )
        )
    return [Node("notice", [one]) for one in shown]


def open_corrections(entry: Article) -> Nodes:
    words = "A correction that names this entry is at "
    return bullets([line(words, *blocks.stamps([stamp]), ".")] for stamp in entry.open_corrections)


def dependencies(entry: Article) -> Nodes:
    impact = entry.page.impact
    shown: Nodes = []
    if entry.diagram:
        shown.append(paragraph(Node("image", ["What rests on what"], entry.diagram)))
    return shown + _listed("Rests on", impact.rests_on) + _listed("Resting on it", impact.supports)


def watched(uses: Iterable[Use]) -> Nodes:
    items = bullets(
        [
            line(blocks.code(use.chapter.path), " (cites this entry)" * use.cites),
            *bullets([line(title(heading))] for heading in use.sections),
        ]
        for use in uses
    )
    return [paragraph("Other texts:"), *items] if items else []


def _listed(heading: str, neighbours: Sequence[Neighbour]) -> Nodes:
    items = bullets([line(_link(one.entry), " (corrected)" * one.corrected)] for one in neighbours)
    return [blocks.heading(1, heading), *items] if items else []


def _link(entry: Link) -> Node:
    return Node("entry", [title(entry.title)], entry.id)
