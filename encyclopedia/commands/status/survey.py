"""What changed since the last release or a given commit, and what it touches."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from encyclopedia.errors import ReadError, Report, refusal
from encyclopedia.impact.readings import Readings
from encyclopedia.impact.unclaimed import Unclaimed, find_unclaimed
from encyclopedia.impact.usage import Reliance, scan_book
from encyclopedia.model import Change, Content
from encyclopedia.project import Project
from encyclopedia.revisions.compare import compare
from encyclopedia.selection.drafts import Draft, repository_faults, select_entries
from encyclopedia.selection.stamping import stamp_entries
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File
from encyclopedia.stamps.removal import find_removal
from encyclopedia.support.text import short_commit


class Status(NamedTuple):
    since: str  # in words; "" if there is nothing to compare with
    changes: list[Change]
    reread: list[Reliance]
    unclaimed: list[Unclaimed]
    moved: int
    labels: dict[File, str]


class _State(NamedTuple):
    """The repositories at one end of the comparison, and the entries that they give."""

    files: Files
    drafts: dict[str, Draft]


def _selected(files: Files) -> _State:
    return _State(files, select_entries(files))


def status(project: Project, since: Mapping[str, str]) -> Status:
    project.report.stop_on_errors()
    if not since and not project.archive.lock:
        return Status("", [], [], [], 0, {})
    # A record that is absent is a change to tell of, and no reason to stop.
    faults = Report()
    new = _selected(project.files_of(project.sources, faults))
    drafts, unopened = new.drafts, repository_faults(new.files, new.drafts)
    project.report.add(*(problem for problem in unopened if problem.severity == "error"))
    project.report.stop_on_errors()
    commits = _commits_named(project, since) if since else _commits_released(project)
    old = (
        _selected(project.files_of(project.sources.earlier(commits), Report())) if commits else new
    )

    former = (
        {name: draft.content for name, draft in old.drafts.items()} if since else _released(project)
    )
    changed = [
        drafts[name] for name in former if former[name].revision != drafts[name].content.revision
    ]
    changes = [
        _with_removal(change, old, new)
        for content, _ in stamp_entries(new.files, changed)
        for change in compare(former[content.curated.id], content)
    ]
    if not since:
        changes += _new_and_removed_entries(project, former)
    reread = _reread(project, new, [former[draft.listing.entry.id] for draft in changed], since)
    quoted = [found for draft in drafts.values() for found in draft.found]
    unclaimed = find_unclaimed(old.files, new.files, quoted) if old is not new else []

    project.report.stop_on_errors()
    if not since:
        errors = (problem for problem in faults.problems if problem.severity == "error")
        project.report.add(*(replace(problem, severity="warning") for problem in errors))
    files = [*(line.file for line in reread), *(item.file for item in unclaimed)]
    words = ", ".join(f"{name} {short_commit(commit)}" for name, commit in commits.items())
    return Status(
        words if since else "the last release",
        sorted(changes, key=_refutations_first(changes)),
        reread,
        unclaimed,
        _count_moves(old, new),
        {file: new.files.label(file) for file in files},
    )


def _commits_named(project: Project, since: Mapping[str, str]) -> dict[str, str]:
    project.check_names(since, "--since")
    commits = {}
    for name, revision in since.items():
        repository = project.sources.get(name).repository
        try:
            commits[name] = repository.resolve(revision)
        except ReadError as error:
            raise refusal("", f"--since {name}: {error.cause}", error.fix) from None
    return commits


def _commits_released(project: Project) -> dict[str, str]:
    """The pinned commit of each repository that has moved on."""
    pins = project.archive.lock.repos if project.archive.lock else {}
    commits = {}
    for snapshot in project.sources.survey()[0]:
        if (pin := pins.get(snapshot.name)) and pin.commit != snapshot.commit:
            if commit := snapshot.repository.find_commit(pin.commit):
                commits[snapshot.name] = commit
            else:
                cause = f'"{snapshot.name}" lacks the released commit {short_commit(pin.commit)}'
                cause += ", so its moves and unclaimed records are not listed"
                fix = "fetch it; if the history was rewritten, the next release mends this"
                project.report.warn(project.archive.lock_path.name, None, cause, fix)
    return commits


def _released(project: Project) -> dict[str, Content]:
    former = {}
    for entry_id, listing in project.catalog.listings.items():
        last = project.archive.last_release(entry_id, listing.entry.aliases)
        if last and (content := project.archive.content(last[0], last[1].revision)):
            former[entry_id] = content
    return former


def _new_and_removed_entries(project: Project, former: Mapping[str, Content]) -> list[Change]:
    catalog = project.catalog
    added = (name for name in catalog.listings if name not in former)
    entries = project.archive.entries.items()
    removed = (
        name for name, e in entries if e.revisions and not e.removed and name not in catalog.links
    )
    return [
        *(Change(name, "entry", name, "added") for name in added),
        *(Change(name, "entry", name, "removed") for name in removed),
    ]


def _with_removal(change: Change, old: _State, new: _State) -> Change:
    """A removed record has no stamp, so find the commit that took it away."""
    for found in old.drafts[change.entry].found if change.change == "removed" else ():
        if found.file and (found.record.kind, found.record.name) == (change.kind, change.record):
            snapshot = new.files.sources.get(found.file.repo)
            since = old.files.sources.get(found.file.repo).commit
            return replace(
                change, stamp=find_removal(snapshot, since, found.file.path, found.blocks[0])
            )
    return change


def _reread(
    project: Project, new: _State, former: list[Content], since: Mapping[str, str]
) -> list[Reliance]:
    if not former:
        return []
    usage = scan_book(new.files, [*former, *(draft.content for draft in new.drafts.values())])
    if usage.absent:
        cause = f"{usage.absent.cause}, so the lines to reread are not listed"
        project.report.warn(project.catalog.main.name, None, cause, usage.absent.fix)
    changed = {usage.links[content.curated.id].id for content in former}
    lines = [line for line in usage.reliances() if line.entry in changed]
    readings = Readings(project.archive, lines)

    def was_reread(line: Reliance) -> bool:
        content = new.drafts[line.entry].content
        return readings.read(content.curated, str(line.file)) == content.revision

    return [line for line in lines if since or not was_reread(line)]


def _refutations_first(changes: list[Change]) -> Callable[[Change], tuple[bool, bool, str]]:
    """Entries with a refuted row, then those with an erratum, then the rest."""
    corrected = {change.entry for change in changes if change.corrects}
    refuted = {change.entry for change in changes if change.corrects and change.kind == "ledger"}
    return lambda change: (change.entry not in refuted, change.entry not in corrected, change.entry)


def _count_moves(old: _State, new: _State) -> int:
    def places(state: _State) -> dict[object, object]:
        return {
            (found.file.repo, found.record.kind, found.record.digest): (
                found.file.path,
                found.spans,
            )
            for draft in state.drafts.values()
            for found in draft.found
            if found.file and found.record.digest
        }

    if old is new:
        return 0
    before = places(old)
    return sum(before.get(key, place) != place for key, place in places(new).items())
