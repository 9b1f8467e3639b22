"""Numbers as people write them in prose, and the words around them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

SENTENCE_END = r"[.!?](?<!\bvs.)(?<!\be\.g.)(?<!\bi\.e.)(?<!\bal.)[*_)\"”}]*\s+(?![a-z\d])"
_GROUPS = r"(?:,|\{,\}|\\,|[\u00a0\u2009\u202f'])"
_SPACE = r"(?:[ ~$\u00a0\u2009\u202f]|\\[,;! ])?"
_NUMERAL = re.compile(
    rf"""(?=[\d.])(?<![\w.])
      (?P<digits>
          [1-9]\d{{0,2}}(?:{_GROUPS}\d{{3}}(?!\d)){{1,6}}(?:\.\d{{1,30}})?
        | (?<!\d,)\d{{1,30}}(?:\{{,\}}|,)\d{{1,6}}(?![\d)\]}}]|[,.]\d)
        | \d{{1,30}}+(?:\.\d{{1,30}}+)? | \.\d{{1,30}}+ )
      (?: [eE](?P<exponent>[-+−]?\d{{1,3}})(?!\w)
        | {_SPACE}(?:\\times|\\cdot|[×·x]){_SPACE}10
          (?:\^\{{?(?P<power>[-+−]?\d{{1,3}})\}}?|(?P<raised>⁻?[⁰¹²³⁴-⁹]{{1,3}})) )?
      (?: [*_`}}]{{0,3}}{_SPACE}(?P<percent>\\?%|\{{?\\percent|per\ ?cent\b)
        | (?P<scale>[kKM]\b|\ (?:thousand|million|billion)\b) )?
    """,
    re.VERBOSE | re.ASCII,
)
_YEAR_OR_PADDED = re.compile(r"(?:19|20)\d\d|0\d+")
_SCALES = {"k": 3, "K": 3, "M": 6, " thousand": 3, " million": 6, " billion": 9}
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
# What shows a number to be a name: of a section, a version, a date, a file or an id.
_NAME_BEFORE = re.compile(
    r"(?:\b(?:(?:sub)?sec(?:tion)?|ch(?:ap(?:ter)?)?|app(?:endix)?|tab(?:le)?|fig(?:ure)?|alg"
    r"|eqn?|equation|thm|theorem|lemma|prop(?:osition)?|cor(?:ollary)?|def(?:inition)?|remark"
    r"|exercise|example|version|release|python|lines?|pp?|page|no|item|step|issue)s?\.?[ ~]\(?"
    r"|(?:§|\\S\b|#|\\tag\{|\\(?:sub)*section\*?\{|\^|[\^_]\{|\]\(|arxiv:)[ ~]?|[^\W\d][-‐–/:]"
    r"|[^\W\d]\d+[-/]|\d{4}-(?:\d\d-)?|[=<>~]=)\Z",
    re.IGNORECASE,
)
_NAME_AFTER = re.compile(
    r"\.\d|-\d\d-\d\d|\.[a-z]|(?:pt|em|ex|in)\b|\\(?:text|line|column)(?:width|height)"
    r"|(?!(?:[xs]|[mµun]s|[kMGT]i?B|[cmk]?m|[km]?g|dB|[kMG]?Hz|pp)(?![^\W_])|_+(?!\w))\w"
)
_MINUS = re.compile(r"(?<![\w.)%-])[-−]\Z")
_OPENING_MARK = re.compile(r"_(?<![\w\\}]_)_?(?=[\d.])")
_WORD = re.compile(r"\\[a-zA-Z]+|[^\W\d_][^\W_]*")
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})")
_COMMON_WORDS = """
    about above across after again against all also although among and any are around because been
    before being below between both but can could did does each either even every for from had has
    have here how however into its itself just less like many may more most much must near neither
    nor not now off once one only other our out over own per rather roughly same see shall should
    since some still such than that the their them then there these they this those three through
    thus too two under until upon use used very via was were what when where whether which while
    who whose why will with within without would yet you your an as at be by do if in is it no of
    on or so to up us vs we eg ie et al value result number percent instead approximately give
    gave given get got show shown said say report reported record recorded erratum errata correct
    correction corrected wrong json csv yaml
"""
_SAY_NOTHING = frozenset(_COMMON_WORDS.split())


class Numeral(NamedTuple):
    written: str  # without its markup
    value: Decimal  # to the digits that were written
    percent: bool
    start: int
    end: int

    @property
    def digits(self) -> int:
        """The significant ones."""
        digits = "".join(map(str, self.value.as_tuple().digits))
        return len(digits if "." in self.written else digits.rstrip("0"))

    @property
    def is_count(self) -> bool:
        """Whether it is a small whole number, as settings and sample sizes are."""
        return self.written.isdecimal() and len(self.written) < 5

    def range_in(self, *, percent: bool | None) -> list[tuple[Decimal, Decimal]]:
        """The sizes that round to it, in per cent, as a plain number, or in data (None)."""
        size = abs(self.value)
        half = Decimal(5).scaleb(int(size.as_tuple().exponent) - 1)
        shifts = [0]
        if self.percent and not percent:
            shifts = [0, -2]
        elif percent and not self.percent and size < 1:
            shifts = [2]
        return [((size - half).scaleb(by), (size + half).scaleb(by)) for by in shifts]

    def rounds(self, other: "Numeral") -> bool:
        """Whether it is the other number, to its own digits and whatever the sign."""
        return any(a <= abs(other.value) <= b for a, b in self.range_in(percent=other.percent))


def numerals(text: str) -> Iterator[Numeral]:
    """The quantities in a text: no years, versions, section numbers or ids."""
    if "_" in text:
        text = _OPENING_MARK.sub(lambda found: " " * len(found[0]), text)
    for found in _NUMERAL.finditer(text):
        start, end = found.span()
        before = text[max(start - 16, 0) : start]
        if not found["percent"] and _NAME_AFTER.match(text, end):
            continue
        if _YEAR_OR_PADDED.fullmatch(found[0]) or _NAME_BEFORE.search(before):
            continue
        yield _numeral(found, "-" if _MINUS.search(before) else "")


def _numeral(found: re.Match[str], sign: str) -> Numeral:
    digits = found["digits"].replace("{,}", ",").replace("\\,", ",")
    if re.fullmatch(r"0,\d+|\d+,(?!\d{3}$)\d+|\d{4,},\d+", digits):
        plain = digits.replace(",", ".")
    else:
        plain = re.sub(r"[^\d.]", "", digits)
    power = (found["exponent"] or found["power"] or found["raised"] or "").translate(_LOWERED)
    value = Decimal(f"{sign}{plain}e{int(power or 0) + _SCALES.get(found['scale'], 0)}")
    unit = "%" if found["percent"] else found["scale"] or ""
    written = f"{sign}{digits}{'e' * bool(power)}{power}{unit}"
    return Numeral(written, value, bool(found["percent"]), *found.span())


def words_of(text: str) -> list[str]:
    """The words that say what a number is of, each in a form that its kin share."""
    words = (word for word in _WORD.findall(_CAMEL.sub(" ", text)) if word[0] != "\\")
    return [stem for word in words if (stem := _stem(word))]


@lru_cache(maxsize=2**15)
def _stem(word: str) -> str:
    word = word.casefold()
    if word in _SAY_NOTHING or word.removesuffix("s") in _SAY_NOTHING or len(word) < 2:
        return ""
    return re.sub(r"(?<=[a-z]{3})(?:ing|ed|ies|es|(?<!s)s|e|y)$", "", word)
