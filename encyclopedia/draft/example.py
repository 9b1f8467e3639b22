"""The shipped example, as it is laid out in a folder of the user's."""

from encyclopedia.support.disk import read_text
from encyclopedia.support.resources import SHIPPED

_EXAMPLE = SHIPPED / "example"
SIDE_FILES = ("volumes/*.toml", "examples.toml", "figures/*", "tsk_map.toml", "lean-checks.json")
BUNDLES = {name: _EXAMPLE / f"{name}.bundle" for name in ("study", "book")}


def catalog() -> str:
    """Return the example's catalogue, for side files beside it and work trees for its bundles."""
    text = read_text(SHIPPED / "entries.toml")
    for name in BUNDLES:
        text = text.replace(f'"example/{name}.bundle"', f'"{name}"')
    return text.replace('files = "example"\n', "")


def side_files() -> dict[str, bytes]:
    paths = sorted(path for pattern in SIDE_FILES for path in _EXAMPLE.glob(pattern))
    return {path.relative_to(_EXAMPLE).as_posix(): path.read_bytes() for path in paths}
