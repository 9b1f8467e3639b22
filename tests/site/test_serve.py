"""The preview server and its watcher, around a toy build."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from serving import eventually, running
from support import CHECKOUT, Repo, write_files

from encyclopedia.site.preview.scope import Scope

TOY = [sys.executable, CHECKOUT / "tests/helpers/toy_preview.py"]
EITHER_WAY = pytest.mark.parametrize(
    "env", [{}, {"WATCHFILES_FORCE_POLLING": "1"}], ids=["events", "polling"]
)


@contextmanager
def watching(folder, names, **env):
    write_files(folder, {"watch.txt": names})
    with running([*TOY, 0], folder, **env) as server:
        yield server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with watching(tmp_path_factory.mktemp("serve"), "a.txt") as started:
        yield started


def test_pages_get_the_reload_script_and_are_never_cached(server):
    reply = server.get("/?query")
    assert reply.text.startswith(f'<body>absent<script src="{server.address}_preview/reload.js"')
    assert reply.headers["Cache-Control"] == "no-store"
    assert reply.headers["Cross-Origin-Resource-Policy"] == "same-origin"
    script = server.get("/sub/a%20b.js")
    assert (script.text, script.headers["Content-Type"]) == ("1", "text/javascript; charset=utf-8")
    assert server.get("/", "HEAD").headers["Content-Length"] == str(len(reply.text))


@pytest.mark.parametrize(
    "path",
    ["/no", "/sub", "/sub/", "/.manifest", "/../beside.txt", "/sub/%2e%2e/..%2fbeside.txt",
     "/..%5cbeside.txt", "/%00", "/%ff", "/" + "x" * 5000],
    ids=lambda path: path[:30],
)  # fmt: skip
def test_anything_but_a_file_of_the_site_gets_its_404_page(server, path):
    reply = server.get(path)
    assert (reply.status, reply.text[:4]) == (404, "Lost")


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:9", 200), ("other.example", 403), ("localhost.example", 403), ("", 403)],
)
def test_only_a_request_for_localhost_is_answered(server, host, status):
    assert server.get("/", Host=host).status == status


def test_a_port_that_cannot_be_had_is_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for port, why in [(taken.getsockname()[1], "is already in use"), (70000, "is not between")]:
            environment = {**os.environ, "PYTHONPATH": str(CHECKOUT)}
            done = subprocess.run(
                [*TOY, str(port)], capture_output=True, text=True, env=environment
            )
            assert done.returncode == 1
            assert f"port {port} {why}" in done.stderr
            assert "--port 0" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_and_leaves_nothing(tmp_path, number):
    (scratch := tmp_path / "scratch").mkdir()
    with watching(tmp_path, "", TMPDIR=str(scratch)) as server:
        assert list(scratch.iterdir())
        server.process.send_signal(number)
        assert server.process.wait(30) == 0
    assert not list(scratch.iterdir())


@EITHER_WAY
def test_files_and_folders_may_come_go_and_be_replaced(tmp_path, env):
    (tmp_path / "links").mkdir()
    (tmp_path / "links/loop").symlink_to(tmp_path / "links")
    with watching(tmp_path, "a.txt notes links", **env) as server:
        for word in ("first", "second"):
            write_files(tmp_path, {"new": f"{word} file"})
            (tmp_path / "new").replace(tmp_path / "a.txt")
            server.shows(f"{word} file")
            shutil.rmtree(tmp_path / "notes", ignore_errors=True)
            write_files(tmp_path, {"notes/deep/n.md": f"{word} folder"})
            server.shows(f"{word} folder")
            write_files(tmp_path, {"notes/deep/m.md": f"{word} note"})
            server.shows(f"{word} note")
        write_files(tmp_path, {"a.txt": None})
        server.shows("absent")


def test_no_save_during_a_build_is_missed(tmp_path):
    write_files(tmp_path, {"a.txt": "save again:first", "b.txt": "save again:added"})
    with watching(tmp_path, "a.txt") as server:
        server.shows("FIRST")
        write_files(tmp_path, {"a.txt": "save again:later"})
        server.shows("LATER")
        write_files(tmp_path, {"watch.txt": "b.txt"})
        server.shows("ADDED")


@pytest.mark.parametrize("watched", ["repo", "repo/sub", "bare.git", "linked"])
def test_a_commit_rebuilds(tmp_path, watched):
    repo = Repo(tmp_path / "repo")
    repo.commit({"sub/a.txt": "a"})
    repo.git("clone", "-q", "--bare", ".", "../bare.git")
    repo.git("worktree", "add", "-q", "../linked")
    committer = Repo(tmp_path / "linked") if watched == "linked" else repo
    with watching(tmp_path, watched) as server:
        for _ in range(2):
            commit = committer.commit({})
            committer.git("push", "-q", "../bare.git", "HEAD:main")
            server.shows(commit)


@EITHER_WAY
def test_a_build_does_not_start_the_next(tmp_path, env):
    Repo(tmp_path).commit({"a.md": "start"})
    (tmp_path / "dangling").symlink_to("nowhere")
    with watching(tmp_path, ".", **env) as server:
        write_files(tmp_path, {"a.md": "edited"})
        server.shows("edited")
        with pytest.raises(subprocess.TimeoutExpired):
            server.process.wait(1.5)
        # The first, one in case of a save while it ran, and the edit.
        assert server.log.read_text(encoding="utf-8").count("build") <= 3


def test_a_build_that_raises_does_not_stop_the_server(tmp_path):
    with watching(tmp_path, "a.txt") as server:
        write_files(tmp_path, {"a.txt": "crash"})
        server.shows("RuntimeError: the toy broke", "/_preview/state.js")
        write_files(tmp_path, {"a.txt": "mended"})
        server.shows("mended")
        eventually(lambda: "toy" not in server.get("/_preview/state.js").text)


def test_which_paths_count(tmp_path):
    tree = Repo(tmp_path.resolve() / "node_modules" / "tree").path
    scope = Scope([tree], [tree / "site"])
    counted = ["a.md", "refs/a.md", "sites/a", ".git/HEAD", ".git/refs/heads/x", ".git/packed-refs"]
    ignored = ["site/a", ".a.md.swp", "a.md~", "node_modules/a", "../other", ".git/index"]
    ignored += [".git/refs/heads/x.lock", ".git/objects/ab/c", ".git/FETCH_HEAD", "in/.git/index"]
    held = [name for name in counted + ignored if scope.holds((tree / name).resolve())]
    assert held == counted
