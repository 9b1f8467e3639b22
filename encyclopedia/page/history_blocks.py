"""An entry's History, for the writers that set one block after another."""

from collections.abc import Sequence

from encyclopedia.markup import blocks
from encyclopedia.markup.blocks import bullets, line, literal
from encyclopedia.model import Change, FrozenPage, Page, Release
from encyclopedia.page import wording
from encyclopedia.paths import frozen_path
from encyclopedia.tree import Node, Nodes

MOST_CHANGES = 12  # of one step


def is_corrected(frozen: FrozenPage) -> bool:
    """Whether a correction came after this revision."""
    return bool(frozen.refuted) or any(
        one.corrects or one.severity == "correction" for one in frozen.changes
    )


def history_blocks(page: Page) -> Nodes:
    if not page.releases:
        return []
    steps = [_step(["Not yet released"], page.unreleased)] if page.unreleased else []
    shown: Nodes = [blocks.heading(1, "History"), *bullets([*steps, *_steps(page.releases)])]
    for releases in page.merged:
        title = blocks.title(releases[-1].entry.title)
        shown += (
            blocks.heading(1, "History of ", title, ", now part of this entry"),
            *bullets(_steps(releases)),
        )
    return shown


def _steps(releases: Sequence[Release]) -> list[Nodes]:
    return [
        _step(
            [Node("link", [f"Revision {one.revision}"], path), " ", literal(one.date)], one.changes
        )
        for one in reversed(releases)
        for path in [frozen_path(one.entry.id, one.revision)]
    ]


def _step(when: Nodes, changes: Sequence[Change]) -> Nodes:
    lines = [
        wording.change_heading(one) + f" ({one.severity})" * (one.severity != "revision")
        for one in changes[:MOST_CHANGES]
    ]
    lines += [f"and {len(changes) - MOST_CHANGES:,} more"] if changes[MOST_CHANGES:] else []
    return [line(*when), *bullets([line(literal(words))] for words in lines)]
