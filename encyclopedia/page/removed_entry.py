"""What the page of an entry that has left the catalogue says."""

from collections.abc import Iterator

from encyclopedia.markup.blocks import title
from encyclopedia.model import Edition, Frozen, Link, Record, Release
from encyclopedia.page.history_steps import HistoryLine, revision_link
from encyclopedia.page.notices import Notice, of_removal


class Removed(Frozen):
    entry: Link
    releases: tuple[Release, ...]  # newest first
    corrections: tuple[Record, ...]  # those of its last revision, and rows refuted since

    @property
    def notice(self) -> Notice:
        return of_removal(["revisions are kept,"])

    @property
    def steps(self) -> Iterator[HistoryLine]:
        for one in self.releases:
            is_renamed = one.entry.title != self.entry.title
            former = (", as ", title(one.entry.title)) if is_renamed else ()
            yield HistoryLine(one.date, [revision_link(one), *former])


def removed_entries(edition: Edition) -> Iterator[Removed]:
    refuted = {(it.content.curated.id, it.content.revision): it.refuted for it in edition.frozen}
    for page in edition.removed:
        every = (one for releases in (*page.merged, page.releases) for one in releases)
        releases = [Release(one.entry, one.revision, one.date) for one in every]
        later = (row for one in releases for row in refuted[one.entry.id, one.revision])
        records = {(one.kind, one.name): one for one in (*page.content.corrections, *later)}
        link = Link(page.content.curated.id, page.content.curated.title)
        yield Removed(link, tuple(releases[::-1]), tuple(records.values()))
