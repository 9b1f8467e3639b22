"""`ledger`: rows of the claims ledgers."""

from __future__ import annotations

from functools import cached_property, partial
from typing import NamedTuple, cast, get_args

from encyclopedia.catalog.keys import LedgerTable, as_list
from encyclopedia.catalog.load import Listing
from encyclopedia.errors import Note, ReadError, nearest
from encyclopedia.identity import row_digest
from encyclopedia.kinds.kind import Found, Selector, Selectors, row_blocks
from encyclopedia.kinds.ledger.claims import ROLES, Claim, Ledger, read_ledger
from encyclopedia.model import Record, Role
from encyclopedia.sources.files import Library
from encyclopedia.sources.snapshot import File
from encyclopedia.support.text import listed

Shelf = tuple[File, Ledger, dict[str, Role]]


class _Parsed(NamedTuple):
    rows: list[Claim]
    notes: list[Note]


class Claims:
    def __init__(self, library: Library) -> None:
        self._library = library

    def selectors(self, listing: Listing) -> Selectors:
        for index, wanted in enumerate(listing.entry.ledger):
            yield Selector(("ledger", index), partial(self._find, listing, wanted))

    @cached_property
    def tables(self) -> list[LedgerTable]:
        """Each ledger, with its repository filled in where the catalogue leaves it out."""
        sources, tables = self._library.sources, []
        for table in self._library.catalog.ledgers or (LedgerTable(),):
            if table.repo:
                tables.append(table)
            else:
                holders = sources.holding(table.file)
                tables += [LedgerTable(name, table.file, table.classes) for name in holders]
        return tables

    def open(self, table: LedgerTable) -> Shelf:
        return self._library.once(("ledger", table.repo, table.file), partial(self._read, table))

    def _read(self, table: LedgerTable) -> Shelf:
        file, roles = self._library.file(table.repo, table.file), _roles(table)

        def read() -> _Parsed:
            parsed = read_ledger(self._library.lines(file), roles)
            return _Parsed(parsed.rows, parsed.notes)

        ledger = Ledger(*self._library.recall("ledgers", _Parsed, file, read, roles))
        self._library.warn(file, ledger.notes)
        return file, ledger, roles

    def _tables_for(self, volume: str) -> list[list[LedgerTable]]:
        """The ledgers to try, nearest first: those of the entry's own volume, or of none."""
        library = self._library
        if not volume and not library.catalog.ledgers:
            volumes = {one.repo for one in library.catalog.volumes}
            own = [table for table in self.tables if table.repo not in volumes]
        elif volume and library.sources.holding(LedgerTable().file, [volume]):
            own = [table for table in self.tables if table.repo == volume] or [LedgerTable(volume)]
        else:
            own = []
        return [own, [table for table in self.tables if table not in own]]

    def _find(self, listing: Listing, wanted: str) -> list[Found]:
        shelves: list[Shelf] = []
        unread: ReadError | None = None
        volume = listing.volume.repo if listing.volume else ""
        for tables in self._library.once(("ledgers of", volume), lambda: self._tables_for(volume)):
            for table in tables:
                try:
                    shelves.append(self.open(table))
                except ReadError as error:
                    unread = unread or error
            for rule in (Ledger.exactly, Ledger.starting_with):
                if found := [self._found(s, row) for s in shelves for row in rule(s[1], wanted)]:
                    if found[0].file != found[-1].file:
                        self._warn_of_two_ledgers(listing, wanted, found)
                    return found
        raise unread or self._not_found(shelves, wanted)

    def _warn_of_two_ledgers(self, listing: Listing, wanted: str, found: list[Found]) -> None:
        files = listed(list(dict.fromkeys(str(one.file) for one in found)))
        cause = f'"{wanted}" selects rows in {files}; all are shown'
        fix = "if only one is meant, name the ledgers under [[ledger]], or lengthen the id"
        self._library.report.add(listing.problem("warning", ("ledger",), cause, fix))

    def _not_found(self, shelves: list[Shelf], wanted: str) -> ReadError:
        if not shelves:
            cause = f'no ledger row "{wanted}": no repository here holds {LedgerTable().file}'
            unopened = self._library.sources.first_failure()
            return unopened or ReadError(cause, "name its repo and file under [ledger]")
        where = " or ".join(dict.fromkeys(self._library.at(file) for file, _, _ in shelves))
        ids = [row_id for _, ledger, _ in shelves for row_id in ledger.by_id]
        fix = nearest(wanted, ids, "ids") or "write the row's first cell, or how it starts"
        return ReadError(f'no ledger row "{wanted}" in {where}', fix)

    def _found(self, shelf: Shelf, row: Claim) -> Found:
        file, _, roles = shelf
        record = Record(
            "ledger",
            row.id,
            row.text,
            row_digest(row.text),
            fields=row.fields,
            classes=row.classes,
            roles=tuple(roles.get(name, "other") for name in row.classes),
        )
        return Found(record, file, row_blocks(row.text, row.spans), tuple(row.spans))


def _roles(table: LedgerTable) -> dict[str, Role]:
    """Takes `confirmed = "measures"`, `confirmed = "replicated"` and `measures = ["confirmed"]`."""
    meanings = {
        **ROLES,
        **{role: cast(Role, role) for role in get_args(Role)},
        "refutes": "corrects",
    }
    roles = dict(ROLES)
    for key, value in table.classes.items():
        for other in as_list(value):
            word, meaning = key.casefold(), other.casefold()
            if meaning not in meanings or (word in meanings and not isinstance(value, str)):
                word, meaning = meaning, word
            if meaning not in meanings:
                cause = f'[ledger] classes: "{other}" is no role and no standard class'
                raise ReadError(cause, f'write {key} = "proves", "measures" or "corrects"')
            roles[word.strip("[]")] = meanings[meaning]
    return roles
