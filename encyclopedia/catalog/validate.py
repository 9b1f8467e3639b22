"""Parsed TOML to the types of the schema, with every fault and not just the first."""

import datetime
import types
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

import msgspec

from encyclopedia.errors import nearest
from encyclopedia.model import KeyPath

T = TypeVar("T")

_INVALID: Any = object()
_NAMES = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}


class Fault(NamedTuple):
    severity: Literal["error", "warning"]
    path: KeyPath
    cause: str
    fix: str


def validate(raw: object, kind: type[T]) -> tuple[T | None, list[Fault]]:
    """Return the value and its faults. A faulty item is left out, so that the rest is checked."""
    faults: list[Fault] = []
    value = _conform(raw, kind, (), faults)
    return None if value is _INVALID else value, faults


def _conform(raw: Any, kind: Any, path: KeyPath, faults: list[Fault]) -> Any:
    try:
        return msgspec.convert(raw, kind)
    except msgspec.ValidationError:
        kind = _likeliest(kind, raw)
    shape = _shape(kind)
    if shape is list and isinstance(raw, list):
        items = (_conform(x, get_args(kind)[0], (*path, i), faults) for i, x in enumerate(raw))
        return tuple(item for item in items if item is not _INVALID)
    if shape is list:
        item = _conform(raw, get_args(kind)[0], path, faults) if raw != "" else _INVALID
        return () if item is _INVALID else (item,)
    if shape is dict and isinstance(raw, dict):
        return _conform_table(raw, kind, path, faults)
    if kind is str and type(raw) in (int, datetime.date, datetime.datetime):
        return str(raw)
    if kind is int and isinstance(raw, str) and raw.isdecimal() and len(raw) < 10:
        return int(raw)
    faults.append(_wrong_value(raw, kind, path))
    return _INVALID


def _conform_table(raw: dict[str, Any], kind: Any, path: KeyPath, faults: list[Fault]) -> Any:
    is_mapping = get_origin(kind) is dict
    fields = {} if is_mapping else {field.name: field for field in msgspec.structs.fields(kind)}
    values = {}
    for key, inner in raw.items():
        if is_mapping or key in fields:
            inner_kind = get_args(kind)[1] if is_mapping else fields[key].type
            values[key] = _conform(inner, inner_kind, (*path, key), faults)
        else:
            fix = nearest(key, fields, "keys") or f"the keys here are {', '.join(fields)}"
            faults.append(Fault("warning", (*path, key), f'unknown key "{key}" is ignored', fix))
    required = [name for name, field in fields.items() if field.required]
    for name in required:
        if name not in raw:
            faults.append(Fault("error", path, f'the key "{name}" is missing', f"add {name} = ..."))
    values = {key: value for key, value in values.items() if value is not _INVALID}
    if is_mapping:
        return values
    return kind(**values) if all(name in values for name in required) else _INVALID


def _likeliest(kind: Any, raw: object) -> Any:
    """Return a type without its description, and of a union the member shaped like the value."""
    if get_origin(kind) is Annotated:
        return _likeliest(get_args(kind)[0], raw)
    if get_origin(kind) in (Union, types.UnionType):
        members = get_args(kind)
        return next((member for member in members if _shape(member) is type(raw)), members[0])
    return kind


def _shape(kind: Any) -> Any:
    """Return the type that the TOML parser gives for a type of the schema."""
    origin = get_origin(kind)
    if origin is dict or (isinstance(kind, type) and issubclass(kind, msgspec.Struct)):
        return dict
    return list if origin is tuple else str if origin is Literal else kind


def _wrong_value(raw: object, kind: Any, path: KeyPath) -> Fault:
    key = next((part for part in reversed(path) if isinstance(part, str)), "the file")
    if get_origin(kind) is Literal:
        cause = f'"{raw}" is not a {key}' if isinstance(raw, str) else f"{key} is not text"
        return Fault("error", path, cause, f"use one of {', '.join(sorted(get_args(kind)))}")
    found = _NAMES.get(type(raw), "a date or time")
    return Fault("error", path, f'"{key}" holds {found}', f"write {_NAMES[_shape(kind)]}")
