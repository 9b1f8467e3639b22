"""A page as the plain text that is searched, and shown in results and previews."""

import re
from contextlib import suppress

from encyclopedia.errors import ReadError
from encyclopedia.formats.markdown.math import title_nodes
from encyclopedia.formulas.linear import greek_names, linear
from encyclopedia.formulas.mathml import typeset
from encyclopedia.kinds import kind_of
from encyclopedia.model import SearchDocument
from encyclopedia.page.article import Article
from encyclopedia.page.definitions import definition_of
from encyclopedia.paths import page_path
from encyclopedia.tree import Nodes
from encyclopedia.writers.plain import flattened, plain, spoken

_BETWEEN_NAMES = re.compile(r"[,;]")
_SPACES = re.compile(r"\s\s+|[^\S ]")


def search_document(entry: Article) -> SearchDocument:
    curated, composer, records = entry.curated, entry.composer, entry.content.records
    # A title is not Markdown: the star of "A* search" stays.
    title, defined = title_nodes(curated.title), composer.curated(definition_of(entry.content))
    prose = (*curated.conditions, curated.first_stated, curated.example, curated.caption)
    texts = [[block for text in (*prose, curated.standing) for block in composer.curated(text)]]
    texts += [kind_of(record).searched(record, composer) for record in records]
    body, definition = "\n".join(filter(None, map(plain, texts))), plain(defined)
    names = [*curated.aliases, *_BETWEEN_NAMES.split(plain(composer.curated(curated.known_as)))]
    names += [name for record in records for name in kind_of(record).search_names(record)]
    names = [n for n in dict.fromkeys(map(str.strip, names)) if n and n != curated.title]
    head = curated.id, page_path(curated.id), _with_formulas(title), curated.kind
    shown = (*head, bool(entry.corrections), names, _with_formulas(defined), body)
    definition = f"{definition} {greek_names(definition)}".rstrip()
    indexed = spoken(curated.title), [curated.id, *names], definition, body, greek_names(body)
    return SearchDocument(curated.id, *indexed, shown)


def _with_formulas(nodes: Nodes) -> list[str]:
    """Words and MathML in turn, words first and last."""
    pieces = [""]
    for node in flattened(nodes):
        if not isinstance(node, str):
            with suppress(ReadError):
                pieces += typeset(node.text, display=False), ""
                continue
        pieces[-1] += node if isinstance(node, str) else linear(node.text)
    pieces[::2] = [_SPACES.sub(" ", words) for words in pieces[::2]]
    pieces[0] = pieces[0].lstrip()
    return [*pieces[:-1], pieces[-1].rstrip()]
