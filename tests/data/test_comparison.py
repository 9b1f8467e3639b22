"""Two states of data, compared row by row."""

import json
import random

import pytest

from encyclopedia.data import differences, select
from encyclopedia.errors import ReadError
from encyclopedia.model import Column, Record, TableSpec


def record(text, key=(), tables=()):
    selection = select(text, "r.json" if text[0] in "[{" else "r.csv", tables, key)
    return Record("measurement", "r", selection.text, "", tables=tables, key=selection.key)


def compared(old, new, **options):
    found = differences(record(old, **options), record(new, **options))
    return {one.field: (one.old, one.new) for one in found}


SIZES = "model,size,f1\nnet,64,0.5\nnet,128,0.61\ntree,64,0.72\n"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (SIZES, SIZES.replace("f1\n", "f1\nnet,32,0.4\n"), {"[net, size=32]": (None, "f1: 0.4")}),
        (SIZES, SIZES.replace("0.61", "0.620"), {"[net, size=128].f1": ("0.61", "0.62")}),
        (
            SIZES,
            SIZES.replace("net,128", "net,256"),
            {"[net, size=256]": (None, "f1: 0.61"), "[net, size=128]": ("f1: 0.61", None)},
        ),
        # The old rows alone would need one column, and the new ones need two.
        ("m,n,f\na,1,5\nb,1,6\n", "m,n,f\na,2,7\na,1,5\nb,1,6\n", {"[a, n=2]": (None, "f: 7")}),
        ("f1,m\n0.8123,a\n0.7456,b\n", "f1,m\n0.7456,b\n0.6,a\n", {"[a].f1": ("0.8123", "0.6")}),
        ("hits,m\n8,a\n7,b\n", "hits,m\n9,a\n7,b\n", {"[a].hits": ("8", "9")}),
        (
            "at,m\nmon,a\ntue,b\n",
            "at,m\nwed,a\nthu,b\n",
            {"[a].at": ("mon", "wed"), "[b].at": ("tue", "thu")},
        ),
        ("m,f\na,1\nb,2\n", "m,f\nb,2\na,1\n", {"order of rows": ("as it was", "another")}),
        (
            "[[1,2],[3,4],[5,6]]",
            "[[0,0],[1,2],[3,9],[5,6]]",
            {"[0]": (None, "[0]: 0, [1]: 0"), "[2][1]": ("4", "9")},
        ),
        ("[1,2,3]", "[0,1,2,3]", {"[0]": (None, "0")}),
        ("[1,2,3]", "[2,3,4]", {"[0]": ("1", "2"), "[1]": ("2", "3"), "[2]": ("3", "4")}),
        ('{"m":["a","b"],"f":[1,2]}', '{"m":["c","a","b"],"f":[0,1,2]}', {"[c]": (None, "f: 0")}),
        (
            '{"a":NaN,"b":"NaN","c":1.0,"d":1}',
            '{"c":1,"a":-Infinity,"b":"x","d":true}',
            {"a": ("NaN", "-Infinity"), "b": ('"NaN"', "x"), "d": ("1", "true")},
        ),
        (
            '{"a":[],"b":1}',
            '{"a":[5],"b":{"c":1}}',
            {"a[0]": (None, "5"), "b.c": (None, "1"), "b": ("1", None)},
        ),
    ],
)
def test_differences(old, new, expected):
    assert compared(old, new) == expected


def test_a_difference_names_its_row_and_its_column():
    (one,) = differences(record(SIZES), record(SIZES.replace("0.61", "0.6")))
    assert (one.row, one.column) == (("net", "128"), "f1")


def test_a_declared_key_wins_and_may_be_spelt_as_the_file_does():
    old, new = "label,id,f\nx,1,5\ny,2,6\n", "label,id,f\ny,1,5\nx,2,6\n"
    assert set(compared(old, new, key=("id",))) == {"[id=1].label", "[id=2].label"}
    tables = (TableSpec("$", "T", (Column("Label", "$.label"), Column("No.", "$.id"))),)
    assert set(compared(old, new, key=("id",), tables=tables)) == {
        "T / No.=1 / Label",
        "T / No.=2 / Label",
    }


def test_a_key_that_does_not_fit_is_told():
    with pytest.raises(ReadError) as caught:
        record(SIZES, key=("modle",))
    assert "model" in caught.value.fix
    (note,) = select(SIZES, "r.csv", key=("model",)).notes
    assert "rows 1 and 2 both have model = net" in note.cause
    assert compared(SIZES, SIZES.replace("0.61", "0.6"), key=("model",)) == {
        "[net].f1": ("0.61", "0.6")
    }


def test_each_edit_is_one_difference_however_the_rows_move():
    rng = random.Random(6)
    for _ in range(200):
        grid = [(model, size) for model in "abcdef" for size in (8, 16, 32)]
        rng.shuffle(grid)
        rows = [{"m": m, "size": size, "f": rng.random(), "g": rng.random()} for m, size in grid]
        added, removed, changed = (rng.randint(0, 3) for _ in range(3))
        old = json.dumps(rows[added:])
        for row in rows[5 : 5 + changed]:
            row["f"] += 1
        new = rng.sample(rows[: len(rows) - removed], len(rows) - removed)
        found = compared(old, json.dumps(new))
        found.pop("order of rows", None)
        kinds = [(before is None, after is None) for before, after in found.values()]
        counts = [kinds.count(kind) for kind in ((True, False), (False, True), (False, False))]
        assert counts == [added, removed, changed]


def test_states_differ_just_when_their_digests_do():
    rng = random.Random(7)

    def value(depth):
        if not depth or rng.random() < 0.3:
            return rng.choice([0, 1, 1.0, "a", "b", "1", None, True])
        items = [value(depth - 1) for _ in range(rng.randint(0, 3))]
        return items if rng.random() < 0.5 else dict(zip("pqr", items, strict=False))

    for _ in range(3000):
        old, new = (json.dumps([value(2), value(2)][: rng.randint(1, 2)]) for _ in range(2))
        is_same = select(old, "r.json").digest == select(new, "r.json").digest
        assert is_same == (not compared(old, new)), (old, new)
