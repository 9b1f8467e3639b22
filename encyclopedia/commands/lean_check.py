"""`lean-check`: run the user's Lean on every proof that an entry names, and keep the record."""

from argparse import ArgumentParser, Namespace

from encyclopedia.catalog.keys import as_list
from encyclopedia.catalog.load import LEAN_CHECKS
from encyclopedia.commands import options
from encyclopedia.commands.options import Output
from encyclopedia.errors import ReadError, Report
from encyclopedia.kinds.lean_proof import lean_target
from encyclopedia.lean import lean_checks
from encyclopedia.lean.lean_run import check_proof
from encyclopedia.model import LeanCheck
from encyclopedia.project import Project, open_project
from encyclopedia.sources.snapshot import File
from encyclopedia.support.disk import write_atomically
from encyclopedia.support.strings import counted


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--lean", metavar="PROGRAM", help="(default: from the PATH)")


def run(arguments: Namespace, report: Report) -> Output:
    with open_project(options.request(arguments), report) as project:
        checks = _check_proofs(project, arguments.lean)
    lines = []
    for file, check in checks.items():
        unproved = sum("sorryAx" in axioms for axioms in check.axioms.values())
        sorry = f"; {unproved} resting on sorry" if unproved else ""
        lines.append(f"{file}: {counted(len(check.axioms), 'theorem')}, {check.toolchain}{sorry}")
    return options.summary(arguments, lines or ["No proof was checked."])


def _check_proofs(project: Project, lean: str | None) -> dict[File, LeanCheck]:
    """Return the proofs that Lean accepted. One that it rejected is an error in the report."""
    files, catalog = project.files, project.catalog
    project.report.stop_on_errors()
    proofs: dict[File, set[str]] = {}
    for listing in catalog.listings.values():
        for index, written in enumerate(as_list(listing.entry.lean)):
            try:
                file, declaration = lean_target(files, written)
                proofs.setdefault(file, set()).update([declaration.name] if declaration else [])
            except ReadError as error:
                own = listing.problem("error", ("lean", index), error.cause, error.fix)
                project.report.add(files.placed(error) or own)
    checks, record = {}, dict(catalog.lean_checks)
    for file, named in proofs.items():
        path = project.sources.get(file.repo).disk_path(file.path)
        try:
            checks[file] = check_proof(files.text(file), file.blob, path, lean, named)
        except ReadError as error:
            project.report.error(files.label(file), error.line, error.cause, error.fix)
            if error.line:  # Lean ran, and rejected it
                record.pop(file.blob, None)
    record.update({file.blob: check for file, check in checks.items()})
    if record != catalog.lean_checks:
        write_atomically(catalog.side_folder / LEAN_CHECKS, lean_checks.dump(record).encode())
    return checks
