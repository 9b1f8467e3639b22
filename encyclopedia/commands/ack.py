"""`ack`: record in `entries.lock` that the book was reread against an entry."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from encyclopedia.commands import options
from encyclopedia.commands.options import Output
from encyclopedia.errors import Report, nearest, refusal
from encyclopedia.impact.readings import Readings
from encyclopedia.model import Content
from encyclopedia.project import Project, open_to_change
from encyclopedia.revisions.lockfile import LockedEntry
from encyclopedia.selection.drafts import select_entries
from encyclopedia.sources.snapshot import File
from encyclopedia.support.disk import shown


def add_options(parser: ArgumentParser) -> None:
    options.add_worktree(parser)
    parser.add_argument("ids", nargs="+", metavar="ID", help="an entry's id or alias")
    parser.add_argument(
        "--in", dest="within", metavar="PATH", help="only this file or folder of the book"
    )


def run(arguments: Namespace, report: Report) -> Output:
    with open_to_change(options.request(arguments), report) as project:
        done = _acknowledge(project, arguments.ids, arguments.within, worktree=arguments.worktree)
    lines = (
        f"{content.curated.id} {content.revision}: read in {', '.join(files)}"
        if files
        else f"{content.curated.id}: no line of the book relies on it"
        for content, files in done
    )
    return options.summary(arguments, lines)


def _acknowledge(
    project: Project, names: Sequence[str], within: str | None, *, worktree: bool
) -> list[tuple[Content, list[str]]]:
    """Each entry, with the files that now count as read against its current revision."""
    archive, drafts = project.archive, select_entries(project.files)
    wanted = dict.fromkeys(project.catalog.find(name).entry.id for name in names)
    if not archive.lock:
        raise refusal(
            shown(archive.lock_path), "nothing is released, so nothing is stale", "run `release`"
        )
    project.require_book(usage := project.scan_book(drafts, worktree=worktree))
    project.report.stop_on_errors()
    lines = usage.reliances()
    readings, entries, done = Readings(archive, lines), dict(archive.entries), []
    for entry_id in wanted:
        content = drafts[entry_id].content
        files = list(dict.fromkeys(line.file for line in lines if line.entry == entry_id))
        chosen = [
            str(file) for file in files if within is None or _is_within(project, file, within)
        ]
        if within is not None and not chosen:
            fix = nearest(within, [file.path for file in files], "files") or "leave out --in"
            raise refusal("", f'no line in "{within}" relies on "{entry_id}"', fix)
        if chosen:
            last = archive.last_release(entry_id, content.curated.aliases)
            read = readings.settled(content.curated, last[1].revision if last else None)
            read.update(dict.fromkeys(chosen, content.revision))
            entries[entry_id] = replace(entries.get(entry_id, LockedEntry()), read=read)
            for alias in set(content.curated.aliases) & entries.keys():
                entries[alias] = replace(entries[alias], read={})
        done.append((content, chosen))
    if entries != archive.entries:
        archive.save(replace(archive.lock, entries=entries), {})
    return done


def _is_within(project: Project, file: File, written: str) -> bool:
    """A file or folder, named from the book's top, with the book's name, or from here."""
    path, snapshot = Path(written.replace("\\", "/")), project.sources.get(file.repo)
    on_disk = snapshot.disk_path(file.path)
    forms = (file.path, str(file), file.path.removeprefix(snapshot.repository.prefix))
    return any(Path(form).is_relative_to(path) for form in forms) or bool(
        on_disk and on_disk.is_relative_to(path.resolve())
    )
