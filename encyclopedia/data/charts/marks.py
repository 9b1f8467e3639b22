"""The pieces of SVG that a chart is drawn with. Series differ in more than colour."""

import textwrap
from collections.abc import Sequence
from html import escape
from itertools import groupby

from encyclopedia.data.printing import display

FONT = 14
LETTER = 8.4  # a generous mean width, since the reader's font is not known
_MOST_MARKS_ON_A_LINE = 25
_COLOURS = ("#1f62a8", "#c2500a", "#1d7d5b", "#9b3f8f", "#8a6d00", "#55606b")
_DASHES = ("none", "7 4", "2 4", "9 4 2 4", "13 5")
_SHAPES = (
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0z",
    "m-3.2-3.2h6.4v6.4h-6.4z",
    "m0-4.5l4.2 7.5h-8.4z",
    "m0-4.6l4.6 4.6-4.6 4.6-4.6-4.6z",
    "m0 4.5l4.2-7.5h-8.4z",
)
_BAR_FILLS = ("1", ".45", "0", ".72", ".2")

Point = tuple[float, float]


def trace(number: int, runs: list[list[Point]], *, joined: bool) -> str:
    """Return the SVG of one series. A run is the points between two gaps."""
    places = [[f"{x:.1f} {y:.1f}" for x, y in run] for run in runs]
    sparse = not joined or sum(map(len, runs)) <= _MOST_MARKS_ON_A_LINE
    marked = dict.fromkeys(place for run in places if sparse or len(run) == 1 for place in run)
    shape = _SHAPES[number % len(_SHAPES)]
    marks = f'<path d="{"".join(f"M{place}{shape}" for place in marked)}"/>' if marked else ""
    if not (joined and runs):
        return marks
    line = "".join("M" + "L".join(place for place, _ in groupby(run)) for run in places)
    return (
        f'<path d="{line}" fill="none" stroke="currentColor" stroke-width="2" '
        f'stroke-linejoin="round" stroke-dasharray="{_DASHES[number % len(_DASHES)]}"/>{marks}'
    )


def bar(number: int, outline: str) -> str:
    fill = _BAR_FILLS[number % len(_BAR_FILLS)]
    return outline and f'<path d="{outline}" fill-opacity="{fill}" stroke="currentColor"/>'


def in_series(number: int, marks: str) -> str:
    colour = number % len(_COLOURS)
    style = f'class="chart-series-{colour + 1}" color="{_COLOURS[colour]}" fill="currentColor"'
    return f"<g {style}>{marks}</g>"


def rule(path: str, kind: str) -> str:
    colour = "#d8d8d8" if kind == "grid" else "#666"
    return f'<path class="chart-{kind}" d="{path}" fill="none" stroke="{colour}"/>'


def axis_title(x: float, y: float, title: str, anchor: str) -> str:
    return f'<g font-weight="600">{text(x, y, wrapped(display(title), 46, 1)[0], anchor)}</g>'


def text(x: float, y: float, words: str, anchor: str, *, muted: bool = False) -> str:
    style = ' class="chart-tick" fill="#555"' if muted else ""
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{style}>{escape(words)}</text>'


def wrapped(words: str, letters: int, most_lines: int) -> list[str]:
    if most_lines == 1:
        return [words if len(words) <= letters else words[: letters - 1] + "…"]
    return textwrap.wrap(words[:200], letters, max_lines=most_lines, placeholder="…") or [""]


def width(lines: Sequence[str]) -> float:
    return LETTER * max(map(len, lines))
