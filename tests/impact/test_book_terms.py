"""The literal prefilter gives what running every term on every paragraph gives."""

import random
import sys

import regex

from encyclopedia.text.literals import fold, required
from encyclopedia.text.terms import TermError, find_terms

ATOMS = [
    *["a", "b", "ab", "Ba", "c", " ", "ß", "İ", "ı", "i", "-", r"\-", r"\.", ".", r"\s", r"\w"],
    *["[ab]", "[- ]", "[^a]", "[a-c]", "[]a]", "[[:alpha:]]", r"\b", "^", "$", r"\x61"],
    *["(?i)", "(?x)", "(?-i)", "(?#c)", r"\p{L}", "{", "}", "(*SKIP)", "#"],
]
REPEATS = [*[""] * 12, "?", "*", "+", "??", "*+", "{2}", "{0,1}", "{,2}", "{1,}", "**"]
GROUPS = ["(", "(", "(?:", "(?:", "(?=", "(?!", "(?<=", "(?<!", "(?>", "(?P<n>", "(?i:", "(?|"]


def random_term(chance, depth=0):
    def atom():
        if depth < 2 and chance.random() < 0.25:
            return chance.choice(GROUPS) + random_term(chance, depth + 1) + ")"
        return chance.choice(ATOMS if chance.random() < 0.4 else ATOMS[:6])

    branches = (
        "".join(atom() + chance.choice(REPEATS) for _ in range(chance.randint(depth == 0, 4)))
        for _ in range(chance.choice([1, 1, 1, 2]))
    )
    return "|".join(branches)


def test_the_prefilter_equals_the_slow_scan():
    chance = random.Random(7)
    letters = [*"aaabbbAB  c-.iIİıßẞ", "ss"]
    paragraphs = [" ".join("".join(chance.choices(letters, k=12)).split()) for _ in range(60)]
    filtered = 0
    for _ in range(2500):
        term = random_term(chance)
        try:
            search = regex.compile(term, regex.IGNORECASE).search
            slow = [index for index, text in enumerate(paragraphs) if search(text, timeout=1)]
        except regex.error:
            slow = "refused"
        try:
            fast = sorted(dict(find_terms([("e", term)], paragraphs)).get("e", ()))
        except TermError:
            fast = "refused"
        assert fast == slow, term
        filtered += bool(required(term) and slow)
    assert filtered > 300


def test_plain_words_match_as_an_expression_would():
    paragraphs = ["Straße", "STRASSE", "a café, a strasse", "ßtrasse ſtrasse", "road"]
    assert dict(find_terms([("e", "strasse|way")], paragraphs)) == {"e": {1, 2, 3}}


def test_what_common_terms_require():
    assert required("Youden(?! square)") == ({"youden"},)
    assert required(r"\bblind(ed)?\s+probe\b") == ({"blind probe", "blinded probe"},)
    assert required(r"read[- ]metric|ROC") == ({"read-metric", "read metric", "roc"},)
    assert required(r"prun\w+ bound") == ({"prun"}, {" bound"})
    assert required(r"\w+|rare") == required("(?:youden){e<=1}") == required(r"(a)\1") == ()


def test_folding_joins_all_letters_that_match_each_other():
    cased = "".join(c for c in map(chr, range(sys.maxunicode + 1)) if c.swapcase() != c)
    for letter in cased:
        assert {fold(each) for each in regex.findall(letter, cased, regex.I)} == {fold(letter)}
