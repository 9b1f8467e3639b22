"""Charts are well-formed SVG that puts each value where its axis says."""

import json
import random
import re
from decimal import Decimal
from xml.etree import ElementTree

import pytest

from encyclopedia.data import select
from encyclopedia.data.charts.axes import Axis
from encyclopedia.data.charts.drawing import chart_svg
from encyclopedia.data.tables import tables
from encyclopedia.model import Chart, Record, TableSpec

SVG = "{http://www.w3.org/2000/svg}"


def chart(data, kind, x, *y):
    specs = (TableSpec(chart=Chart(kind, x, y)),)
    text = select(data if isinstance(data, str) else json.dumps(data), "r.json", specs).text
    (table,) = tables(Record("measurement", "r.json", text, "", tables=specs))
    return ElementTree.fromstring(chart_svg(table))


def series(svg):
    return [group[0] for group in svg.iter(f"{SVG}g") if "series" in group.get("class", "")]


def words(svg):
    return [text.text for text in svg.iter(f"{SVG}text")]


def test_a_line_keeps_the_order_of_its_rows():
    svg = chart({"fpr": [0, 0, 1, 1], "tpr": [0, 0.75, 0.75, 1]}, "line", "fpr", "tpr")
    (line,) = series(svg)
    x0, y0, x1, y1, x2, y2, x3, y3 = map(float, re.findall(r"[\d.]+", line.get("d")))
    assert x0 == x1 < x2 == x3
    assert (y0 - y1) / (y0 - y3) == pytest.approx(0.75) and y1 == y2
    assert svg.get("role") == "img" and "tpr by fpr" in svg.get("aria-label")


def test_bars_start_at_zero():
    (bars,) = series(chart({"k": ["a", "b"], "v": [-10, 30]}, "bar", "k", "v"))
    found = re.findall(r"M([\d.]+) [\d.]+H([\d.]+)", bars.get("d"))
    down, up = (float(end) - float(start) for start, end in found)
    assert up / down == pytest.approx(-3, abs=0.01)


def test_a_gap_breaks_the_line_and_is_counted():
    svg = chart({"x": [1, 2, 3, 4], "y": [1, float("nan"), 2, 3]}, "line", "x", "y")
    assert series(svg)[0].get("d").count("M") == 2
    assert "Not drawn: 1 of 4 values." in words(svg)


@pytest.mark.parametrize("kind", ["bar", "line", "scatter"])
def test_series_differ_without_colour(kind):
    drawn = series(chart({key: [1, 2] for key in "xabc"}, kind, "x", "a", "b", "c"))[3:]
    assert len({tuple(path.attrib.items()) for path in drawn}) == 3


@pytest.mark.parametrize("kind", ["bar", "line"])
def test_text_stays_text(kind):
    title = '"><script>\x01'
    svg = chart({title: ["<b>&", "c"], "y": [1, 2]}, kind, title, "y")
    assert "<b>&" in words(svg)
    assert {node.tag.removeprefix(SVG) for node in svg.iter()} == {"svg", "g", "path", "text"}
    assert not any("id" in node.attrib for node in svg.iter())


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ("0 0.857", "0.0 0.2 0.4 0.6 0.8 1.0"),
        ("2020 2022", "2020 2021 2022"),
        ("-12000 30000", "−20,000 −10,000 0 10,000 20,000 30,000"),
        ("1e-300 3e-300", "1e−300 1.5e−300 2e−300 2.5e−300 3e−300"),
    ],
)
def test_ticks_are_round(values, labels):
    assert Axis([Decimal(value) for value in values.split()]).labels == labels.split()


def test_any_numbers_stay_inside_the_picture():
    rng = random.Random(4)
    numbers = ["0", "-0.0", "1", "1.0000000001", "-3.5", "NaN", "null"]
    numbers += ["1e308", "-1e308", "1e999", "1e-999", "1e99999"]
    for _ in range(400):
        pool = rng.sample(numbers, 2)
        rows = [f'{{"x":{rng.choice(pool)},"y":{rng.choice(pool)}}}' for _ in range(3)]
        data = f'[{{"x":NaN,"y":NaN}},{",".join(rows)}]'
        svg = chart(data, rng.choice(["bar", "line", "scatter"]), "x", "y")
        for path in svg.iter(f"{SVG}path"):
            for x, y in re.findall(r"[ML]([^ ]+) (-?[\d.]+)", path.get("d")):
                assert 0 <= float(x) <= float(svg.get("width")), data
                assert 0 <= float(y) <= float(svg.get("height")), data
