"""What the releases add to an edition: histories, frozen pages, removed entries and corrections."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from encyclopedia.model import Change, Content, Correction, FrozenPage, Link, Page
from encyclopedia.revisions.archive import Archive
from encyclopedia.revisions.change_dates import ChangeDates
from encyclopedia.revisions.cited_rows import Refutations, followed_rows
from encyclopedia.revisions.correction_list import all_corrections
from encyclopedia.revisions.earlier_files import with_conditions_decided
from encyclopedia.revisions.steps import Step, releases_of, steps_of
from encyclopedia.revisions.unselected import publishable
from encyclopedia.revisions.verdict_dates import VerdictDates
from encyclopedia.sources.files import Files


class Past:
    """The past of an edition. Ask for the histories first, then removed entries, then the rest."""

    def __init__(self, files: Files, archive: Archive, contents: Mapping[str, Content]) -> None:
        self._files, self._archive, self._contents = files, archive, contents
        self._dates = ChangeDates(files)
        self._steps: list[tuple[Link, list[Step]]] = []
        self._newest: dict[str, Content] = {}  # by each id that has releases
        self._heads: dict[str, str] = {}  # likewise: the id that its entry last had
        self._merged: set[str] = set()

    def with_history(self, page: Page, *, removed: bool = False) -> Page:
        archive, now = self._archive, page.content
        histories, unreleased = [], tuple[Change, ...]()
        for index, lineage in enumerate(archive.lineages(now.curated.id, now.curated.aliases)):
            goes_on = not (index or removed)
            steps = [
                one._replace(changes=self._shown(one.changes, one.old, one.new, now))
                for one in steps_of(archive, lineage, now if goes_on else None)
            ]
            histories.append(releases_of(archive, lineage, steps))
            if steps:
                self._steps.append((Link(now.curated.id, now.curated.title), steps))
                unreleased = unreleased if steps[-1].date else tuple(steps[-1].changes)
            last = now if goes_on else archive.content(lineage[-1][0], lineage[-1][1].revision)
            self._newest |= {name: last for name, _ in lineage if last}
            self._heads |= {name: now.curated.id for name, _ in lineage}
            self._merged.update(name for name, _ in lineage if index)
        if not histories:
            return page
        merged = tuple(filter(None, histories[1:]))
        return replace(page, releases=histories[0], unreleased=unreleased, merged=merged)

    def _shown(
        self, changes: list[Change], old: Content, new: Content, today: Content
    ) -> list[Change]:
        changes = publishable(changes, old, new, today, self._files)
        return self._dates.with_headers_dated(changes, new)

    def removed(self) -> Iterator[Page]:
        """Yield each removed entry as last released, with the former ids that are still free."""
        taken = set(self._files.catalog.links)
        last = [
            (entry.revisions[-1], not entry.removed, file.content)
            for name, entry in self._archive.entries.items()
            if name not in taken and entry.revisions
            if (file := self._archive.file(name, entry.revisions[-1].revision))
        ]
        last.sort(key=lambda one: (one[1], one[0].date, one[0].place, len(one[2].curated.aliases)))
        for _, _, content in reversed(last):
            if content.curated.id not in taken:
                aliases = tuple([name for name in content.curated.aliases if name not in taken])
                taken.update([content.curated.id, *aliases])
                curated = replace(content.curated, aliases=aliases)
                yield self.with_history(Page(replace(content, curated=curated)), removed=True)

    def frozen(self) -> tuple[FrozenPage, ...]:
        if not (released := self._archive.everything):
            return ()
        contents = self._contents.values()
        rows = Refutations(contents, followed_rows(self._files, self._archive, contents))
        return tuple(self._frozen(file.content, date, rows) for file, date in released)

    def _frozen(self, content: Content, date: str, rows: Refutations) -> FrozenPage:
        name, links = content.curated.id, self._files.catalog.links
        content = with_conditions_decided(content, self._archive.kept.get(name))
        link = links.get(name)
        newest = self._newest.get(name) or (self._contents[link.id] if link else content)
        merged, changed = bool(link) and name in self._merged, newest.revision != content.revision
        changes: tuple[Change, ...] = ()
        if changed and (former := self._archive.content(name, content.revision)):
            since = self._archive.changes(former, newest)
            changes = tuple(self._shown(since, former, newest, newest))
        # A link to an entry that has since been removed would be broken.
        if any(one not in links for one in content.links):
            content = replace(content, links={n: links[n] for n in content.links if n in links})
        refuted = rows.since(content)
        return FrozenPage(content, date, link, changed or merged, changes, merged, refuted)

    def corrections(self, frozen: tuple[FrozenPage, ...]) -> tuple[Correction, ...]:
        verdicts, contents = VerdictDates(self._files), self._contents.values()
        return all_corrections(verdicts, self._dates, self._heads, contents, frozen, self._steps)
