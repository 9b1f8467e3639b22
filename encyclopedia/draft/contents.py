"""A repository's book: its chapters in the book's own order."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from encyclopedia.draft.repository_files import RepositoryFiles
from encyclopedia.formats import FORMATS, format_of
from encyclopedia.support.strings import natural_key
from encyclopedia.tree import descendants

_SUFFIXES = ["", *(suffix for one in FORMATS if one.parse for suffix in one.suffixes.split())]
# Where each tool's settings list the chapters.
_LISTS = {
    r"_toc(tree)?\.ya?ml": (),
    r"myst\.ya?ml": ("project", "toc"),
    r"_quarto\.ya?ml": ("book",),
    r"_bookdown\.ya?ml": ("rmd_files",),
    r"mkdocs\.ya?ml": ("nav",),
}
_NO_FILES = ("title", "subtitle", "caption", "description", "output-file")
_CHAPTER_FOLDER = re.compile(r"(?:.*/)?(?:chapters?|book|lectures|manuscript)/[^/]+", re.IGNORECASE)


class Book(NamedTuple):
    source: str  # the file that orders the chapters, or their folder
    chapters: list[str]
    patterns: list[str]  # that select them


def find_book(repository: RepositoryFiles) -> Book | None:
    """Return the candidate for the book with the most statements, and then the most chapters."""

    def size(book: Book) -> tuple[int, int]:
        statements = sum(len(repository.document(path).statements) for path in book.chapters)
        return statements, len(book.chapters)

    finders = (_listed, _summarized, _with_toctrees, _with_main_file)
    books = [book for finder in finders for book in finder(repository) if book.chapters]
    ordered = {path for book in books for path in book.chapters}
    books += [book for book in _in_folders(repository) if ordered.isdisjoint(book.chapters)]
    if not books and len(papers := _main_files(repository)) == 1 and papers[0].chapters:
        return papers[0]
    return max(books, key=size, default=None)


def _main_files(repository: RepositoryFiles) -> list[Book]:
    """Return each main file as a book of all that it includes."""
    mains = (path for path in repository.prose if repository.document(path).is_main)
    return [_book(repository, main, _parts(repository, main)) for main in mains]


def _book(repository: RepositoryFiles, source: str, paths: Iterable[str]) -> Book:
    def is_chapter(path: str) -> bool:
        """Return whether a file has a statement, or a heading that is not the book's title."""
        document = repository.document(path)
        has_heading = any(one.level or path != source for one in document.headings)
        return has_heading or bool(document.statements)

    chapters = list(filter(is_chapter, paths))
    return Book(source, chapters, chapters)


def _listed(repository: RepositoryFiles) -> Iterator[Book]:
    for name, keys in _LISTS.items():
        for path in repository.named(name):
            listing: Any = (settings := repository.settings(path))
            for key in keys:
                listing = listing.get(key) if isinstance(listing, dict) else None
            base = path
            if keys == ("nav",):
                folder = f"{settings.get('docs_dir', 'docs')}/"
                base = posixpath.join(posixpath.dirname(path), folder)
            names = list(_texts(listing, set()))
            if keys == ("rmd_files",) and not names:
                names = ["index", "[!_]*.Rmd"]
            chapters = [chapter for one in names for chapter in _meant(repository, base, one)]
            yield _book(repository, path, (p for one in chapters for p in _parts(repository, one)))


def _texts(value: Any, seen: set[int]) -> Iterator[str]:
    """Yield the strings of a YAML value in order. What an alias repeats is read once."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list) and id(value) not in seen:
        seen.add(id(value))
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        for key, inner in pairs:
            yield from _texts(inner, seen) if key not in _NO_FILES else ()


def _meant(repository: RepositoryFiles, base: str, name: str) -> list[str]:
    """Return the chapters that a name or a pattern stands for, with or without their suffix."""
    if re.search(r"[*?[]", name):
        pattern = posixpath.normpath(posixpath.join(posixpath.dirname(base), name))
        stems = ((path, posixpath.splitext(path)[0]) for path in repository.prose)
        found = (p for p, stem in stems if fnmatchcase(p, pattern) or fnmatchcase(stem, pattern))
        return sorted((p for p in found if p.count("/") == pattern.count("/")), key=natural_key)
    paths = (repository.beside(base, name.strip() + suffix) for suffix in _SUFFIXES)
    return next(([path] for path in paths if path and format_of(path).understood), [])


def _summarized(repository: RepositoryFiles) -> Iterator[Book]:
    """Yield the book of each SUMMARY.md, in which mdBook and GitBook list chapters."""
    for path in (path for path in repository.named(r"SUMMARY\.md") if path.endswith("SUMMARY.md")):
        parse = format_of(path).parse
        nodes = parse(repository.text(path), (), lambda _command: None) if parse else []
        links = (node.text for node in descendants(nodes) if node.kind == "link")
        yield _book(repository, path, [p for link in links for p in _meant(repository, path, link)])


def _with_toctrees(repository: RepositoryFiles) -> Iterator[Book]:
    for settings in repository.named(r"conf\.py"):
        roots = (p for name in ("index", "contents") for p in _meant(repository, settings, name))
        if root := next(roots, None):
            yield _book(repository, root, _parts(repository, root))


def _with_main_file(repository: RepositoryFiles) -> Iterator[Book]:
    """Yield each main file with chapters, and each set of documents that a preamble lists."""
    for book in _main_files(repository):
        headings = (one for path in book.chapters for one in repository.document(path).headings)
        if sum(heading.level <= 1 for heading in headings) > 1 or len(book.chapters) > 3:
            yield book
    for path in repository.prose:
        names = repository.document(path).external_prefixes.values()
        if len(names) > 2:
            listed = (one for name in names for one in _meant(repository, path, name))
            yield _book(repository, path, listed)


def _parts(repository: RepositoryFiles, main: str) -> list[str]:
    """Return a file, and after it all that it includes, depth first."""
    parts: dict[str, None] = {}
    waiting = [main]
    while waiting:
        if (path := waiting.pop()) not in parts:
            parts[path] = None
            document = repository.document(path)
            for name in reversed(document.includes):
                from_main = document.includes_start_at_main or name.startswith("/")
                bases = (main, path) if from_main else (path,)
                found = (_meant(repository, base, name.lstrip("/")) for base in bases)
                waiting += reversed(next(filter(None, found), []))
    return list(parts)


def _in_folders(repository: RepositoryFiles) -> Iterator[Book]:
    """Yield each folder of chapters as a book, whose patterns take in later chapters too."""
    patterns: dict[str, set[str]] = {}
    for path in filter(_CHAPTER_FOLDER.fullmatch, repository.prose):
        folder, suffix = posixpath.dirname(path), posixpath.splitext(path)[1]
        patterns.setdefault(folder, set()).add(f"{folder}/*{suffix}")
    for folder, wanted in patterns.items():
        paths = [path for pattern in sorted(wanted) for path in repository.snapshot.glob(pattern)]
        front = [p for p in paths if re.search(r"/(?:preface|foreword)[^/]*$", p, re.IGNORECASE)]
        # An appendix would sort before the chapters.
        early = [f"{folder}/ch*{one.rpartition('*')[2]}" for one in sorted(wanted)]
        early = [one for one in early if 0 < len(repository.snapshot.glob(one)) < len(paths)]
        chosen = [*front, *early, *sorted(wanted)] if early else sorted(wanted)
        ordered = (path for one in chosen for path in repository.snapshot.glob(one))
        yield Book(f"{folder}/", list(dict.fromkeys(ordered)), chosen)
