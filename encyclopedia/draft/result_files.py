"""The data files that a row links to, and those that a repository keeps as its results."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from encyclopedia.data.reading import SUFFIXES, read
from encyclopedia.draft import phrases
from encyclopedia.draft.repository_files import RepositoryFiles
from encyclopedia.draft.sketches import Sketch, Value
from encyclopedia.errors import ReadError
from encyclopedia.formats import inline_nodes
from encyclopedia.kinds.ledger.claims import Claim
from encyclopedia.sources.files import Files
from encyclopedia.support.strings import counted
from encyclopedia.tree import descendants

_RESULTS = re.compile(r"(?:^|/)(?:results?|measurements|metrics)(?:/|[-_.][^/]*$)", re.IGNORECASE)


def linked_results(repository: RepositoryFiles, ledger: str, rows: Iterable[Claim]) -> list[Value]:
    """Return the data files that rows name, from the ledger's folder or else from the top."""
    paths = []
    for cell in (cell for row in rows for _, cell in row.fields if "." in cell):
        for node in descendants(inline_nodes(cell)):
            target = unquote(re.split("[?#]", node.text)[0])
            if node.kind in ("link", "code") and target.lower().endswith(SUFFIXES):
                paths.append(repository.beside(ledger, target) or repository.beside("", target))
    readable = (path for path in dict.fromkeys(paths) if path and _is_readable(repository, path))
    return [{"repo": repository.name, "file": path} for path in readable]


def result_sketches(repository: RepositoryFiles) -> Iterator[Sketch]:
    """Yield an entry for each result file, for a repository that has nothing else."""
    for path in (path for path in _results(repository) if _is_readable(repository, path)):
        name = posixpath.splitext(path)[0]
        stem = posixpath.basename(name)
        titles = [phrases.capitalized(re.sub("[-_ ]+", " ", stem).strip()) or path, path]
        results: list[Value] = [{"repo": repository.name, "file": path}]
        yield Sketch("result", [stem, name], titles, {"results": results}, posixpath.dirname(path))


def leave_unlinked_results(repository: RepositoryFiles, sketches: Iterable[Sketch]) -> None:
    linked = (one for sketch in sketches for one in sketch.keys.get("results", ()))
    used = {one["file"] for one in linked if isinstance(one, dict) and isinstance(one["file"], str)}
    if unused := set(_results(repository)) - used:
        repository.left.append(f"{counted(len(unused), 'result file')} that no claim links to")


def _results(repository: RepositoryFiles) -> list[str]:
    data_files = (path for path in repository.paths if path.lower().endswith(SUFFIXES))
    return list(filter(_RESULTS.search, data_files))


def _is_readable(repository: RepositoryFiles, path: str) -> bool:
    def check(files: Files) -> None:
        read(files.text(repository.file(path)), path)

    try:
        repository.files.once(("drafted data", path), check)
    except ReadError as error:
        repository.leave_out(path, error)
        return False
    return True
