"""`values`: a number in curated text, bound to its place in a data file."""

from msgspec.structs import replace

from encyclopedia import data
from encyclopedia.catalog.load import Listing
from encyclopedia.errors import ReadError
from encyclopedia.identity import value_digest
from encyclopedia.kinds.kind import Found, Kind, Selectors
from encyclopedia.kinds.measurement import selected
from encyclopedia.markup import blocks
from encyclopedia.markup.composer import Composer
from encyclopedia.model import Record
from encyclopedia.sources.files import Files
from encyclopedia.stamps.walk import WHOLE_FILE
from encyclopedia.tree import Nodes


class Value(Kind):
    """Stored as a measurement whose syntax is "value"."""

    name, key, label, origin = "value", "values", "Value", "Computed"
    section, variable, rank = "measurements", "values", 2

    def selectors(self, listing: Listing, files: Files) -> Selectors:
        return [((self.key, index), index) for index in range(len(listing.entry.values))]

    def select(self, wanted: int, listing: Listing, files: Files) -> list[Found]:
        value = listing.entry.values[wanted]
        if any(earlier.name == value.name for earlier in listing.entry.values[:wanted]):
            raise ReadError(f'two values are named "{value.name}"', "give each its own name")
        file = files.file(value.repo, value.file)
        selection = selected(files, file, data.select_value, value.path)
        try:
            printed = data.print_value(selection.text, value.printed, value.format)
        except ReadError as error:
            # The record stays, so that `status` can show how the value moved.
            cause = f'value "{value.name}" ({value.path} in {files.at(file)}): {error.cause}'
            key = (self.key, wanted, "printed")
            files.report.add(listing.problem("error", key, cause, error.fix))
            printed = selection.text
        digest = value_digest(value.name, selection.digest, value.printed, value.format)
        record = Record("measurement", value.name, selection.text, digest, syntax="value")
        record = replace(record, note=printed, run_commit=selection.run_commit)
        return [Found(record, file, (WHOLE_FILE,))]

    def arrange(self, records: list[Record], composer: Composer) -> list[list[Record]]:
        by_file: dict[object, list[Record]] = {}
        for record in records:
            by_file.setdefault(record.stamps, []).append(record)
        return list(by_file.values())

    def show(self, arranged: list[list[Record]], composer: Composer) -> Nodes:
        shown: Nodes = [blocks.paragraph("Numbers in the text that are bound to data:")]
        for values in arranged:
            shown += *blocks.bullets(map(_sentence, values)), blocks.source(self.origin, values[:1])
        return shown

    def searched(self, record: Record, composer: Composer) -> Nodes:
        return []  # the text that prints it is searched

    def compared(self, record: Record) -> dict[str, str]:
        return data.flatten(record) | ({"printed as": record.note} if record.note else {})

    def is_alike(self, old: Record, new: Record) -> bool:
        return False


def _sentence(value: Record) -> Nodes:
    name, recorded = blocks.code(value.name), blocks.code(value.text)
    return [blocks.line(blocks.literal(value.note), " is ", name, ", recorded as ", recorded, ".")]
