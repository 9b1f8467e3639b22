"""The lines of the book and of watched files that still print a superseded number."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from encyclopedia.errors import ReadError
from encyclopedia.impact.errata import Erratum, words_key
from encyclopedia.impact.numbers.earlier_text import was_there
from encyclopedia.impact.numbers.matching_lines import SupersededIndex
from encyclopedia.impact.numbers.setting import Vocabulary
from encyclopedia.impact.numbers.superseded import Superseded
from encyclopedia.impact.usage import Usage
from encyclopedia.model import Span, Stamp
from encyclopedia.sources.snapshot import File


class Cause(NamedTuple):
    """A change to an entry or an erratum, with the numbers that it supersedes."""

    numbers: Sequence[Superseded]
    entry: str | None  # that changed, or that quotes the erratum
    concerns: Collection[str]  # those whose `ack` settles its lines
    landed: Callable[[], Stamp | None]
    erratum: Erratum | None = None


class StillPrinted(NamedTuple):
    file: File
    line: int
    text: str  # of the line, with single spaces
    printed: str
    at: int  # where the number starts in `text`, roughly
    number: Superseded
    cause: Cause

    @property
    def key(self) -> str:
        return words_key(f"{self.file} {self.printed} {self.text}")


def still_printed(
    usage: Usage, causes: Sequence[Cause], errata: Iterable[tuple[File, Span]]
) -> list[StillPrinted]:
    """Return each line and superseded number, in reading order, outside the `errata`."""
    if not (causes := [one._replace(landed=cache(one.landed)) for one in causes if one.numbers]):
        return []
    index = SupersededIndex(
        [cause.numbers for cause in causes],
        Vocabulary(usage.files.document(file).prose.with_code for file in usage.scans),
    )
    spared = {
        (file[1:3], line) for file, (first, last) in errata for line in range(first, last + 1)
    }
    concerned = {entry for cause in causes for entry in cause.concerns}
    relying = {(one.file, one.line, one.entry) for one in usage.reliances(concerned)}
    found: dict[tuple[File, int, str], StillPrinted] = {}
    for file in usage.scans:
        own = (
            one
            for one in _in_file(usage, file, index, causes, relying)
            if (file[1:3], one.line) not in spared
        )
        # Of two causes, that which knows the most.
        for one in sorted(
            own, key=lambda one: (one.line, one.at, not one.number.new, not one.cause.entry)
        ):
            if (key := (file, one.line, one.printed)) not in found and _is_older(usage, one):
                found[key] = one
    return list(found.values())


def _in_file(
    usage: Usage,
    file: File,
    index: SupersededIndex,
    causes: Sequence[Cause],
    relying: Collection[tuple[File, int, str]],
) -> Iterator[StillPrinted]:
    def is_named(line: int, batch: int) -> bool:
        return any((file, line, entry) in relying for entry in causes[batch].concerns)

    document = usage.files.document(file)
    for line, printed, number, batch in index.find(document.prose.with_code, is_named):
        written = document.lines[line - 1]
        text, at = " ".join(written.split()), len(" ".join(written[: printed.start].split()))
        yield StillPrinted(file, line, text, printed.written, at, number, causes[batch])


def _is_older(usage: Usage, one: StillPrinted) -> bool:
    with suppress(ReadError):  # a shallow clone has no stamps
        if landed := one.cause.landed():
            return was_there(usage.files, one.file, one.text, landed)
    return True
