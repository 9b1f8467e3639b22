"""`values`: a number in curated text, bound to its place in a data file."""

from msgspec.structs import replace

from encyclopedia import data
from encyclopedia.catalog import keys
from encyclopedia.catalog.load import Listing
from encyclopedia.errors import ReadError
from encyclopedia.history.shapes import WHOLE_FILE
from encyclopedia.identity import value_digest
from encyclopedia.kinds.kind import Found, Kind
from encyclopedia.kinds.measurement import download_path, selected, source_with_file
from encyclopedia.markup import blocks
from encyclopedia.markup.composer import Composer
from encyclopedia.model import Record
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File
from encyclopedia.tree import Nodes


class Value(Kind):
    """One value of a data file, stored as a measurement whose syntax is "value"."""

    name, key, label, origin = "value", "values", "Value", "Computed"
    section, variable, rank = "measurements", "values", 2

    def select(self, wanted: keys.Value, listing: Listing, files: Files) -> list[Found]:
        index = next(at for at, one in enumerate(listing.entry.values) if one is wanted)
        if any(earlier.name == wanted.name for earlier in listing.entry.values[:index]):
            raise ReadError(f'two values are named "{wanted.name}"', "give each its own name")
        file = files.file(wanted.repo, wanted.file)
        selection = selected(files, file, data.select_value, wanted.path)
        try:
            printed = data.print_value(selection.text, wanted.printed, wanted.format)
        except ReadError as error:
            # The record stays, so that `status` can show how the value moved.
            cause = f'value "{wanted.name}" ({wanted.path} in {files.at(file)}): {error.cause}'
            key = (self.key, index, "printed")
            files.report.add(listing.problem("error", key, cause, error.fix))
            printed = selection.text
        digest = value_digest(wanted.name, selection.digest, wanted.printed, wanted.format)
        record = Record("measurement", wanted.name, selection.text, digest, syntax="value")
        path = (("path", wanted.path.strip()),)
        record = replace(record, note=printed, fields=path, run_commit=selection.run_commit)
        record = replace(record, download=file.path if selection.is_whole else "")
        return [Found(record, file, (WHOLE_FILE,))]

    def stamped(self, record: Record, file: File) -> Record:
        return replace(record, download=download_path(record, file))

    def arrange(self, records: list[Record], composer: Composer) -> list[list[Record]]:
        by_file: dict[object, list[Record]] = {}
        for record in records:
            by_file.setdefault(record.stamps, []).append(record)
        return list(by_file.values())

    def show(self, arranged: list[list[Record]], composer: Composer) -> Nodes:
        shown: Nodes = [blocks.paragraph("Numbers in the text that are bound to data:")]
        for values in arranged:
            shown += *blocks.bullets(map(_sentence, values)), source_with_file(values[0])
        return shown

    def searched(self, record: Record, composer: Composer) -> Nodes:
        return []  # the text that prints it is searched

    def compared(self, record: Record) -> dict[str, str]:
        return data.flatten(record) | ({"printed as": record.note} if record.note else {})

    def is_alike(self, old: Record, new: Record) -> bool:
        return False


def _sentence(value: Record) -> Nodes:
    said: Nodes = [blocks.literal(value.note), " is ", blocks.code(value.name)]
    said += [", recorded as ", blocks.code(value.text)] if value.text != value.note else []
    at: Nodes = [" at ", blocks.code(value.fields[0][1])] if value.fields else []
    return [blocks.line(*said, *at, ".")]
