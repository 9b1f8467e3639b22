"""How grave a change is: editorial, a revision or a correction.

`record_parts` is imported only once a record differs, since it loads the readers of formulas.
"""

from collections.abc import Iterable, Sequence

from encyclopedia.model import Difference, Gravity, Record

RANK: dict[Gravity, int] = {"editorial": 0, "revision": 1, "correction": 2}


def gravest(severities: Iterable[Gravity]) -> Gravity:
    """Return the gravest of some severities, or "editorial" if there are none."""
    found: Gravity = "editorial"
    for severity in severities:
        if severity == "correction":
            return severity
        found = max(found, severity, key=RANK.__getitem__)
    return found


def verdicts(record: Record | None) -> set[str]:
    """Return the classes of a row, or the outcome of a test, that speak against its claim."""
    if record and record.kind == "test":
        return {"failed"}.intersection(record.classes)
    pairs = zip(record.classes, record.roles, strict=False) if record else ()
    return {name for name, role in pairs if role == "corrects"}


def brings_correction(old: Record | None, new: Record | None) -> bool:
    """Return whether a record's change is a refutation or a new erratum."""
    if not new or new.kind != "erratum":
        return bool(verdicts(new) - verdicts(old))
    if not old or old.text == new.text:
        return not old
    from encyclopedia.grading.record_parts import adds_an_erratum

    return adds_an_erratum(old, new)


def of_record(old: Record | None, new: Record | None, differences: Sequence[Difference]) -> Gravity:
    """Return the severity of a record's change. None stands for a state without the record."""
    if brings_correction(old, new):
        return "correction"
    if not old or not new:
        return "revision"
    from encyclopedia.grading.record_parts import of_data, of_parts, only_knows_other_macros

    if new.kind == "measurement":
        return gravest(of_data(differences))
    found = gravest(of_parts(old, new))
    # An erratum is a correction when it lands, and not again when it is edited.
    if found == "correction" and (new.kind == "erratum" or only_knows_other_macros(old, new)):
        return "revision"
    return found
