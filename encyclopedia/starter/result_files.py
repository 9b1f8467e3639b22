"""The data files that a row links to, and those that a repository keeps as its results."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import partial
from urllib.parse import unquote

from encyclopedia.data.reading import SUFFIXES, read
from encyclopedia.errors import ReadError
from encyclopedia.formats.markdown import parse_inline
from encyclopedia.kinds.ledger.claims import Claim
from encyclopedia.sources.files import Files
from encyclopedia.starter import phrases
from encyclopedia.starter.holdings import Holdings
from encyclopedia.starter.sketches import Sketch, Value
from encyclopedia.support.text import counted
from encyclopedia.tree import descendants

_RESULTS = re.compile(r"(?:^|/)(?:results?|measurements|metrics)(?:/|[-_.][^/]*$)", re.IGNORECASE)


def linked_results(holdings: Holdings, ledger: str, rows: Iterable[Claim]) -> list[Value]:
    """A link starts from the ledger's folder. A path in code may also start from the top."""
    paths = []
    for cell in (cell for row in rows for _, cell in row.fields if "." in cell):
        for node in descendants(parse_inline(cell, curated=False)):
            target = unquote(re.split("[?#]", node.text)[0])
            if node.kind in ("link", "code") and target.lower().endswith(SUFFIXES):
                paths.append(holdings.beside(ledger, target) or holdings.beside("", target))
    readable = (path for path in dict.fromkeys(paths) if path and _is_readable(holdings, path))
    return [{"repo": holdings.name, "file": path} for path in readable]


def result_sketches(holdings: Holdings) -> Iterator[Sketch]:
    """An entry for each file, for a repository that has nothing else."""
    for path in (path for path in _results(holdings) if _is_readable(holdings, path)):
        name = posixpath.splitext(path)[0]
        stem = posixpath.basename(name)
        titles = [phrases.capitalized(re.sub("[-_ ]+", " ", stem).strip()) or path, path]
        results: list[Value] = [{"repo": holdings.name, "file": path}]
        yield Sketch("result", [stem, name], titles, {"results": results}, posixpath.dirname(path))


def leave_unlinked_results(holdings: Holdings, sketches: Iterable[Sketch]) -> None:
    linked = (one for sketch in sketches for one in sketch.keys.get("results", ()))
    used = {one["file"] for one in linked if isinstance(one, dict) and isinstance(one["file"], str)}
    if unused := set(_results(holdings)) - used:
        holdings.left.append(f"{counted(len(unused), 'result file')} that no claim links to")


def _results(holdings: Holdings) -> list[str]:
    return [
        path for path in holdings.paths if path.lower().endswith(SUFFIXES) and _RESULTS.search(path)
    ]


def _is_readable(holdings: Holdings, path: str) -> bool:
    try:
        holdings.files.once(("drafted data", path), partial(_read, holdings, path))
    except ReadError as error:
        holdings.leave_out(path, error)
        return False
    return True


def _read(holdings: Holdings, path: str, files: Files) -> None:
    read(files.text(holdings.file(path)), path)
