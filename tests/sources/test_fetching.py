"""A repository given by URL is fetched, within a time limit, unless that is needless or refused."""

import shutil

import pytest
from support import read_tree

from encyclopedia.support import limits


@pytest.fixture
def remote(lab):
    """The study behind a URL: released, and so cloned."""
    lab.edit('study = "study"', f'study = {{ url = "{lab.study.path.as_uri()}" }}')
    lab.call("dismiss", "--all")
    lab.call("release")
    return lab


def test_a_pushed_refutation_is_seen_unless_offline(remote):
    remote.refute()
    assert remote.call("check", "--offline").stdout == "All is in order.\n"
    cache = read_tree(remote.path / ".encyclopedia-cache")
    assert "was refuted" in remote.call("check", expect=1).stdout
    assert read_tree(remote.path / ".encyclopedia-cache") == cache
    assert remote.json("status", "--offline")["changes"] == []
    assert remote.json("status")["changes"][0]["corrects"]


@pytest.mark.parametrize("command", ["check", "status", "build"])
def test_a_failed_fetch_is_a_warning_and_keeps_the_clone(remote, command):
    shutil.rmtree(remote.study.path)
    done = remote.call(command)
    assert "warning" in done.stderr and "a newer correction may be missing" in done.stderr
    assert "All is in order" not in done.stdout
    assert "cannot fetch" in remote.call(command, "--fetch", expect=1).stderr
    assert remote.call(command, "--offline").stderr == ""


def test_a_fetch_that_hangs_is_given_up(remote, monkeypatch):
    monkeypatch.setattr(limits, "FETCH_SECONDS", 0.3)
    url = remote.study.path.as_uri()
    # Git runs this in place of ssh, so no connection is made.
    env = {"GIT_SSH_COMMAND": "sleep 100 #", "GIT_SSH_VARIANT": "simple", "GIT_CONFIG_COUNT": "1"}
    env |= {"GIT_CONFIG_KEY_0": "url.ssh://git.invalid/study.insteadOf", "GIT_CONFIG_VALUE_0": url}
    assert "did not finish within 0.3 seconds" in remote.call("build", env=env).stderr
    assert remote.call("build", "--offline").stderr == ""


def test_pinned_commits_that_are_present_need_no_fetch(remote):
    commit = remote.study.git("rev-parse", "HEAD")
    remote.call("build", "--at", f"study={remote.refute()}")
    shutil.rmtree(remote.study.path)
    for options in (["--pins", "entries.lock"], ["--at", f"study={commit[:10]}"]):
        assert remote.call("build", "--strict", *options).stderr == ""


def test_offline_without_a_clone_is_refused(remote):
    shutil.rmtree(remote.path / ".encyclopedia-cache")
    assert "without --offline" in remote.call("build", "--offline", expect=1).stderr
    remote.call("build", "--offline", "--fetch", expect=2)
