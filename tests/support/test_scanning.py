import random
import re

from encyclopedia.support.scanning import matches_at


def test_it_finds_what_finditer_finds():
    rng, pattern = random.Random(1), re.compile(r"(?<!x)a+b?|ba")
    for _ in range(300):
        text = "".join(rng.choices("abx ", k=20))
        found = matches_at(re.compile("[ab]"), pattern, text)
        assert [one.span() for one in found] == [one.span() for one in pattern.finditer(text)]
