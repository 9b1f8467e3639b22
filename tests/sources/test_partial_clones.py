"""A partial clone gives the pages of a whole one, in a few requests."""

import shlex
import sys

import pytest
from lab import ERRATA, LEDGER
from support import read_tree

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the mock of ssh is a shell script")

# It runs the command here. Its banner is more than a pipe holds.
SSH = """\
cd "$(dirname "$0")"
[ -e offline ] && { echo "no route to host" >&2; exit 255; }
echo >> requests
printf '%0100000d\\n' 0 >&2
for command; do :; done
exec sh -c "$command"
"""
NOTES = 20


@pytest.fixture
def served(lab):
    """A long history with a move of many files, and a large file that no entry reads."""
    notes = {f"old/{n}/note.md": f"## N{n}\n\nNote {n}.\n\n## Log\n" for n in range(NOTES)}
    lab.study.commit({**notes, "unread.bin": "0" * 9999})
    for n, (name, text) in enumerate(notes.items()):
        files = {"claims/LEDGER.md": f"{LEDGER}\nEdit {n}.\n", "ERRATA.md": f"{ERRATA}\n{n}\n"}
        lab.study.commit({name: f"{text}\nEdited.\n", **files})
    lab.study.git("mv", "old", "new")
    lab.study.commit({})
    erratum = '[[entry.errata]]\nrepo = "study"\nfile = "new/{0}/note.md"\nmatch = "N{0}"\n'
    lab.edit(
        'ledger = ["C-2"]\n', 'ledger = ["C-2"]\n' + "".join(map(erratum.format, range(NOTES)))
    )
    lab.study.git("config", "uploadpack.allowFilter", "true")
    (lab.path / "ssh").write_text(SSH)
    lab.call("release")
    lab.refute()
    lab.call("build")
    return lab


def clone(lab, *options):
    ssh = f"core.sshCommand=sh {shlex.quote(str(lab.path / 'ssh'))}"
    lab.study.path.rename(lab.path / "remote")
    own = ("-c", ssh, "-c", "ssh.variant=ssh", *options)
    lab.book.git("clone", "-q", *own, "mock.invalid:remote", lab.study.path)
    (lab.path / "requests").write_text("")


def requests(lab):
    return len((lab.path / "requests").read_text())


@pytest.mark.parametrize(
    ("options", "most"),
    [
        (["--filter=blob:none"], 3),
        (["--filter=blob:none", "--bare"], 7),
        (["--filter=tree:0", "--origin=up"], 4),
    ],
)
def test_a_few_requests_and_then_none(served, options, most):
    before = read_tree(served.site)
    clone(served, *options)
    served.run("build", "--jobs=1", env={"ENCYCLOPEDIA_CACHE": "cold"})
    assert read_tree(served.site) == before
    assert 0 < requests(served) <= most
    if "--bare" in options:
        blob = served.study.git("rev-parse", "HEAD:unread.bin")
        assert f"?{blob}" in served.study.git("rev-list", "--objects", "--missing=print", "HEAD")
    (served.path / "offline").touch()
    served.run("build", env={"ENCYCLOPEDIA_CACHE": "another"})
    assert read_tree(served.site) == before


def test_log_fetches_a_files_versions_together(served):
    before = served.call("log", "bound").stdout
    clone(served, "--filter=blob:none")
    assert served.call("log", "bound", env={"ENCYCLOPEDIA_CACHE": "cold"}).stdout == before
    assert requests(served) <= 3


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_offline_the_message_names_the_partial_clone(served, kind):
    before = read_tree(served.site)
    clone(served, f"--filter={kind}")
    served.call("build", expect=1, env={"ENCYCLOPEDIA_CACHE": "cold", "GIT_NO_LAZY_FETCH": "1"})
    assert requests(served) == 0
    (served.path / "offline").touch()
    for command in (["build"], ["status"], ["log", "bound"]):
        done = served.run(*command, expect=1, env={"ENCYCLOPEDIA_CACHE": "cold"})
        assert "study: error: this partial clone lacks" in done.stderr
        assert not done.stdout
    assert read_tree(served.site) == before


def test_a_talkative_git_does_not_hang(served):
    before = read_tree(served.site)
    served.study.git("gc", "-q")
    alternates = "".join(f"/absent/{'x' * 200}/{n}\n" for n in range(500))  # an error for each
    (served.study.path / ".git/objects/info/alternates").write_text(alternates)
    served.run("build", env={"ENCYCLOPEDIA_CACHE": "cold"})
    assert read_tree(served.site) == before
