"""Measurement files as programs, spreadsheets and people write them."""

import csv
import io
import json
import random

import pytest
from msgspec.structs import replace

from encyclopedia.data import select
from encyclopedia.errors import ReadError
from encyclopedia.support import limits

CLEAN = '[{"set":"Wine","n":6601,"f1":0.857},{"set":"Café","n":15,"f1":-0.5}]'


def refusal(text, path):
    with pytest.raises(ReadError) as caught:
        select(text, path)
    return caught.value


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("r.JSON", json.dumps(json.loads(CLEAN), indent=1)),
        ("r.json", CLEAN.replace("é", "e\u0301")),
        ("r.ndjson", CLEAN[1:-1].replace("},{", "}\n\n{") + "\n"),
        ("r.jsonl", json.dumps(json.loads(CLEAN), indent=1)),
        ("r.csv", "set,n,f1\nWine,6601,0.857\nCafé,15,-0.5"),
        ("r.tsv", "set\tn\tf1\nWine\t6601\t0,857\nCafé\t15\t−0,5\n"),
        ("r.csv", "set;n;f1\nWine;6 601;0,857\nCafé;15;-0,5\n"),
        ("r.csv", 'set,n,f1\nWine,"6,601",.857\nCafé,+15,-.5\n'),
        ("r.csv", 'set,n,f1\nWine,6601,"0,857"\nCafé,15,"-0,5"\n'),
        ("r.csv", "sep=;\nset;n;f1\nWine;6601;0.857\nCafé;15;-0.5\n"),
        ("r.csv", "Run 3, final;;\n;;\nset;n;f1\nWine;6601;0,857\n;;\nCafé;15;-0,5\n\n"),
        ("r.csv", "Exported,2026-01-02\nset,n,f1\nWine,6601,0.857\nCafé,15,-0.5\n"),
        ("r.csv", "# a, b, c\nset,n,f1,\nWine,6601,0.857,\nCafé,15,-0.5,,\n"),
        ("r.csv", ' set , n , f1\n "Wine" , 6601 , 0.857 \n Café , 15 , -0.5\n'),
        ("r.csv", "set,n,f1\nWine,6601,0.857\nset,n,f1\nCafé,15,-0.5\n"),
    ],
)
def test_every_spelling_gives_the_clean_result(path, text):
    assert replace(select(text, path), is_whole=True) == select(CLEAN, "r.json")


@pytest.mark.parametrize(
    "number",
    [
        "NaN",
        "-Infinity",
        "12345678901234567890",
        "1e-300",
        "1e999",
        "0.90",
        "0." + "1" * 40,
        "9" * 5000,
    ],
    ids=lambda number: number[:20],
)
def test_numbers_keep_their_digits(number):
    assert select(f'{{"a": {number}}}', "r.json").text == f'{{"a":{number}}}'
    assert select(f"k,a\nx,{number}\n", "r.csv").text == f'[{{"k":"x","a":{number}}}]'


def test_half_a_surrogate_pair_is_spelled_out():
    text = select(r'{"\ud800": "\udc00 \ud83d\ude00"}', "r.json").text
    assert json.loads(text.encode()) == {"\\ud800": "\\udc00 😀"}


def test_a_repeated_key_is_reported_with_both_lines():
    selection = select('{"b": {"a": "{"},\n"a": 1,\n"\\u0061": 2}', "r.json")
    (note,) = selection.notes
    assert (note.line, json.loads(selection.text)["a"]) == (3, 2)
    assert "line 2" in note.cause
    assert select('{}\n{"a":1,"a":2}', "r.jsonl").notes[0].line == 2


@pytest.mark.parametrize("pair", [("RESULT_BEGIN", "RESULT_END"), ("```json", "```")])
def test_marker_lines_are_passed_over_with_a_warning(pair):
    selection = select(f"{pair[0]}\n{CLEAN}\n{pair[1]}\n", "r.json")
    assert selection.text == CLEAN
    assert pair[0] in selection.notes[0].cause
    assert refusal(f"{pair[0]}\n{CLEAN}\n", "r.json").line == 1


