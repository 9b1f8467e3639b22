"""A slip in TOML is told at its own line, with the advice that mends it."""

import random

import pytest

from encyclopedia.errors import ReadError
from encyclopedia.formats import toml

BEFORE = '[[entry]]\nid = "first" # it\'s "sound"\nledger = ["A-1"]\n'
AFTER = '\nkind = "result"\n\n[[entry]]\nid = \'next\'\nexample = """\nTwo\nlines."""\n'

SLIPS = [
    ('title = "Pruning', 'closing quote, "'),
    ("title = 'Pruning", "closing quote, '"),
    ("title = \"Youden's J", 'closing quote, "'),
    ('title = "', 'closing quote, "'),
    ('title = Pruning"', 'add the quote, ", before it'),
    ("title = Safe pruning", "in quotes: 'Safe pruning'"),
    ("title = Ökonomie", "in quotes: 'Ökonomie'"),
    ("title = true story", "in quotes: 'true story'"),
    ("title = `Pruning`", "in quotes: 'Pruning'"),
    ("title = \"Pruning'", "same straight quote"),
    ('title = "Pruning”', "same straight quote"),
    ("title = “Pruning”", "straight quotes"),
    ('title\xa0= "Pruning"', "plain spaces"),
    ('title = "The "safe" form"', 'three quotes at each end of the text: """'),
    ("title = 'Youden's J'", "three quotes at each end of the text: '''"),
    ('title = ""Pruning"', "or three"),
    ('title = "Safe" pruning', "move the quote"),
    ('definition = "One line\nand another."', "three quotes"),
    ('definition = """One line\nand another.', 'closing quotes, """'),
    ('definition = """One line."', 'closing quotes, """'),
    ("definition = '''One line\nand another.", "closing quotes, '''"),
    ('file = "results\\"', "single quotes"),
    ('title = "$\\sigma$"', "single quotes"),
    ('title = "$\\upsilon$"', "single quotes"),
    ('title = "a\x07b"', "delete it"),
    ('aliases = ["a, "b"]', 'closing quote, "'),
    ('aliases = ["a", "b]', 'closing quote, "'),
    ('aliases = ["a", b"]', "before it"),
    ("aliases = [GO-1, GO-2]", "in quotes: 'GO-1'"),
    ("equations = [5.4.1]", "in quotes: '5.4.1'"),
    ("reviewed = 2026-1-5", "in quotes: '2026-1-5'"),
    ('aliases = ["a" "b"]', 'comma after "a"'),
    ('aliases = ["a""b"]', 'comma after "a"'),
    ('aliases = ["a"; "b"]', 'comma after "a"'),
    ('aliases = ["a" # one\n  "b"]', 'comma after "a"'),
    ("equations = [5.4 5.5]", "comma after 5.4"),
    ('quotes = [{ repo = "a" file = "b" }]', 'comma after "a"'),
    ('quotes = [{ repo = "a" }\n  { repo = "b" }]', "comma after }"),
    ('aliases = ["a",, "b"]', "remove the comma"),
    ('title = "Pruning",', "remove the comma"),
    ("volume = 2,", "remove the comma"),
    ('title = "Pruning";', "remove the semicolon"),
    ('aliases = ["a", "b"', "closing bracket, ]"),
    ('aliases = [\n  "a",\n  "b",', "closing bracket, ]"),
    ('aliases = [\n  "a",\n\n[[entry.errata]]', "closing bracket, ]"),
    ('aliases = ["a"\n[[entry.errata]]', "closing bracket, ]"),
    ('aliases = ["a", "b")', "closing bracket, ]"),
    ('quotes = [{ repo = "a" ]', "closing bracket, }"),
    ('chart = { x = "a"', "closing bracket, }"),
    ('quotes = [repo = "a"]', "braces"),
    ('aliases = "a"]', "opening bracket"),
    ('aliases = ["a"]]', "remove it"),
    ('aliases = "a", "b"', "square brackets"),
    ('aliases = ("a", "b")', "square brackets"),
    ("[[entry]", "write [[entry]]"),
    ("[entry]]", "write [[entry]]"),
    ("[[entry.errata", "write [[entry.errata]]"),
    ("[site", "write [site]"),
    ("site]", "write [site]"),
    ("[entry]", "write [[entry]] above each"),
    ("[[entry errata]]", "no spaces"),
    ('id = "second"', "starts with a line [[entry]]"),
    ('title: "Pruning"', "in place of the colon"),
    ('chart = { x: "a" }', "in place of the colon"),
    ('title "Pruning"', "write = between"),
    ('title == "Pruning"', "one ="),
    ("title =", "give it one"),
    ('known as = "a"', "write known_as"),
    ('title = "a" caption = "b"', "line of its own"),
    ("strict = True", "write true"),
    ("strict = no", "write false"),
    ("and so on.", "several lines"),
    ("// a remark", "with #"),
    ("```toml", "code fence"),
    ("<<<<<<< HEAD", "merge conflict"),
]


def refusal_of(text):
    with pytest.raises(ReadError) as caught:
        toml.parse(text)
    return caught.value


@pytest.mark.parametrize(("slip", "advice"), SLIPS)
def test_a_slip_gets_its_line_and_its_advice(slip, advice):
    for text in (
        BEFORE + slip + AFTER,
        BEFORE + slip,
        (BEFORE + slip + AFTER).replace("\n", "\r\n"),
    ):
        error = refusal_of(text)
        assert (error.line, advice in error.fix) == (4, True), (text, error.cause, error.fix)


def test_any_damage_is_refused_with_a_line_of_the_text():
    chance, sound = random.Random(5), BEFORE + 'chart = { x = "a", y = [1, 2] }' + AFTER
    refused = 0
    for _ in range(3000):
        at = chance.randrange(len(sound))
        mark = chance.choice(["", *"\"'[]{},=#\\\n :é\x00"])
        text = (sound[:at] + mark + sound[at + chance.randrange(3) :])[: chance.randrange(400)]
        try:
            toml.parse(text)
        except ReadError as error:
            refused += 1
            assert error.fix
            assert 1 <= error.line <= text.count("\n") + 1
    assert refused > 1000


def test_build_gives_the_advice(project):
    project.catalog('[[entry]]\nid = "a"\naliases = ["b"\ntitle = "A"\n')
    said = project.call("build", expect=1).stderr
    assert "the list that opens here with [ is not closed" in said
    assert "add the closing bracket" in said
