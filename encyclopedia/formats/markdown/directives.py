"""What a directive, a div or an admonition looks like to its readers."""

import re
from functools import partial

from encyclopedia.formats.markdown.dialects import BOOKDOWN_LABEL, OPTION, Fenced, as_definition
from encyclopedia.formats.markdown.fences import HOLDS_CODE
from encyclopedia.formats.markdown.nesting import Build
from encyclopedia.formats.term_lists import indented_terms
from encyclopedia.tree import Node, Nodes, led_by, words

ALERT = re.compile(r"> ?\[!(note|tip|important|warning|caution)\]", re.IGNORECASE)
_ADMONITIONS = re.compile(
    r"note|tip|hint|important|warning|caution|attention|danger|error|info|todo|seealso|deprecated"
)
_SET_APART = re.compile(r"admonition|callout|dropdown|margin|sidebar|topic|card|epigraph|aside")
_UNSEEN = re.compile(r"index|meta|toctree|tableofcontents|bibliography|\w+-end")
_NAMES_ITS_LANGUAGE = re.compile(r"code(?:-block|-cell)?|sourcecode|raw(?:-cell)?")
_YAML_OPTIONS = re.compile(r"---\n((?:[\w -]+:.*\n|[ \t].*\n)*)---(?:\n|\Z)")
_YAML_OPTION = re.compile(r"^([\w-]+): *(.*)", re.MULTILINE)
_ENVIRONMENT = re.compile(r"\\begin\b")
_ALIGNMENT = re.compile(r"(?<!\\)&|\\\\")


def is_directive(info: str, named: Fenced) -> bool:
    """Return whether backticks open a directive. `{.python}` and knitr's `{r name}` are code."""
    is_statement = bool(named.statement) and "." not in info[:2]
    return is_statement or info.lower().startswith(f"{{{named.name}}}")


def split_options(content: str) -> tuple[dict[str, str], str]:
    if block := _YAML_OPTIONS.match(content):
        return dict(_YAML_OPTION.findall(block[1])), content[block.end() :]
    options, lines = {}, content.split("\n")
    while lines and (option := OPTION.match(lines[0].strip())):
        options[option[1]] = option[2] or ""
        del lines[0]
    return options, "\n".join(lines)


def listing(code: str, language: str) -> Node:
    lines = map(str.rstrip, code.removesuffix("\n").split("\n"))
    return Node("listing", text="\n".join(lines), title=language)


def formula(tex: str) -> Node:
    return Node("formula", text=BOOKDOWN_LABEL.sub("", tex).strip())


def without_prose(named: Fenced, options: dict[str, str], body: str) -> list[Node] | None:
    """Return the blocks of a directive of formulas, code or nothing, or None for any other."""
    if named.name == "math":
        return [formula(_aligned(tex))] if (tex := f"{named.title}\n{body}".strip()) else []
    if _UNSEEN.fullmatch(named.name):
        return []
    if not (HOLDS_CODE.fullmatch(named.name) or named.name == "eval-rst") or named.statement:
        return None
    caption = [Node("paragraph", [options["caption"]])] if options.get("caption") else []
    if named.name == "raw" and named.title == "html" and not body.strip():
        return []
    if _NAMES_ITS_LANGUAGE.fullmatch(named.name):
        return [*caption, listing(body.strip("\n"), named.title)]
    return [*caption, listing(f"{named.title}\n{body}".strip("\n"), named.name)]


def _aligned(tex: str) -> str:
    """Return a formula with its rows aligned, as Sphinx does if it has no environment."""
    bare = _ALIGNMENT.search(tex) and not _ENVIRONMENT.search(tex)
    return f"\\begin{{aligned}}\n{tex}\n\\end{{aligned}}" if bare else tex


def with_prose(named: Fenced, options: dict[str, str], body: str) -> tuple[Build, str, str]:
    """Return how to build a directive that holds prose, and the title and body to build from."""
    name, title = named.name.removeprefix("callout-"), named.title
    if named.statement:
        return partial(_statement, named.statement), title, body
    if name in ("figure", "image") and title:
        return partial(_figure, title, options.get("alt", "")), "", body
    if name == "glossary":
        lines = body.split("\n")
        terms = indented_terms(lines, lines, range(len(lines)), str)
        items = "\n\n".join(as_definition(term.written, term.meaning) for term in terms)
        return _titled, title, items or body
    if named.name.startswith("callout"):
        return partial(_callout, name), title, body
    if _ADMONITIONS.fullmatch(name) or _SET_APART.fullmatch(name):
        return admonition(name), title, body
    return _titled, "" if name == "only" else title, body


def _heading_as_title(title: Nodes, body: Nodes) -> tuple[Nodes, Nodes]:
    """Return a div's title and body. In Quarto, a heading that opens the div is its title."""
    match body:
        case [Node("heading", heading), *rest] if not title:
            return heading, rest
    return title, body


def _statement(kind: str, title: Nodes, body: Nodes) -> Nodes:
    title, body = _heading_as_title(title, body)
    name: Nodes = [" (", *title, ")"] if title else []
    lead: Nodes = [Node("strong", [kind]), *name, "."]
    return led_by(lead, body) or [Node("paragraph", lead)]


def admonition(name: str) -> Build:
    return partial(_admonition, name)


def _admonition(name: str, title: Nodes, body: Nodes) -> Nodes:
    kind = "" if _SET_APART.fullmatch(name) else name.replace("seealso", "see also").capitalize()
    title = [kind, ": ", *title] if kind and title else title or [kind] * bool(kind)
    return [Node("quote", _titled(title, body), title=name)]


def _callout(name: str, title: Nodes, body: Nodes) -> Nodes:
    return _admonition(name, *_heading_as_title(title, body))


def _figure(path: str, described: str, _title: Nodes, caption: Nodes) -> Nodes:
    described = described or words(caption[:1])
    return [Node("paragraph", [Node("image", [described] if described else [], path)]), *caption]


def _titled(title: Nodes, body: Nodes) -> Nodes:
    return [Node("paragraph", [Node("strong", title)]), *body] if title else body


def defined(term: Nodes, definition: Nodes) -> Nodes:
    match term:
        case []:
            return definition
        case [Node("strong", inner)]:
            term = inner
    stop = [] if words(term).endswith((".", ":", "?")) else ["."]
    return led_by([Node("strong", [*term, *stop])], definition)
