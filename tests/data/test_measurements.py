"""Selecting data, its digest, printed values, and the labels of differences."""

import hashlib
import json
import random
import subprocess
import sys
from decimal import Decimal

import pytest
from support import CHECKOUT

from encyclopedia.data import flatten, print_value, select, select_value
from encyclopedia.data.hashing import canonical_number
from encyclopedia.errors import ReadError
from encyclopedia.model import Chart, Column, Record, TableSpec
from encyclopedia.support import limits

RUNS = '{"took": 3, "runs": [{"set": "Wine", "f1": 0.857, "t": 1}, {"set": "Iris", "f1": null}]}'
COLUMNS = (Column("Dataset", "$.set"), Column("F1", "$.f1", ".2f"))
PART_A = TableSpec("$.runs[*]", "Part A", COLUMNS)


def digest(text, *tables):
    return select(text, "r.json", tables).digest


def labels(text, *tables):
    return flatten(
        Record("measurement", "r", select(text, "r.json", tables).text, "", tables=tables)
    )


def message(function, *arguments):
    with pytest.raises(ReadError) as caught:
        function(*arguments)
    return f"{caught.value.cause}\n{caught.value.fix}"


def test_stored_text_and_digests_never_change():
    """Released revisions depend on these exact strings."""

    def sha(text):
        return hashlib.sha256(text.encode()).hexdigest()

    whole = '{"b": [1.50, 1E2, -0.0, 1e-7, 10e20, NaN], "a": ["é\\n", true, null]}'
    assert digest(whole) == sha('{"a":["é\\n",true,null],"b":[1.5,100,0,1e-7,1e21,NaN]}')
    assert digest(RUNS, PART_A) == sha('[[{"0":"Wine","1":0.857},{"0":"Iris","1":null}]]')
    assert digest('{"a": [{"x": 1}]}', TableSpec("$.a")) == sha('[[{"":{"x":1}}]]')
    assert digest('{"a": {"x": 1}}', TableSpec("$.*")) == sha('[[{"a":{"x":1}}]]')
    assert select(RUNS, "r.json", (PART_A,)).text == (
        '[[{"Dataset":"Wine","F1":0.857},{"Dataset":"Iris","F1":null}]]'
    )


def test_the_digest_follows_the_selected_data_alone():
    restyled = TableSpec(
        "$.runs", "B", (Column("S", "$['set']"), Column("F", "$.f1")), Chart("bar", "S", ("F",))
    )
    same = digest(RUNS, PART_A)
    assert digest(RUNS.replace("3", "4").replace("0.857", "8.570e-1"), restyled) == same
    assert digest(RUNS.replace("0.857", "0.8571"), PART_A) != same
    assert digest(RUNS.replace(', "f1": null', ""), PART_A) != same
    by_key = TableSpec("$.*", columns=(Column("Key", "~"), Column("V", "$")))
    assert digest('{"a":1,"b":2}', by_key) == digest('{"b":2,"a":1}', by_key)
    assert digest('{"a":1,"b":2}', by_key) != digest('{"b":1,"a":2}', by_key)
    assert len({digest(text) for text in ("1", '"1"', "true", "1.0000000000000000001")}) == 4


def test_each_number_has_one_exact_spelling():
    rng = random.Random(3)
    for _ in range(3000):
        digits, power = rng.randint(-(10 ** rng.randint(0, 35)), 999), rng.randint(-40, 25)
        value = Decimal(f"{digits}e{power}")
        spellings = [f"{value:f}", f"{value:E}", f"{digits}00e{power - 2}", f"{value:.45f}"]
        (canonical,) = set(map(canonical_number, spellings))
        assert Decimal(canonical) == value


def test_all_faults_come_in_one_message():
    columns = (
        Column("A", "$.f11"),
        Column("B", "set"),
        Column("C", "$.set", ".2f"),
        Column("D", "$.f1", "d"),
        Column("E", "$.f1", "999999999f"),
        Column("E", "$.t"),
    )
    specs = (
        TableSpec("$.run[*]"),
        TableSpec("$.runs", "T", columns),
        TableSpec("$.runs", chart=Chart("bar", "sets", ("set",))),
    )
    text = message(select, RUNS, "r.json", specs)
    for words in (
        "table 1: rows = $.run[*] finds nothing\nnearest keys: runs",
        'table "T", column "A": $.f11 finds nothing in any row\nnearest keys: f1',
        "'set' is not a JSONPath",
        'needs numbers, but row 1 holds "Wine"',
        "does not fit 0.857",
        "is not a number format",
        '2 columns have the title "E"',
        'no column "sets"\nnearest columns: set',
        'chart: "set" needs numbers',
    ):
        assert words in text


