"""Which revision of an entry each line that relies on it was last read against."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from encyclopedia.grading.severity import gravest
from encyclopedia.identity import revision_of
from encyclopedia.impact.usage import Reliance
from encyclopedia.model import Content, Curated, Gravity
from encyclopedia.revisions.acknowledged import acknowledged, severity_without_text, with_text
from encyclopedia.revisions.archive import Archive
from encyclopedia.revisions.lockfile import Acknowledged, Lock, LockedEntry, Passages
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File
from encyclopedia.support.strings import digest


class Stale(NamedTuple):
    """Why a line must be reread."""

    read: str  # the revision
    severity: Gravity  # of the gravest change since; never "editorial"


def former_revisions_read(archive: Archive, content: Content) -> set[str]:
    """Return the former revisions that a line relying on the entry may have been read against."""
    curated = content.curated
    revisions = {*_files_read(archive, curated).values()}
    revisions.update(*(lines.values() for lines in _passages(archive, curated).values()))
    if last := archive.last_release(curated.id, curated.aliases):
        revisions.add(last[1].revision)
    return revisions - {content.revision}


def outdated_readings(archive: Archive, contents: Iterable[Content]) -> Iterator[Content]:
    """Yield the former revisions that lines were last read against, whose rows they may name."""
    for content in contents:
        for revision in sorted(former_revisions_read(archive, content)):
            if old := archive.frozen(content.curated, revision):
                yield old


class Readings:
    """What each line was read against. `reliances` must hold all lines of an entry, or none."""

    def __init__(self, archive: Archive, files: Files, reliances: Iterable[Reliance]) -> None:
        self._archive, self._files = archive, files
        self._lines: dict[str, list[Reliance]] = {}
        for line in reliances:
            self._lines.setdefault(line.entry, []).append(line)
        self._entries: dict[str, _EntryReadings] = {}
        self._severities: dict[tuple[str, str, str], Gravity] = {}

    def stale(self, line: Reliance, content: Content) -> Stale | None:
        """Return why a line is stale, or None if its entry reads as when the line was last read."""
        read = self._of(content.curated).of_line(line)
        if read and (severity := self.severity_since(read, content)) != "editorial":
            return Stale(read, severity)
        return None

    def severity_since(self, read: str, content: Content) -> Gravity:
        """Return the severity of the gravest change from a revision to `content`."""
        if read == content.revision:
            return "editorial"
        if (key := (content.curated.id, read, content.revision)) not in self._severities:
            former = self._archive.frozen(content.curated, read)
            held = None if former else self._acknowledged(read, content)
            if former := former or (held.content if held else None):
                severity = gravest(one.severity for one in self._archive.changes(former, content))
            elif held:
                severity = severity_without_text(held, content)
            elif read == revision_of(content.curated, content.records, with_setting=False):
                severity = "editorial"  # an earlier version acknowledged this very text
            else:
                severity = "revision"
            self._severities[key] = severity
        return self._severities[key]

    def stale_newcomers(self, content: Content) -> dict[File, list[int]]:
        """Return the stale lines of the files that have no reading on record."""
        own, found = self._of(content.curated), defaultdict(list)
        known = {line.file for line in own.lines if own.by_words and _words(line) in own.by_words}
        for line in own.lines:
            is_new = line.file not in known and not own.of_file(str(line.file))
            if is_new and self.stale(line, content):
                found[line.file].append(line.line)
        return found

    def record(self, lock: Lock, content: Content, reread: Collection[str] = ()) -> None:
        """Write an entry's readings into `lock`, whose dicts must be copies.

        The files in `reread` now count as read against `content`. No other reading advances.
        """
        curated, own, now = content.curated, self._of(content.curated), content.revision
        first = own.released or now
        read = {file: now if file in reread else own.of_file(file) or first for file in own.files}
        passages = self._stale_passages(content, reread)
        entry = lock.entries.get(curated.id, LockedEntry())
        entry = replace(entry, read=read or own.recorded)
        wanted = {*entry.read.values()}.union(*(lines.values() for lines in passages.values()))
        wanted -= {release.revision for release in entry.revisions}
        held = {revision: self._acknowledged(revision, content) for revision in wanted}
        if now in wanted:
            held[now] = held[now] or acknowledged(content)
        lock.entries[curated.id] = replace(entry, seen={r: one for r, one in held.items() if one})
        for alias in lock.entries.keys() & curated.aliases:
            lock.entries[alias] = replace(lock.entries[alias], read={}, seen={})
        for name in (*curated.aliases, curated.id):
            lock.passages.pop(name, None)
        if passages:
            lock.passages[curated.id] = passages

    def _stale_passages(self, content: Content, reread: Collection[str]) -> Passages:
        own = self._of(content.curated)
        if reread and own.files.keys() <= set(reread):
            return {}
        passages: Passages = {}
        for line in own.lines:
            if str(line.file) not in reread and (stale := self.stale(line, content)):
                passages.setdefault(str(line.file), {})[_words(line)] = stale.read
        if not passages and not own.by_words:
            return {}
        still_stale = {words for lines in passages.values() for words in lines}
        for line in own.lines:  # one that was read, with the words of one that was not
            if (words := _words(line)) in still_stale:
                passages.setdefault(str(line.file), {}).setdefault(words, content.revision)
        present = set(map(_words, own.lines))
        absent = ((words, read) for words, read in own.by_words.items() if words not in present)
        if gone := {w: r for w, r in absent if self.severity_since(r, content) != "editorial"}:
            passages[""] = gone
        return passages

    def _of(self, curated: Curated) -> "_EntryReadings":
        if curated.id not in self._entries:
            lines = self._lines.get(curated.id, [])
            self._entries[curated.id] = _EntryReadings(self._archive, curated, lines)
        return self._entries[curated.id]

    def _acknowledged(self, revision: str, today: Content) -> Acknowledged | None:
        for entry in reversed(self._archive.locked(today.curated)):
            if held := entry.seen.get(revision):
                return with_text(held, revision, today, self._files)
        return None


class _EntryReadings:
    def __init__(self, archive: Archive, curated: Curated, lines: list[Reliance]) -> None:
        self.lines, self.files = lines, Counter(str(line.file) for line in lines)
        self.recorded, self._passages = _files_read(archive, curated), _passages(archive, curated)
        last = archive.last_release(curated.id, curated.aliases)
        self.released = last[1].revision if last else None
        released = chain(*reversed(archive.lineages(curated.id, curated.aliases)))
        order = {one.revision: at for at, (_, one) in enumerate(released)}

        def age(revision: str) -> tuple[int, str]:
            return order.get(revision, len(order)), revision

        pairs = (pair for stale in self._passages.values() for pair in stale.items())
        self.by_words = dict(sorted(pairs, key=lambda pair: age(pair[1]), reverse=True))
        # A new file inherits from those that lost lines, or renaming a chapter would clear it.
        had = {file: max(len(self._passages.get(file, ())), 1) for file in self.recorded}
        left = [read for file, read in self.recorded.items() if self.files[file] < had[file]]
        self._inherited = min(left, key=age, default=None)

    def of_file(self, file: str) -> str | None:
        return self.recorded.get(file, self._inherited)

    def of_line(self, line: Reliance) -> str | None:
        """Return the revision that a line was read against, or else the released one.

        A stale line is known by its words, wherever it stands.
        """
        file = str(line.file)
        if self.by_words and (words := _words(line)) in self.by_words:
            return self._passages.get(file, {}).get(words, self.by_words[words])
        return self.of_file(file) or self.released


def _words(line: Reliance) -> str:
    return digest(line.text)[:12]


def _files_read(archive: Archive, curated: Curated) -> dict[str, str]:
    return {file: read for entry in archive.locked(curated) for file, read in entry.read.items()}


def _passages(archive: Archive, curated: Curated) -> Passages:
    found: Passages = {}
    for name in (*curated.aliases, curated.id):
        for file, lines in archive.lock.passages.get(name, {}).items() if archive.lock else ():
            found.setdefault(file, {}).update(lines)
    return found
