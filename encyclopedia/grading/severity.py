"""How grave a change is: editorial, a revision or a correction."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from encyclopedia.grading.sense import Token, facts, sense
from encyclopedia.identity import headers, image_versions
from encyclopedia.model import Difference, Gravity, Record

RANK: dict[Gravity, int] = {"editorial": 0, "revision": 1, "correction": 2}
_ITEM = re.compile(r"(?m)^ *(?:[-*+] |\d+[.)] |#+ |\||\*\*(?<!.\*\*)|\\item\b)")
_CURATED_DATA = ("curated note", "printed as", "order of rows")


def gravest(severities: Iterable[Gravity]) -> Gravity:
    """Editorial, if there are none."""
    found: Gravity = "editorial"
    for severity in severities:
        if severity == "correction":
            return severity
        found = max(found, severity, key=RANK.__getitem__)
    return found


def verdicts(record: Record | None) -> set[str]:
    """The classes by which a row, or the outcome by which a test, speaks against its claim."""
    if record and record.kind == "test":
        return {"failed"}.intersection(record.classes)
    pairs = zip(record.classes, record.roles, strict=False) if record else ()
    return {name for name, role in pairs if role == "corrects"}


def items_in(erratum: Record) -> int:
    """A quoted section may hold many errata, as list items, rows or subsections."""
    return len(_ITEM.findall(erratum.text))


def brings_correction(old: Record | None, new: Record | None) -> bool:
    """Whether the change is a refutation or a new erratum."""
    if not new or new.kind != "erratum":
        return bool(verdicts(new) - verdicts(old))
    if not old:
        return True
    words = (len(sense(one.text, one.syntax)) for one in (old, new))
    return items_in(new) > items_in(old) and next(words) < next(words)


def of_record(old: Record | None, new: Record | None, differences: Sequence[Difference]) -> Gravity:
    if brings_correction(old, new):
        return "correction"
    if not old or not new:
        return "revision"
    if new.kind == "measurement":
        return gravest(_of_data(differences))
    found = gravest(_of_parts(old, new))
    # An erratum is a correction when it lands, and not again when it is edited.
    return "revision" if found == "correction" and new.kind == "erratum" else found


def of_wording(old: str, new: str) -> Gravity:
    """Curated text is no evidence, so a change to it is never a correction."""
    return "editorial" if _of_text(old, new) == "editorial" else "revision"


def _of_parts(old: Record, new: Record) -> Iterator[Gravity]:
    if old.fields and new.fields:
        yield from _of_fields(old, new)
    else:
        yield _of_text(old.text, new.text, new.syntax)
    yield _of_text(old.notes, new.notes, new.syntax)
    before = {macro.name: macro for macro in old.macros}
    for macro in new.macros:
        if former := before.get(macro.name):
            bodies = (f"\\({one.default or ''} {one.body}\\)" for one in (former, macro))
            yield _of_text(next(bodies), next(bodies), "latex")
        elif old.text == new.text:
            yield "revision"
    if old.roles != new.roles:
        yield "revision"
    if (figures := image_versions(old)) != image_versions(new):
        yield "correction" if len(figures) == len(new.images) else "revision"


def _of_fields(old: Record, new: Record) -> Iterator[Gravity]:
    before, after = (cells_by_header(one) for one in (old, new))
    for name in before.keys() & after.keys():
        yield _of_text(before[name], after[name], new.syntax)
    if before != after and before.keys() == after.keys() and old.digest == new.digest:
        yield "correction"  # the same cells stand under each other's headers
    if before.keys() != after.keys():
        yield "revision"
        left, came = (
            "\n\n".join(cell for name, cell in one.items() if name not in other)
            for one, other in ((before, after), (after, before))
        )
        if left and came:
            yield _of_text(left, came, new.syntax)


def cells_by_header(row: Record) -> dict[tuple[str, int], str]:
    """Without a test's `record`, which is a reference."""
    seen: Counter[str] = Counter()
    cells = {}
    for name, (_, cell) in zip(headers(row), row.fields, strict=True):
        seen[name] += 1
        if (row.kind, name) != ("test", "record"):
            cells[name, seen[name]] = cell
    return cells


def _of_data(differences: Sequence[Difference]) -> Iterator[Gravity]:
    left, came = [], []
    for one in differences:
        if one.field in _CURATED_DATA:
            yield of_wording(one.old or "", one.new or "")
        elif one.old is None or one.new is None:
            left.append(one.old or "")
            came.append(one.new or "")
            yield "revision"
        elif {one.old, one.new} == {"true", "false"}:
            yield "correction"
        else:
            yield gravest(["revision", _of_text(one.old, one.new)])
    # A value that only got a new label is still there.
    if any(left) and any(came):
        before, after = (Counter(facts(sense("\n\n".join(texts)))) for texts in (left, came))
        yield "correction" if before - after and after - before else "revision"


@lru_cache(maxsize=2**15)  # finding when a change landed asks again
def _of_text(old: str, new: str, syntax: str = "markdown") -> Gravity:
    if old == new:
        return "editorial"
    before, after = sense(old, syntax), sense(new, syntax)
    if [token.text for token in before] == [token.text for token in after]:
        return "editorial"
    if _frame(before) == _frame(after):
        return "correction" if facts(before) != facts(after) else "revision"
    numbers = [Counter(t for t in facts(side) if t.kind == "number") for side in (before, after)]
    # A further number, or a further theorem in a Lean file, takes nothing back.
    changed = numbers[0] - numbers[1] or _formulas_gone(before, after)
    if changed or (syntax != "lean" and old and _formulas_gone(after, before)):
        return "correction"
    return "revision"


def _frame(tokens: list[Token]) -> list[str]:
    return [
        token.text if token.kind == "word" else "" for token in tokens if token.kind != "layout"
    ]


def _formulas_gone(before: list[Token], after: list[Token]) -> set[str]:
    return {one.text for one in before if one.kind == "formula"} - {one.text for one in after}
