"""Whether a line was there before a correction landed."""

from contextlib import suppress

from encyclopedia.errors import ReadError
from encyclopedia.model import Stamp
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File
from encyclopedia.support.strings import decode, split_lines


def was_there(files: Files, file: File, text: str, landed: Stamp) -> bool:
    """`text` has single spaces. If history cannot tell, the line counts as older."""
    if not landed.commit:
        return True
    with suppress(ReadError):
        key = "lines before", file, landed.commit
        return text in files.once(key, lambda _: _lines_before(files, file, landed))
    return True


def _lines_before(files: Files, file: File, landed: Stamp) -> set[str]:
    snapshot = files.sources.get(file.repo)
    repository = snapshot.repository
    if repository.find_commit(landed.commit):
        commit = repository.find_commit(f"{landed.commit}^")
    else:  # only the clock relates two repositories
        limits = "-1", "--first-parent", f"--before=@{landed.time}"
        commit = repository.ask("rev-list", *limits, snapshot.commit)
    if not commit:
        if repository.ask("rev-parse", "--is-shallow-repository") == "true":
            raise ReadError("the clone is shallow")
        return set()
    then = files.once(("snapshot", file.repo, commit), lambda _: snapshot.earlier(commit))
    if (path := then.path_of(file.path.removeprefix(repository.prefix))) not in then.tree:
        return set()
    lines = split_lines(decode(then.read(then.file(path)), "replace"))
    return {" ".join(line.split()) for line in lines}
