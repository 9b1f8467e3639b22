"""Warns of corrections that stand in a work tree and are not committed yet."""

from collections.abc import Iterable, Mapping

from encyclopedia.errors import Report
from encyclopedia.impact.errata import Erratum, find_corrections
from encyclopedia.selection.locations import Located
from encyclopedia.sources.files import Files


def warn_of_uncommitted_corrections(
    files: Files, entries: Mapping[str, Located], committed: Iterable[Erratum], report: Report
) -> None:
    """Warn of each that is not among the `committed`, quoted or not."""
    sources = files.sources
    for snapshot in sources.survey()[0]:
        if snapshot.has_uncommitted_files():
            sources = sources.as_on_disk(snapshot.name)
    if sources is files.sources:
        return
    on_disk, known = files.of_other(sources), {one.identity for one in committed}
    for one in find_corrections(on_disk, entries, only_uncommitted=True):
        if one.identity not in known:
            what = "refutation" if one.kind == "ledger" else "erratum"
            cause = f'the {what} "{one.name}" is uncommitted, so it does not count yet'
            report.warn(files.label(one.file), one.span[0], cause, "commit it")
