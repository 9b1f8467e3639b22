"""The files of one entry, or of one frozen revision."""

from __future__ import annotations

from typing import TYPE_CHECKING

from encyclopedia import markup, paths
from encyclopedia.model import FrozenPage, Page
from encyclopedia.page.article import Article
from encyclopedia.page.composer import Exhibits
from encyclopedia.page.summaries import definition_of, summary
from encyclopedia.site.entry.markdown import entry_markdown
from encyclopedia.site.jobs import Made
from encyclopedia.writers import citations as cite

if TYPE_CHECKING:
    from encyclopedia.site.theme import Theme

_CITATION_FORMS = ("text", "bibtex", "markdown", "latex")


def of_entry(theme: Theme, page: Page) -> Made:
    entry_id = page.content.curated.id
    exhibits, renderer = Exhibits(paths.stem(entry_id)), markup.Renderer(page.content)
    article, path = Article(page, exhibits), paths.page_path(entry_id)
    citation = cite.page_citation(theme.site, page)
    files = {
        path: _html(theme, article, renderer, citation, path),
        paths.markdown_path(entry_id): entry_markdown(theme.site, article, renderer).encode(),
        **exhibits.files,
    }
    return Made(files, tuple(dict.fromkeys([*exhibits.notes, *renderer.notes])))


def of_frozen(theme: Theme, frozen: FrozenPage) -> Made:
    """It gives no warnings, since nobody may edit what they would be about."""
    content = frozen.content
    exhibits = Exhibits(f"{paths.stem(content.curated.id)}.{content.revision}")
    path = paths.frozen_path(content.curated.id, content.revision)
    citation = cite.citation(theme.site, content, frozen.date, released=True)
    page = _html(theme, Article(frozen, exhibits), markup.Renderer(content, "../"), citation, path)
    return Made({path: page, **exhibits.files})


def _html(
    theme: Theme, article: Article, renderer: markup.Renderer, citation: cite.Citation, path: str
) -> bytes:
    return theme.render(
        "entry.html",
        root="../" if article.frozen else "",
        path=path,
        title=article.curated.title,
        summary=summary(definition_of(article.content)),
        entry=article,
        curated=article.curated,
        render=renderer,
        citation=citation,
        cited={form: cite.render(citation, form) for form in _CITATION_FORMS},
        meta_tags=cite.meta_tags(citation),
    )
