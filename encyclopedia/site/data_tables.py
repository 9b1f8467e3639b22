"""The HTML inside a table of measurements. static/tables.css gives its classes their meaning."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from html import escape
from itertools import count

from encyclopedia.data.table import Table

_ONE_LINE, _PROSE, _FOLDED = 12, 28, 48  # characters
_PRINTED_NUMBER = re.compile(r" *[-+]?[0-9][0-9,_]*+(.*)")
_LONG_WORD = re.compile(r"(\S{14,})")
_JOINT = re.compile(r"(?<=\w[_./])(?=[^\W\d_]\w)|(?<=\w_)(?=\w\w)")
_DIGITS_ALIKE = str.maketrans("123456789", "0" * 9)


def table_rows(table: Table, title_html: Callable[[str], str]) -> str:
    head = [
        f"<th{' class=number' * numeric}>{title_html(title)}</th>" if title.strip() else "<td></td>"
        for title, numeric in zip(table.columns, table.numeric, strict=True)
    ]
    full, brief = (zip(*rows, strict=True) for rows in (table.rows, table.rounded or table.rows))
    columns = map(_cells, full, brief, table.numeric, count())
    rows = [f"<tr>{''.join(cells)}</tr>" for cells in zip(*columns, strict=True)]
    return "\n".join([f"<thead><tr>{''.join(head)}</tr></thead><tbody>", *rows]) + "</tbody>"


def _cells(
    full: tuple[str | None, ...], brief: tuple[str | None, ...], numeric: bool, place: int
) -> Iterator[str]:
    tails = {text: _tail(text) for text in brief if text} if numeric else {}
    longest: Counter[str] = Counter()
    for tail in tails.values():
        longest |= tail
    for exact, text in zip(full, brief, strict=True):
        if exact is None or text is None:
            yield f'<td class="missing{" number" * numeric}">missing</td>'
        elif numeric:
            # As much hidden text as the longest tail has more, so that the points line up.
            pad = "".join(sorted((longest - tails[text]).elements()))
            padding = f' data-pad="{escape(pad)}"' if pad and _PRINTED_NUMBER.match(text) else ""
            yield f'<td class="number"{padding}>{_value(exact, text, escape(text))}</td>'
        else:
            yield _text_cell(exact, text, may_fold=place > 0)  # a row's name is shown whole


def _tail(text: str) -> Counter[str]:
    """Count a number's characters from its point on, taking all digits as one width."""
    found = _PRINTED_NUMBER.match(text)
    return Counter(found[1].translate(_DIGITS_ALIKE) if found else "")


def _text_cell(exact: str, text: str, may_fold: bool) -> str:
    if len(text) <= _ONE_LINE:
        return f"<td>{_value(exact, text, escape(text))}</td>"
    html = _value(exact, text, "".join(map(_breakable, _LONG_WORD.split(text))))
    if len(text) > _FOLDED and may_fold:
        html = f'<div class="fold">{html}</div>'
    return f'<td class="{"sentences" if len(text) > _PROSE else "phrase"}">{html}</td>'


def _breakable(piece: str) -> str:
    """Let a long name or path break at its underscores, dots and slashes."""
    parts = _JOINT.split(piece) if _LONG_WORD.fullmatch(piece) else [piece]
    return "<wbr>".join(map(escape, parts))


def _value(exact: str, text: str, html: str) -> str:
    if exact == text:
        return html
    return f'<data value="{escape(exact)}" title="{escape(exact)}">{html}</data>'
