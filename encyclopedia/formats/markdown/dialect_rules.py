"""The blocks that MyST, Pandoc, Quarto and MkDocs add to Markdown."""

import re

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

from encyclopedia.formats.markdown import directives
from encyclopedia.formats.markdown.dialects import COLON_FENCE, DEFINITION, TARGET, Fenced, fenced
from encyclopedia.formats.markdown.nesting import hanging, line_at, nest, push

_CODE_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_BOX = re.compile(r'(?:!!!|\?\?\?\+?) +([\w-]+)(?: +"(.*)")?$')


def fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not rules_block.fence(state, start, end, silent):
        return False
    if not silent:
        token = state.tokens.pop()
        info = token.info.strip()
        named = Fenced("math") if info == "math" else fenced(info) if info[:1] == "{" else None
        if named and (directives.is_directive(info, named) or named.name == "math"):
            _directive(state, named, token.content, start + 1)
        elif info == "{=html}":
            _directive(state, Fenced("raw", "html"), token.content, start + 1)
        else:
            language = named.name if named and "=" not in info[:2] else info
            push(state, directives.listing(token.content, language))
    return True


def colon_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    opener = COLON_FENCE.match(line_at(state, start))
    if not opener or state.is_code_block(start) or not (named := fenced(opener[2])):
        return False
    if not silent:
        last, closed = _closer(state, start, end)
        body = state.getLines(start + 1, last, state.sCount[start], False)
        _directive(state, named, body, start + 1)
        state.line = last + closed
    return True


def _closer(state: StateBlock, start: int, end: int) -> tuple[int, bool]:
    """Return the line after a colon fence's body, and whether it closes the fence."""
    depth, code = 1, ""
    for line in range(start + 1, end):
        text = line_at(state, line)
        if text and state.sCount[line] < state.blkIndent:
            return line, False
        if code:
            code = "" if text.startswith(code) and not text.strip(code[0]) else code
        elif opened := _CODE_FENCE.match(text):
            code = opened[0]
        elif found := COLON_FENCE.match(text):
            depth += 1 if found[2] else -1
            if not depth:
                return line, True
    return end, False


def _directive(state: StateBlock, named: Fenced, content: str, line: int) -> None:
    options, body = directives.split_options(content)
    if (nodes := directives.without_prose(named, options, body)) is not None:
        for node in nodes:
            push(state, node)
    else:
        line += content.count("\n") - body.count("\n")
        nest(state, *directives.with_prose(named, options, body), line)


def target(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if state.is_code_block(start) or not TARGET.match(line_at(state, start)):
        return False
    if not silent:
        state.line = start + 1
    return True


def box(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read an admonition of MkDocs."""
    if state.is_code_block(start) or not (found := _BOX.match(line_at(state, start))):
        return False
    if not silent:
        body, named = hanging(state, start, end, 4, bool), Fenced(found[1].lower(), found[2] or "")
        nest(state, directives.admonition(named.name), named.title, body, start + 1)
    return True


def definition_list(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read one term with its definitions, and set it like a glossary's `**Term.** text`."""
    if silent or (line := _definition_below(state, start + 1, end)) is None:
        return False
    term = line_at(state, start)
    while line is not None and (mark := DEFINITION.match(text := line_at(state, line))):
        indent = state.sCount[line] - state.blkIndent + len(mark[0].expandtabs(4))
        body = f"{text[mark.end() :]}\n{hanging(state, line, end, indent, DEFINITION.match)}"
        nest(state, directives.defined, term, body, line)
        term, line = "", _definition_below(state, state.line, end)
    return True


def _definition_below(state: StateBlock, line: int, end: int) -> int | None:
    line += line < end and state.isEmpty(line)
    inside = line < end and 0 <= state.sCount[line] - state.blkIndent < 4
    # A tilde before a number means "about".
    text = line_at(state, line) if inside else ""
    return line if DEFINITION.match(text) and not re.match(r"~\s+\d", text) else None


def alert(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a quotation, and give it a title if it is an alert such as GitHub's `> [!NOTE]`."""
    first, named = len(state.tokens), directives.ALERT.fullmatch(line_at(state, start))
    if not rules_block.blockquote(state, start, end, silent):
        return False
    if named and not silent and state.tokens[first + 2].type == "inline":
        words = state.tokens[first + 2]
        words.content = words.content.partition("\n")[2]
        state.tokens[first].meta.update(build=directives.admonition(named[1].lower()), title="")
    return True
