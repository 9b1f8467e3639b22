"""A small drawing of an entry, over those that it rests on and under those that rest on it."""

import textwrap
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from html import escape
from typing import NamedTuple

from encyclopedia.formats.markdown.curated import title_nodes
from encyclopedia.markup.plain import plain
from encyclopedia.model import Impact, Neighbour
from encyclopedia.paths import page_path
from encyclopedia.writers.places import page_address

_WIDTH, _MIDDLE = 360, 180
_BOX_WIDTH, _BOX_HEIGHT, _OWN_WIDTH = 160, 42, 232
_ROW, _STEM = 52, 22
_MOST = 6  # boxes on either side
_LETTER = 6.6  # its usual width


class _Look(NamedTuple):
    fill: str
    line: str
    ink: str
    link: str
    corrected: str
    font: str


_VARIABLES = "wash", "muted", "ink", "accent", "corrects", "sans"
_SCREEN = _Look(*(f"var(--{name})" for name in _VARIABLES))
_PAPER = _Look("#f4f2ec", "#5d6066", "#1e1f22", "#1e1f22", "#a02a1e", "STIX Two Text,serif")


def diagram(title: str, impact: Impact, *, on_paper: bool = False) -> str:
    """Draw the diagram as SVG. On screen it takes the theme's colours, and each box is a link."""
    look = _PAPER if on_paper else _SCREEN
    above, below = _rows(impact.supports), _rows(impact.rests_on)
    top = above * _ROW + _STEM * bool(above) + 2
    bottom = top + _BOX_HEIGHT
    first_below = bottom + _STEM + _ROW - _BOX_HEIGHT
    height = (bottom + _STEM + below * _ROW if below else bottom) + 2
    parts = [
        *_side(impact.supports, lambda row: 2 + row * _ROW, top, look),
        _box(_MIDDLE - _OWN_WIDTH // 2, top, _OWN_WIDTH, title, look.ink, look.ink, look),
        *_side(impact.rests_on, lambda row: first_below + row * _ROW, bottom, look),
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}"'
        f' height="{height}" role="group" aria-label="Each entry rests on those below it"'
        f' style="max-width:100%;height:auto;font-family:{look.font};font-size:12px"'
        f' text-anchor="middle">{"".join(parts)}</svg>'
    )


def _rows(neighbours: Sequence[Neighbour]) -> int:
    return (min(len(neighbours), _MOST) + 1) // 2


def _side(
    neighbours: Sequence[Neighbour], top_of: Callable[[int], int], joint: int, look: _Look
) -> Iterator[str]:
    """Draw boxes in two columns, on a stem that ends at `joint`. Corrected entries go first."""
    shown: list[Neighbour | None] = [*sorted(neighbours, key=lambda one: not one.corrected)]
    shown[_MOST - 1 :] = [None] if len(shown) > _MOST else shown[_MOST - 1 :]
    for index, one in enumerate(shown):
        x, y = 2 if index % 2 == 0 else _WIDTH - _BOX_WIDTH - 2, top_of(index // 2)
        edge, level = x + _BOX_WIDTH * (index % 2 == 0), y + _BOX_HEIGHT // 2
        way = f"M{edge} {level}H{_MIDDLE}V{joint}"
        if y < joint:
            head = f"M{_MIDDLE - 4} {joint - 7}l4 7 4-7"
        else:
            back = 7 if index % 2 == 0 else -7
            head = f"M{edge + back} {level - 4}l{-back} 4 {back} 4"
        if len(shown) == 1:
            x = _MIDDLE - _BOX_WIDTH // 2
            start, end = (y + _BOX_HEIGHT, joint) if y < joint else (joint, y)
            way, head = f"M{_MIDDLE} {start}V{end}", f"M{_MIDDLE - 4} {end - 7}l4 7 4-7"
        yield f'<path d="{way}{head}" style="fill:none;stroke:{look.line}"/>'
        if not one:
            more = f"{len(neighbours) - index:,} more"
            yield _box(x, y, _BOX_WIDTH, more, look.line, look.line, look)
            continue
        colours = (look.corrected,) * 2 if one.corrected else (look.line, look.link)
        box = _box(x, y, _BOX_WIDTH, one.entry.title, *colours, look, "corrected" * one.corrected)
        address = page_address(page_path(one.entry.id))
        yield box if look is _PAPER else f'<a href="{address}">{box}</a>'


def _box(
    x: int, y: int, width: int, title: str, line: str, ink: str, look: _Look, mark: str = ""
) -> str:
    words = plain(title_nodes(title))
    is_wide = not words.isascii() and any(unicodedata.east_asian_width(one) == "W" for one in words)
    fitting = int((width - 12) / _LETTER / (1 + is_wide))
    lines = textwrap.wrap(words, fitting, max_lines=1 if mark else 2, placeholder="…")
    lines += [f"({mark})"] * bool(mark)
    first = y + _BOX_HEIGHT // 2 + 4 - 7 * (len(lines) - 1)
    texts = (
        f'<text x="{x + width // 2}" y="{first + 14 * at}" style="fill:{ink}">{escape(text)}</text>'
        for at, text in enumerate(lines)
    )
    frame = f'x="{x}" y="{y}" width="{width}" height="{_BOX_HEIGHT}" rx="4"'
    frame += f' style="fill:{look.fill};stroke:{line}"'
    return f"<g><title>{escape(words)}</title><rect {frame}/>{''.join(texts)}</g>"