def test_a_filter_cannot_backtrack_without_end(monkeypatch):
    monkeypatch.setattr(limits, "REGEX_SECONDS", 0.05)
    assert select_value(RUNS, "r.json", "$.runs[?match(@.set, 'W.*')].f1").text == "0.857"
    data = json.dumps(["a" * 60 + "!"])
    assert "ran past" in message(select_value, data, "r.json", "$[?match(@, '(a|aa)+')]")


@pytest.mark.parametrize(
    ("data", "commit"),
    [
        ({"commit": "1B3D105"}, "1b3d105"),
        ({"meta": {"gitSha": "1b3d105"}}, "1b3d105"),
        ({"provenance": {"git": {"sha": "1b3d105"}}}, "1b3d105"),
        ([{"git_commit": "1b3d105"}] * 2, "1b3d105"),
        ([{"commit": "1b3d105"}, {"commit": "2b3d105"}], ""),
        ({"sealed_commit": "1b3d105", "sha256": "a" * 64, "sha": "1b3d105"}, ""),
        ({"commit": "main", "baseline": {"commit": "1b3d105"}}, ""),
    ],
)
def test_the_commit_of_the_run(data, commit):
    assert select(json.dumps(data), "r.json").run_commit == commit


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("$.tok", "nearest keys: took"),
        ("$.runs.f1", "put [*] or an index"),
        ("$.runs[*].f1", "finds 2 values"),
        ("$.runs", "an array"),
        ("$.runs[0]", "set, f1, t"),
    ],
)
def test_a_value_is_one_scalar(path, words):
    assert words in message(select_value, RUNS, "r.json", path)


@pytest.mark.parametrize(
    ("value", "true", "false"),
    [
        ("0.8574", ["0.857", ".86", "1", "85.7%", "85.74 %"], ["0.858", "0.8570", "0.857%"]),
        ("0.125", ["0.12", "0.13"], ["0.11", "-0.12"]),
        ("8166", ["8,166", "8 166", "8166.0", "8.2e3"], ["8,200", "8.166", "81,66", "many"]),
        ("-0.00123", ["−1.2e-3", "-1.2×10⁻³", r"-1.2 \times 10^{-3}"], ["1.2e-3", "-1.3e-3"]),
        ("12345678901234567890", ["12,345,678,901,234,567,890"], ["12345678901234567891"]),
        ("1e999", ["1.0e999"], ["Infinity", "1e99999999"]),
        ("NaN", ["NaN"], ["0"]),
        ("true", ["true", "True"], ["1", "false"]),
        ('"PASS"', ["PASS"], ["pass"]),
    ],
)
def test_a_printed_value_must_be_true_at_its_precision(value, true, false):
    assert [print_value(value, printed, "") for printed in true] == true
    for printed in false:
        assert printed in message(print_value, value, printed, "")


def test_a_mismatch_gives_both_numbers_and_the_fix():
    text = message(print_value, "0.8612", "0.857", "")
    assert "prints 0.857, but the value is 0.8612" in text
    assert 'printed = "0.861"' in text


@pytest.mark.parametrize(
    ("value", "format", "shown"),
    [
        ("0.85714", ".3f", "0.857"),
        ("0.999", ".1%", "99.9%"),
        ("8166.0", ",d", "8,166"),
        ("8166", ",", "8,166"),
        ("0.0012", ".1e", "1.2e-03"),
        ("12345678901234567891", ".1f", "12345678901234567891.0"),
        ("1e99999", ".2f", "1e99999"),
        ("NaN", "d", "NaN"),
        ("0.90", "", "0.90"),
    ],
)
def test_a_format_follows_the_value(value, format, shown):
    assert print_value(value, "", format) == shown


@pytest.mark.parametrize("format", ["n", "s", ".999999999f", "9999999999d", "{}", ".2d"])
def test_formats_that_are_refused(format):
    assert "not a number format" in message(print_value, "1", "", format)


def test_labels_name_the_table_the_row_and_the_column():
    assert labels(RUNS, PART_A)["Part A / Wine / F1"] == "0.857"
    assert labels(RUNS, TableSpec(title="Run", columns=(Column("Time", "$.took"),))) == {
        "Run / Time": "3"
    }
    assert labels('{"verdict": {"k3": true, "a.b": "1"}, "x": [1.0], "y": []}') == {
        "verdict.k3": "true",
        'verdict["a.b"]': '"1"',
        "x[0]": "1",
        "y": "[]",
    }
    assert flatten(Record("measurement", "best", "0.857", "", syntax="value")) == {"best": "0.857"}


@pytest.mark.parametrize("tables", [(), (PART_A,)])
def test_an_inserted_row_changes_no_other_label(tables):
    longer = RUNS.replace("[", '[{"set": "Digits", "f1": 0.1}, ')
    assert labels(RUNS, *tables).items() < labels(longer, *tables).items()


def test_jsonpath_is_imported_only_on_use():
    script = (
        "import sys; from encyclopedia.data import select, tables; select('1', 'r.json');"
        "print('jsonpath_rfc9535' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=CHECKOUT).strip() == b"False"
