"""Stamps the ledgers on another core while the entries are gathered.

A ledger has the longest history. With an empty cache, walking it is most of the stamping.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from encyclopedia.errors import ReadError
from encyclopedia.kinds.kind import row_blocks
from encyclopedia.kinds.ledger.claims import read_ledger
from encyclopedia.selection.drafts import Gatherer
from encyclopedia.sources.repository import Repository
from encyclopedia.sources.snapshot import File
from encyclopedia.stamps import walk
from encyclopedia.support.text import decode, split_lines
from encyclopedia.support.workers import Pool


def stamp_ledgers_ahead(gatherer: Gatherer, pool: Pool) -> Callable[[], None]:
    """Gives a function that waits for the stamps and puts them in the cache.

    Faults are passed over: the build meets each one that matters again, and tells of it.
    """
    library, started = gatherer.library, []
    if pool.size and library.cache.is_cold:
        wanted = {row for one in library.catalog.listings.values() for row in one.entry.ledger}
        with suppress(ReadError):
            for table in gatherer.claims.tables if wanted else ():
                snapshot = library.sources.get(table.repo)
                file, repository = snapshot.own_file(table.file), snapshot.repository
                if not file.uncommitted:
                    place = repository.folder, repository.bare, snapshot.commit
                    started.append((snapshot, pool.submit(_stamp_rows, *place, file, wanted)))

    def collect() -> None:
        for snapshot, stamping in started:
            with suppress(ReadError):
                walk.remember(snapshot, stamping.result(), library.cache)

    return collect


def _stamp_rows(folder: Path, bare: bool, tip: str, file: File, wanted: set[str]) -> walk.Origins:
    repository = Repository(folder, bare=bare)
    with closing(repository.objects):
        ledger = read_ledger(split_lines(decode(repository.read(file.blob))))
        rows = (
            row for name in wanted for row in ledger.exactly(name) or ledger.starting_with(name)
        )
        blocks = {block for row in rows for block in row_blocks(row.text, row.spans)}
        return walk.origins_at(repository, tip, [walk.Excerpt(file, block) for block in blocks])
