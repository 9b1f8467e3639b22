"""The directives by which Sphinx and MyST hide their content: `only`, `ifconfig` and `todo`."""

import ast
import re
from collections.abc import Collection
from contextlib import suppress

from encyclopedia.formats.hiding import Conditions, Hidden, undecided

_BUILDER_TAGS = ("html", "format_html", "builder_html")  # a site is a book in HTML
_NOTES = ("todo", "todolist", "comment", "testsetup", "testcleanup")
_LONGEST = 300
_FIX = "write it as `only`, with tags, and name those that are on in [book] profile"


def hidden_directive(
    name: str, argument: tuple[int, str], whole: Hidden, conditions: Conditions
) -> Hidden | None:
    """Return what a directive hides: `whole`, only its condition, or nothing.

    `argument` is the text after its name, with its offset.
    """
    start, test = argument
    if name in _NOTES:
        return whole
    if name not in ("only", "ifconfig") or not test:
        return None
    holds = _holds(test, conditions.profiles) if name == "only" else None
    if holds is None:
        return undecided(whole.start, whole.end, f'"{test}"', _FIX)
    piece = Hidden(start, start + len(test), is_searched=True) if holds else whole
    return piece._replace(in_other_edition=True, by_setting=holds != _holds(test, ()))


def _holds(test: str, tags: Collection[str]) -> bool | None:
    """Return the value of an expression such as "html and not draft", or None if it has none."""
    if len(test) <= _LONGEST and re.fullmatch(r"[\w ()]+", test):
        with suppress(SyntaxError):
            return _value(ast.parse(test, mode="eval").body, {*tags, *_BUILDER_TAGS})
    return None


def _value(node: ast.expr, tags: Collection[str]) -> bool:
    match node:
        case ast.Name(name):
            return name in tags
        case ast.Constant(bool(value)):
            return value
        case ast.UnaryOp(ast.Not(), operand):
            return not _value(operand, tags)
        case ast.BoolOp(operator, operands):
            values = [_value(one, tags) for one in operands]
            return all(values) if isinstance(operator, ast.And) else any(values)
    raise SyntaxError
