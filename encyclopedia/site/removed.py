"""The addresses of entries that have moved or left the catalogue."""

from encyclopedia.formats.markdown.curated import title_nodes
from encyclopedia.markup.blocks import bullets, code, heading, line, literal, paragraph, title
from encyclopedia.model import Edition, Frozen, Link, Record, Release
from encyclopedia.paths import frozen_path, markdown_path, page_path
from encyclopedia.site.jobs import Job, Made
from encyclopedia.site.theme import Theme
from encyclopedia.tree import Node, Nodes


class Removed(Frozen):
    entry: Link
    releases: tuple[Release, ...]  # newest first
    corrections: tuple[Record, ...]  # those of its last revision, and rows refuted since


def jobs(edition: Edition, theme: Theme) -> list[Job]:
    """A list keeps its own address, if an entry that has left had the same name."""
    taken = set(theme.pages.values())
    entries = [page.content.curated for page in (*edition.pages, *edition.removed)]
    aliases = {
        alias: Link(one.id, one.title)
        for one in entries
        for alias in one.aliases
        if page_path(alias) not in taken
    }
    refuted = {(it.content.curated.id, it.content.revision): it.refuted for it in edition.frozen}
    removed = []
    for page in edition.removed:
        curated = page.content.curated
        if page_path(curated.id) not in taken:
            every = (one for releases in (*page.merged, page.releases) for one in releases)
            releases = [Release(one.entry, one.revision, one.date) for one in every]
            later = (row for one in releases for row in refuted[one.entry.id, one.revision])
            records = {(one.kind, one.name): one for one in (*page.content.corrections, *later)}
            link = Link(curated.id, curated.title)
            removed.append(Removed(link, tuple(releases[::-1]), tuple(records.values())))
    return [Job("aliases", make_redirects, aliases), Job("removed", make_notices, removed)]


def make_redirects(theme: Theme, aliases: dict[str, Link]) -> Made:
    files = {}
    for alias, to in aliases.items():
        files[page_path(alias)] = theme.render(
            "alias.html", target=page_path(to.id), title=to.title
        )
        link = Node("link", title_nodes(to.title), markdown_path(to.id))
        files[markdown_path(alias)] = _markdown(
            [heading(1, "This entry has moved"), paragraph("It is now ", link, ".")]
        )
    return Made(files)


def make_notices(theme: Theme, removed: list[Removed]) -> Made:
    files = {}
    for one in removed:
        variables = {"root": "", "title": one.entry.title, "removed": one}
        files[page_path(one.entry.id)] = theme.render("removed.html", **variables)
        files[markdown_path(one.entry.id)] = _markdown(_notice(one))
    return Made(files)


def _notice(removed: Removed) -> Nodes:
    revisions = (
        [line(Node("link", [code(one.revision)], path), ", released ", literal(one.date))]
        for one in removed.releases
        for path in [frozen_path(one.entry.id, one.revision)]
    )
    corrections = (
        [line(title(one.name), " (", literal(", ".join(one.classes) or "erratum"), ")")]
        for one in removed.corrections
    )
    return [
        heading(1, title(removed.entry.title)),
        paragraph("This entry was removed from the encyclopedia. Its revisions are kept."),
        *([heading(2, "Corrections"), *bullets(corrections)] if removed.corrections else []),
        heading(2, "Revisions"),
        *bullets(revisions),
    ]


def _markdown(blocks: Nodes) -> bytes:
    from encyclopedia.writers.markdown import MarkdownWriter

    return f"{MarkdownWriter('', 1).blocks(blocks)}\n".encode()
