"""A work's title, authors and description, from its settings, README and CITATION.cff."""

import posixpath
import re
from typing import Any, NamedTuple

from encyclopedia.draft import phrases
from encyclopedia.draft.contents import Book
from encyclopedia.draft.repository_files import RepositoryFiles
from encyclopedia.formats import format_of, inline_nodes

_SETTINGS = ("_config.yml", "_quarto.yml", "myst.yml", "mkdocs.yml")
_BETWEEN_NAMES = re.compile(r"\s+(?:&|and)\s+|;|,(?= \S+ \S)")
_LONGEST_DESCRIPTION = 600


class FrontMatter(NamedTuple):
    title: str = ""
    authors: tuple[str, ...] = ()
    description: str = ""


def front_matter(repository: RepositoryFiles, book: Book | None) -> FrontMatter:
    """Return the work's front matter. The README's title wins over a mere abbreviation."""
    own, cited = _of_book(repository, book) if book else FrontMatter(), _cited(repository)
    readme = _readme_title(repository)
    titles = [own.title] if len(own.title.split()) > 2 else []
    titles += sorted([own.title, readme], key=lambda title: -len(title.split()))
    title = next((one for one in (*titles, cited.title) if 0 < len(one) <= phrases.LONGEST), "")
    title = title or phrases.capitalized(_project_name(repository))
    description = own.description or cited.description
    description = description if len(description) <= _LONGEST_DESCRIPTION else ""
    return FrontMatter(title, cited.authors or own.authors, description)


def _of_book(repository: RepositoryFiles, book: Book) -> FrontMatter:
    if book.source in repository.prose and (main := repository.document(book.source)).is_main:
        names = (_typeset(book.source, name) for name in main.authors)
        return FrontMatter(_typeset(book.source, main.title), _people([*filter(None, names)]))
    for path in filter(None, (repository.beside(book.source, name) for name in _SETTINGS)):
        top = repository.settings(path)
        inner = (top.get(key) for key in ("book", "project"))
        for values in (one for one in (*inner, top) if isinstance(one, dict)):
            if title := _text(values, "title", "site_name"):
                authors = values.get("author") or values.get("authors") or values.get("site_author")
                description = _text(values, "description", "site_description")
                return FrontMatter(title, _people(authors), description)
    headings = repository.document(book.chapters[0]).printed_headings
    is_cover = posixpath.basename(book.chapters[0]).startswith("index.")
    return FrontMatter(headings[0].text if headings and is_cover else "")


def _cited(repository: RepositoryFiles) -> FrontMatter:
    values = repository.settings(repository.beside("", "CITATION.cff"))
    authors = _people(values.get("authors"))
    return FrontMatter(_text(values, "title"), authors, _text(values, "abstract"))


def _readme_title(repository: RepositoryFiles) -> str:
    for path in repository.named(r"readme\.\w+"):
        if "/" not in path and format_of(path).understood and repository.document(path).headings:
            title = repository.document(path).title
            return _typeset(path, title) if title.casefold() != "readme" else ""
    return ""


def _project_name(repository: RepositoryFiles) -> str:
    forge = repository.snapshot.forge
    name = forge.url.rstrip("/").rpartition("/")[2] if forge else ""
    name = max(name, repository.snapshot.repository.folder.name, key=len)
    return re.sub("[-_]+", " ", name).strip() or "Encyclopedia"


def _text(values: dict[str, Any], *keys: str) -> str:
    """Return the first paragraph of the first of these keys that has any text."""
    texts = (one for key in keys if isinstance(one := values.get(key), str) and one.strip())
    return " ".join(next(texts, "").strip().split("\n\n")[0].split())


def _people(value: Any) -> tuple[str, ...]:
    names: list[str] = []
    for one in value if isinstance(value, list) else [value]:
        if isinstance(one, dict):
            parts = (_text(one, key) for key in ("given-names", "name-particle", "family-names"))
            names.append(_text(one, "name") or " ".join(filter(None, parts)))
        elif isinstance(one, str):
            names += (" ".join(name.split()).strip(",") for name in _BETWEEN_NAMES.split(one))
    return tuple(dict.fromkeys(filter(None, names)))


def _typeset(path: str, source: str) -> str:
    """Return a title or a name from this file as plain words and formulas, without images."""
    nodes = inline_nodes(" ".join(source.split()), format_of(path).markup)
    return phrases.as_title([one for one in nodes if isinstance(one, str) or one.kind != "image"])
