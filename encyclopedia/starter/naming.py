"""Ids and titles for draft entries, from the words of ledger rows."""

import re
import unicodedata
from collections import Counter
from itertools import count

from encyclopedia.kinds.ledger.claims import Claim
from encyclopedia.markup.composer import Composer
from encyclopedia.writers.plain import flattened, spoken

_ID_LENGTH = 48
_TITLE_LENGTH = 72
# A short code opens the id, as in "GO-2 (second half)", "C7" or "GO-B".
_CODE = re.compile(r"(?:\S*\d|[A-Z]+-[A-Z])\S*?(?=[:.,]?(?:\s|$))")
_CLAIM_HEADER = re.compile(
    r"\b(title|name|claim|statement|hypothesis|prediction|description|summary)\b", re.IGNORECASE
)
_CLASS_HEADER = re.compile(r"\b(class|status)\b", re.IGNORECASE)
_LEADING_ASIDE = re.compile(r"^[*_]*\([^()]*\)[*_]*\s+(?=\S)")
_LEADING_EMPHASIS = re.compile(r"(\*\*?)([^*]+)\1(?=[\s:,.]|$)")
_TWO_WORDS = re.compile(r"[^\W\d]{2}\W+[^\W\d]{2}|[^\W\x00-\u2e7f]{2}")  # or two CJK characters
_CLAUSE_END = re.compile(r"[:;—]$|[^\W\d]{4}\.$")
_DANGLING = re.compile(
    r"a|an|the|of|on|in|to|at|by|for|from|with|and|or|is|are|as|that|its|no|per|\W+", re.IGNORECASE
)
_CONTROL = re.compile("[\x00-\x1f\x7f]")


def slug(words: str) -> str:
    letters = unicodedata.normalize("NFKD", words.casefold())
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    whole = "-".join(re.findall("[a-z0-9]+", unaccented))
    return whole if len(whole) <= _ID_LENGTH else whole[: _ID_LENGTH + 1].rsplit("-", 1)[0]


def ids(row_ids: list[str]) -> list[str]:
    """A distinct entry id for each row id: its code alone, where no other row has that code."""
    codes = [slug(_code(row_id)) for row_id in row_ids]
    uses = Counter(codes)
    wanted = [
        _with_a_letter(code if code and uses[code] == 1 else slug(spoken(row_id)))
        for code, row_id in zip(codes, row_ids, strict=True)
    ]
    reserved, numbers = set(wanted), {name: count(2) for name in wanted}
    given: dict[str, None] = {}
    for name in wanted:
        numbered = (f"{name}-{number}" for number in numbers[name])
        free = next(one for one in numbered if one not in reserved) if name in given else name
        given[free] = None
        reserved.add(free)
    return list(given)


def title(row: Claim) -> str:
    """The row's code and the opening of its claim."""
    code = _code(row.id)
    rest = row.id.removeprefix(code).strip(" :.,").removeprefix("(").removesuffix(")")
    claims = [cell for header, cell in row.fields if _CLAIM_HEADER.search(header)]
    others = [cell for header, cell in row.fields[1:] if not _CLASS_HEADER.search(header)]
    sources = [*claims, rest, *others]
    opening = next(filter(_TWO_WORDS.search, map(_opening, sources)), "")
    opening = opening or next(filter(None, map(_opening, sources)), "")
    if code and not opening.startswith(code):
        return f"{code}: {opening}" if opening else code
    return opening or "Untitled claim"


def _code(row_id: str) -> str:
    found = _CODE.match(row_id)
    return found[0] if found and len(found[0]) <= _ID_LENGTH else ""


def _with_a_letter(name: str) -> str:
    return name if re.search("[a-z]", name) else f"claim-{name}".rstrip("-")


def _opening(cell: str) -> str:
    """The emphasised phrase or the clause that opens a cell, cut to a title's length."""
    text = _LEADING_ASIDE.sub("", _CONTROL.sub(" ", cell[:2000]).strip())
    lead = _LEADING_EMPHASIS.match(text)
    words = _words(lead[2] if lead and len(lead[2].split()) > 2 else text)
    ends = (n for n, word in enumerate(words, 1) if n > 2 and _CLAUSE_END.search(word))
    clause = words[: next((n for n in ends if _is_closed(words[:n])), len(words))]
    whole = " ".join(clause).rstrip(" :;,.—")
    if len(whole) <= _TITLE_LENGTH:
        return whole
    while len(clause) > 1 and not _reads_whole(clause):
        clause.pop()
    return " ".join(clause)[:_TITLE_LENGTH].rstrip(",") + "…"


def _reads_whole(words: list[str]) -> bool:
    fits = len(" ".join(words)) <= _TITLE_LENGTH
    return fits and _is_closed(words) and not _DANGLING.fullmatch(words[-1])


def _is_closed(words: list[str]) -> bool:
    return sum(word.count("(") - word.count(")") for word in words) <= 0


def _words(markdown: str) -> list[str]:
    """Without marks, and with each formula kept whole: a title may hold math."""
    flat = flattened(Composer(None).curated_inline(markdown))
    text = "".join(n if isinstance(n, str) else f"${n.text}$".replace(" ", "\0") for n in flat)
    return [word.replace("\0", " ") for word in text.split()]
