"""Whether an entry or a revision counts as corrected. Every notice, badge and list asks here."""

from collections.abc import Iterable

from encyclopedia.model import Change, Edition, FrozenPage, Page


def has_correction(changes: Iterable[Change]) -> bool:
    return any(one.corrects or one.severity == "correction" for one in changes)


def history_has_correction(page: Page) -> bool:
    released = (one.changes for releases in (page.releases, *page.merged) for one in releases)
    return any(map(has_correction, (page.unreleased, *released)))


def is_corrected(shown: Page | FrozenPage) -> bool:
    """Return whether an entry was ever corrected, or a frozen revision was corrected later."""
    if isinstance(shown, FrozenPage):
        return bool(shown.refuted) or has_correction(shown.changes)
    return bool(shown.content.corrections) or history_has_correction(shown)


def listed_entries(edition: Edition) -> set[str]:
    """Return the ids of the entries that the list of corrections names, also by a former id."""
    named = {entry.id for one in edition.corrections for entry in one.entries}
    entries = (page.content.curated for page in edition.pages)
    return {one.id for one in entries if one.id in named or not named.isdisjoint(one.aliases)}
