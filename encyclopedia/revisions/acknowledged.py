"""What the lock keeps of a revision that was read and not released: enough to judge a change."""

from encyclopedia.grading.sense import Token, facts, sense
from encyclopedia.grading.severity import cells_by_header, items_in, verdicts
from encyclopedia.identity import CURATED_FIELDS, curated_text, image_versions, without_references
from encyclopedia.model import Content, Gravity, Record
from encyclopedia.revisions.lockfile import Acknowledged
from encyclopedia.support.strings import digest


def seen(content: Content) -> Acknowledged:
    texts = (curated_text(content.curated, name) for name in CURATED_FIELDS)
    words = [_hash(sense(without_references(text, content.references))) for text in texts]
    figures: dict[str, list[str]] = {}
    corrections = []
    for record in content.records:
        if record.kind == "reference":
            continue
        name, tokens = f"{record.kind} {record.name}", _tokens(record)
        words.append(_hash([*tokens, *map(Token, record.roles), *sense(record.note)]))
        if record.kind == "erratum":
            corrections += ["erratum"] * max(items_in(record), 1)
        else:
            figures.setdefault(name, []).append(_hash(facts(tokens)))
            corrections += [f"{name} {verdict}" for verdict in verdicts(record)]
    return Acknowledged(
        digest("".join(sorted(words)))[:16],
        {name: digest("".join(sorted(own)))[:12] for name, own in figures.items()},
        sorted(set(corrections) - {"erratum"}),
        corrections.count("erratum"),
    )


def severity_since(then: Acknowledged, content: Content) -> Gravity:
    now = seen(content)
    if now.words == then.words:
        return "editorial"
    changed = any(then.facts.get(name, own) != own for name, own in now.facts.items())
    if changed or now.errata > then.errata or set(now.verdicts) - set(then.verdicts):
        return "correction"
    return "revision"


def _tokens(record: Record) -> list[Token]:
    if record.kind == "measurement":
        return [Token(record.digest, "number")]
    texts = [f"{name} {cell}" for (name, _), cell in sorted(cells_by_header(record).items())]
    texts = [*(texts or [record.text]), record.notes]
    return [
        *(token for text in texts for token in sense(text, record.syntax)),
        *(token for macro in record.macros for token in sense(f"\\({macro.body}\\)", "latex")),
        *(Token(version, "formula") for version in image_versions(record)),
    ]


def _hash(tokens: list[Token]) -> str:
    return digest("\0".join([token.text for token in tokens]))
