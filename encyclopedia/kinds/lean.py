"""`lean`: a Lean file, shown as its theorems and what is known of their proofs."""

from msgspec.structs import replace

from encyclopedia.catalog.load import Listing
from encyclopedia.errors import ReadError
from encyclopedia.identity import excerpt_digest
from encyclopedia.kinds.kind import Found, Kind, Placed
from encyclopedia.markup import blocks
from encyclopedia.markup.composer import Composer
from encyclopedia.model import Record
from encyclopedia.proofs.theorems import Verdict, verdict
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File
from encyclopedia.stamps.walk import WHOLE_FILE
from encyclopedia.tree import Node, Nodes

PROOF_STATUSES = {"checked": "checked", "sorry": "rests on sorry", "unchecked": "not checked here"}


class LeanFile(Kind):
    name, key, label = "lean", "lean", "Lean file"
    section, variable = "machine-checked", "proofs"
    noun = "proof"

    def select(self, wanted: str, listing: Listing, files: Files) -> list[Found]:
        file = lean_file(files, wanted)
        text, check = (
            "\n".join(files.document(file).lines),
            files.catalog.lean_checks.get(file.blob),
        )
        record = Record("lean", file.path, text, excerpt_digest(text), syntax="lean", check=check)
        return [Found(record, file, (WHOLE_FILE,))]

    def stamped(self, record: Record, file: File) -> Record:
        return replace(record, name=record.stamps[0].path)

    def arrange(self, records: list[Record], composer: Composer) -> list[tuple[Record, Verdict]]:
        return [(record, verdict(record)) for record in records]

    def show(self, arranged: list[tuple[Record, Verdict]], composer: Composer) -> Nodes:
        shown: Nodes = []
        for record, judged in arranged:
            shown.append(blocks.heading(1, blocks.literal(record.name)))
            shown.append(blocks.paragraph(blocks.literal(judged.summary)))
            shown += blocks.bullets(
                [blocks.line(blocks.code(flag.word), f" on line {flag.line}")]
                for flag in judged.flags
            )
            for one in judged.theorems:
                shown += (
                    blocks.paragraph(Node("phrase", composer.cell(record, one.theorem.doc))),
                    Node("listing", text=one.theorem.statement, title="lean"),
                    blocks.paragraph(
                        blocks.code(one.theorem.name), ": ", blocks.literal(one.summary)
                    ),
                )
            shown.append(blocks.source(self.origin, [record]))
        return shown

    def evidence(self, placed: Placed) -> tuple[int, str, str]:
        statuses = {verdict(record).status for record in placed[self.name]}
        worst = next((one for one in ("sorry", "unchecked", "checked") if one in statuses), "")
        return len(placed[self.name]), "Lean file", PROOF_STATUSES.get(worst, "")


def lean_file(files: Files, written: str) -> File:
    repo, colon, path = written.partition(":")
    if not colon:
        raise ReadError(f'"{written}" names no repository', 'write it as "repo:path/File.lean"')
    return files.file(repo, path)
