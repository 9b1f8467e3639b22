"""A job for each entry and each frozen revision. The writers load only when one of them runs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import astuple

from encyclopedia.model import Edition, FrozenPage, Page
from encyclopedia.site.jobs import Job, Made

if TYPE_CHECKING:
    from encyclopedia.site.theme import Theme


def jobs(edition: Edition) -> list[Job]:
    planned = []
    for page in edition.pages:
        entry_id = page.content.curated.id
        around = astuple(page)[1:]  # all but the content, for which the fingerprint stands
        planned.append(Job(f"entry:{entry_id}", make, page, entry_id, around, typed=True))
    for frozen in edition.frozen:
        entry_id, revision = frozen.content.curated.id, frozen.content.revision
        planned.append(Job(f"frozen:{entry_id}/{revision}", make, frozen, entry_id, typed=True))
    return planned


def make(theme: Theme, page: Page | FrozenPage) -> Made:
    from encyclopedia.site.entry_files import of_entry, of_frozen

    return of_entry(theme, page) if isinstance(page, Page) else of_frozen(theme, page)
