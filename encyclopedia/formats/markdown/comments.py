"""What a Markdown file hides from its readers, and so from every output of ours."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from encyclopedia.formats.markdown.fences import Fences
from encyclopedia.model import Record

_MAY_HIDE = re.compile(r"<!--|^ {0,3}(?:\[(?://|comment)\]:|%)", re.MULTILINE)
_MARK = re.compile(
    r"\\[\\`<]|(?P<ticks>`+)|(?P<html><!--)|^ {0,3}(?P<link>\[(?://|comment)\]: .*)"
    r"|^(?P<percent>(?:(?<=\n\n)|\A)%.*(?:\n%.*)*)",
    re.MULTILINE,
)
_BLOCK_END = re.compile(r"\n[ \t]*(?:\n|\||<!--|(?:[-*+]|#{1,6}|\d+[.)]) )|\Z")
_CONTAINER_MARKS = re.compile(r"(?:[ \t>]|(?:[-*+]|\d{1,9}[.)]) ){0,200}")
_HOLDS_INDENTED_PROSE = re.compile(r"^[ \t>]*(?:[-*+:~!?`]|\d+[.)]|\[\^)", re.MULTILINE)
_INDENTED = re.compile(r"(?<=\n\n)(?:(?:    |\t).*\n?)+")
_MYST = re.compile(r"(?:```|:::) ?\{[a-z][\w:-]*\}|\{[a-z][a-z:]*\}`|^\(\S+\)=$", re.MULTILINE)
_CODE = "\0"


def without_comments(text: str, divider: str = "") -> str:
    """A comment in code is code. `divider` stands for each one that is a block of its own."""
    if not _MAY_HIDE.search(text):
        return text
    kept: list[str] = []
    copied = 0
    for start, end in _comments(text):
        line = text.rfind("\n", copied, start) + 1 or copied
        before, after = text[line:start], _line_from(text, end)
        starts_line = not line or text[line - 1] == "\n"
        if starts_line and not before.strip(" \t>") and not after.strip():
            apart = divider and (not line or text[line - 2 : line - 1] in ("", "\n"))
            kept += text[copied:line], f"{before}{divider}\n{before}\n" if apart else ""
            copied = end + len(after) + 1
        else:
            # One space stays between two words, and none is left to make a hard break.
            spaced = not after.strip() or (after[0] == " " and before.strip())
            kept.append(text[copied:start].rstrip(" ") if spaced else text[copied:start])
            copied = end + (0 if before.strip() else len(after) - len(after.lstrip()))
    return "".join([*kept, text[copied:]]).rstrip("\n")


def uncommented(record: Record) -> Record:
    """To be shown as source, as in a difference. Its digest and its stamps stay."""
    if record.syntax != "markdown" or not _MAY_HIDE.search(f"{record.text}\n{record.notes}"):
        return record
    fields = tuple((without_comments(a), without_comments(b)) for a, b in record.fields)
    text, notes = without_comments(record.text), without_comments(record.notes)
    return replace(record, text=text, notes=notes, fields=fields)


def _line_from(text: str, position: int) -> str:
    """As much of the line as shows whether it is blank."""
    return text[position : position + 200].partition("\n")[0]


def _comments(text: str) -> Iterator[tuple[int, int]]:
    prose, is_myst = _masked(text), _MYST.search(text)
    last_closer, position, block_end = text.rfind("-->"), 0, 0
    unpaired: set[str] = set()  # the runs of backticks that nothing closes in this block
    while found := _MARK.search(prose, position):
        start, position = found.span()
        if ticks := found["ticks"]:
            if start >= block_end:
                block_end, unpaired = next(_BLOCK_END.finditer(prose, start)).start(), set()
            closes = re.compile(f"(?<!`){ticks}(?!`)").search
            if ticks not in unpaired and (closer := closes(prose, position, block_end)):
                position = closer.end()
            else:
                unpaired.add(ticks)
        elif found["html"] and start + 2 <= last_closer:
            position = text.index("-->", start + 2) + 3
            yield start, position
        elif found["html"]:
            line = text[max(start - 200, 0) : start].rpartition("\n")[2]
            if _CONTAINER_MARKS.fullmatch(line):  # as on GitHub, it hides all that follows
                yield start, len(text)
                return
        elif found["link"] or (found["percent"] and is_myst):
            yield found.span(found.lastgroup or 0)


def _masked(text: str) -> str:
    """Of the same length, without its code blocks. Where in doubt, an indent makes no code."""
    lines = text.split("\n")
    shown = Fences(lines).without_code if "```" in text or "~~~" in text else lines
    text = "\n".join(a if b else _CODE * len(a) for a, b in zip(lines, shown, strict=True))
    nested = _HOLDS_INDENTED_PROSE.search(text)
    end = nested.start() if nested else len(text)
    return _INDENTED.sub(lambda code: re.sub(".", _CODE, code[0]), text[:end]) + text[end:]
