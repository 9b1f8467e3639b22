"""`lean-check`: run the user's Lean on every proof that an entry names, and keep the record."""

from __future__ import annotations

from encyclopedia.catalog.load import LEAN_CHECKS
from encyclopedia.catalog.schema import as_list
from encyclopedia.commands.project import Project
from encyclopedia.errors import ReadError
from encyclopedia.files import write_atomically
from encyclopedia.gather.data import lean_file
from encyclopedia.model import LeanCheck
from encyclopedia.proofs import lean_checks
from encyclopedia.proofs.lean_run import check_proof
from encyclopedia.sources.snapshot import File


def lean_check(project: Project, lean: str | None) -> dict[File, LeanCheck]:
    """The proofs that Lean accepted. One that it rejected is an error in the report."""
    library, catalog = project.library, project.catalog
    project.report.stop_on_errors()
    files: dict[File, None] = {}
    for listing in catalog.listings.values():
        for index, written in enumerate(as_list(listing.entry.lean)):
            try:
                files[lean_file(library, written)] = None
            except ReadError as error:
                project.gatherer.report(listing, ("lean", index), error)
    checks, record = {}, dict(catalog.lean_checks)
    for file in files:
        path = project.sources.get(file.repo).disk_path(file.path)
        try:
            checks[file] = check_proof(library.text(file), file.blob, path, lean)
        except ReadError as error:
            project.report.error(library.label(file), error.line, error.cause, error.fix)
            if error.line:  # Lean ran, and rejected it
                record.pop(file.blob, None)
    record.update({file.blob: check for file, check in checks.items()})
    if record != catalog.lean_checks:
        write_atomically(catalog.side_folder / LEAN_CHECKS, lean_checks.dump(record).encode())
    return checks