@pytest.mark.parametrize(
    ("path", "text", "line", "words"),
    [
        ("r.json", '{\n "a": tru}', 2, "column 7"),
        ("r.json", '{"a": 1,}', 1, "remove the comma"),
        ("r.json", '{"a": 1}\n{"a": 2}', 2, ".jsonl"),
        ("r.json", '{"a":\n1e99999999999999999999}', 2, "exponent"),
        ("r.json", "\n" + "[" * 1_000_000, 2, "nested"),
        ("r.json", '"' + '\\"[' * 100_000, 1, "unterminated"),
        ("r.jsonl", '{"a": 1}\n\n{"a"', 3, "column 5"),
        ("r.json", " \n", None, "empty"),
        ("r.xlsx", "PK", None, ".csv"),
        ("r.csv", "k;n\na;1,234\n", 2, "1.234 or 1234"),
        ("r.csv", "k;n\na;1.234\n", 2, "1.234 or 1234"),
        ("r.csv", "k;n\na;0.5\nb;0,5\n", 3, "decimal comma"),
        ("r.csv", "k,n\na,0,5\nb,0,7\n", 2, "3 cells"),
        ("r.csv", 'k,n\n"a,1\nb,2\n', 2, "not closed"),
        ("r.csv", "1,2\n3,4\n", 1, "no header"),
        ("r.csv", "f1\n0,5\n0,7\n", 2, "header"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_line_and_the_cause(path, text, line, words):
    error = refusal(text, path)
    assert error.line == line
    assert words in f"{error.cause} {error.fix}"


def test_nesting_at_the_limit_is_read():
    deepest = "[" * limits.NESTING + "]" * limits.NESTING
    assert select(deepest, "r.json").text == deepest
    assert "nested" in refusal(f"[{deepest}]", "r.json").cause


@pytest.mark.parametrize(
    ("text", "rows", "warning"),
    [
        ("id,n\n007,1\n120,2\n", [{"id": "007", "n": 1}, {"id": "120", "n": 2}], None),
        ("a,b,c\nx,,TRUE\ny,2\n", [{"a": "x", "c": True}, {"a": "y", "b": 2}], None),
        ("a,b\nx,\n", [{"a": "x", "b": None}], None),
        (",f1\n0,0.5\n", [{"column 1": 0, "f1": 0.5}], None),
        ("name\nx\ny\n", [{"name": "x"}, {"name": "y"}], None),
        ('a\tb\n"x" y\t1\n', [{"a": '"x" y', "b": 1}], None),
        (",A,\nk,p,r\nx,1,2\n", [{"k": "x", "p": 1, "r": 2}], "passed over"),
        ("f,f\n1,2\n", [{"f": 1, "f (2)": 2}], "two columns"),
        ('a,b\n0.5,"1,2"\n', [{"a": 0.5, "b": "1,2"}], "kept as text"),
        ("a;b\n0,5;1.200\n", [{"a": 0.5, "b": 1200}], "read as 1200"),
        ("k,t\n,ms\na,1\n", [{"t": "ms"}, {"k": "a", "t": 1}], "units"),
        ("a,1\nb,2\nc,3\n", [{"a": "b", "1": 2}, {"a": "c", "1": 3}], "read as the header"),
    ],
)
def test_odd_tables(text, rows, warning):
    selection = select(text, "r.csv")
    assert json.loads(selection.text) == rows
    assert [warning in note.cause for note in selection.notes] == ([True] if warning else [])


def test_what_a_csv_writer_wrote_is_read_back():
    rng = random.Random(1)
    words = ["a", "b c", "x,y", "p;q", 'say "no"', "two\nlines", "é", "a|b", "t\tu"]
    for _ in range(500):
        titles = [f"c{place}" for place in range(rng.randint(2, 5))]
        rows = [
            {
                t: rng.choice([rng.choice(words), rng.randint(-9, 9999), rng.random()])
                for t in titles
            }
            for _ in range(rng.randint(1, 6))
        ]
        out = io.StringIO()
        writer = csv.DictWriter(out, titles, delimiter=rng.choice(",;\t"), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        assert json.loads(select(out.getvalue(), "r.csv").text) == rows, out.getvalue()


def test_any_text_gives_data_or_a_refusal():
    rng = random.Random(2)
    pieces = [*'{}[]",:;\t\n\r\\ .#-', '"a"', '"a":', "1", "0,5", "1.234", "e9", "sep=", "\\ud800"]
    read = 0
    for _ in range(6000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 12)))
        try:
            stored = select(text, rng.choice(["r.json", "r.jsonl", "r.csv"])).text
        except ReadError:
            continue
        read += 1
        assert select(stored, "r.json").text == stored
    assert read > 500
