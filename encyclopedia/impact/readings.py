"""Which revision of an entry each file of the book was last read against."""

from collections.abc import Iterable, Iterator

from encyclopedia.impact.usage import Reliance
from encyclopedia.model import Content, Curated
from encyclopedia.revisions.archive import Archive


def outdated_readings(archive: Archive, contents: Iterable[Content]) -> Iterator[Content]:
    """The former revisions that some file was last read against. It may still name their rows."""
    readings = Readings(archive, ())
    for content in contents:
        for revision in sorted({*readings.on_record(content.curated).values()}):
            if revision != content.revision and (old := archive.frozen(content.curated, revision)):
                yield old


class Readings:
    def __init__(self, archive: Archive, reliances: Iterable[Reliance]) -> None:
        self._archive = archive
        self.files: dict[str, set[str]] = {}  # by entry: the files that rely on it now
        for reliance in reliances:
            self.files.setdefault(reliance.entry, set()).add(str(reliance.file))

    def on_record(self, curated: Curated) -> dict[str, str]:
        entries = self._archive.entries
        names = (name for name in (*curated.aliases, curated.id) if name in entries)
        return {file: revision for name in names for file, revision in entries[name].read.items()}

    def read(self, curated: Curated, file: str) -> str | None:
        """A file with no record inherits the oldest one of a file that no longer relies on the
        entry. Otherwise renaming a chapter would clear its stale passages."""
        recorded = self.on_record(curated)
        if file in recorded:
            return recorded[file]
        relying = self.files.get(curated.id, set())
        left = sorted(revision for name, revision in recorded.items() if name not in relying)
        order = [release.revision for release in self._archive.releases(curated.id)]
        return min(left, key=lambda r: order.index(r) if r in order else len(order), default=None)

    def known(self, curated: Curated, file: str) -> str | None:
        """What the author can have seen: with nothing on record, the released revision."""
        last = self._archive.last_release(curated.id, curated.aliases)
        return self.read(curated, file) or (last[1].revision if last else None)

    def settled(self, curated: Curated, default: str | None) -> dict[str, str]:
        """The record to store: a revision for each file that relies on the entry."""
        files = self.files.get(curated.id)
        if not files:
            return self.on_record(curated)
        revisions = {file: self.read(curated, file) or default for file in sorted(files)}
        return {file: revision for file, revision in revisions.items() if revision}
