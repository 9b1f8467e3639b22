"""Clones, remotes and links agree with git, whatever its settings."""

import shutil

import pytest
from support import read_tree, write_files

from encyclopedia.forge import find_forge


def settings(*pairs):
    """Variables that git takes as it does the user's own settings."""
    env = {"GIT_CONFIG_COUNT": str(len(pairs))}
    for index, (key, value) in enumerate(pairs):
        env |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": str(value)}
    return env


def use(lab, value):
    lab.edit('study = "study"', f"study = {value}")


def test_fetch_follows_the_remotes_head(lab):
    use(lab, f'"{lab.study.path.as_uri()}"')
    lab.call("build")

    def assert_reads(commit):
        lab.call("build", "--fetch")
        assert lab.stamp("pruning", "ledger")["commit"] == commit
        cold = lab.path / "cold"
        lab.call("build", "--out", cold / "site", env={"ENCYCLOPEDIA_CACHE": str(cold / "cache")})
        assert read_tree(cold / "site") == read_tree(lab.site)
        shutil.rmtree(cold)

    lab.study.git("checkout", "-qb", "trunk")
    refuted = lab.refute()
    assert_reads(refuted)
    lab.study.git("branch", "-D", "main")
    assert_reads(refuted)
    lab.study.git("checkout", "-q", "--detach")
    assert_reads(lab.study.replace("claims/LEDGER.md", "safe", "sound"))
    lab.study.git("symbolic-ref", "HEAD", "refs/heads/unborn")
    assert_reads(refuted)


def test_no_token_stays_in_the_cache(lab):
    url = "https://me:secret@git.invalid/study"
    env = settings(
        (f"url.{lab.study.path.as_uri()}.insteadOf", url),
        ("clone.defaultRemoteName", "upstream"),
        ("core.logAllRefUpdates", "always"),
    )
    use(lab, f'"{url}"')
    for _ in range(2):
        lab.study.commit({})
        lab.call("build", "--fetch", env=env)
        files = read_tree(lab.path / ".encyclopedia-cache")
        assert not [name for name, data in files.items() if b"secret" in data]


def test_host_colon_path_is_a_url_unless_it_is_a_folder(lab):
    revisions = lab.revisions()
    use(lab, '"server:study"')
    lab.call("build", env=settings((f"url.{lab.path.as_uri()}/.insteadOf", "server:")))
    assert lab.provenance("bound")["revision"] == revisions["bound"]
    lab.study.git("clone", "-q", ".", "../server:study")
    shutil.rmtree(lab.path / ".encyclopedia-cache")
    assert lab.revisions() == revisions


def test_a_bare_repository_opens_where_git_wants_it_named(lab):
    lab.call("build")
    before = lab.pages()
    lab.study.git("clone", "-q", "--bare", ".", "../bare.git")
    use(lab, '"bare.git"')
    env = settings(("safe.bareRepository", "explicit"))
    lab.call("build", env=env)
    assert lab.pages() == before
    env["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
    assert 'repository "study": git finds dubious' in lab.call("build", env=env, expect=1).stderr


def test_grafts_are_ignored(lab):
    first = lab.study.git("rev-parse", "HEAD")
    write_files(lab.study.path, {".git/info/grafts": lab.refute() + "\n"})
    lab.call("build")
    assert lab.stamp("bound", "ledger")["commit"] == first


def test_a_branch_that_only_a_remote_has(lab):
    refuted = lab.refute()
    lab.study.git("clone", "-q", ".", "../pull")
    pull = lab.repo("pull")
    pull.git("checkout", "-q", "--detach", "HEAD~")
    pull.git("branch", "-D", "main")
    use(lab, '{ path = "pull", ref = "main" }')
    for change in (["add", "-f", "fork", "../book"], ["rename", "origin", "up"], ["rm", "fork"]):
        pull.git("remote", *change)
        if change[0] == "rename":
            assert "write fork/main or up/main" in lab.call("build", expect=1).stderr
        else:
            lab.call("build")
            assert lab.stamp("pruning", "ledger")["commit"] == refuted


@pytest.mark.parametrize("path", ["records", "records/claims"])
def test_a_submodule_that_is_not_checked_out(lab, path):
    lab.call("release")
    outer = lab.repo(".", {".gitignore": "/study\n/book\n"})
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", lab.study.path, "records")
    outer.commit({})
    outer.git("submodule", "deinit", "-f", "records")
    use(lab, f'"{path}"')
    for command in ("build", "status"):
        done = lab.call(command, expect=1)
        assert "run git submodule update --init" in done.stderr
        assert "removed" not in done.stdout
    lab.edit(f'"{path}"', f'{{ path = "{path}", url = "{lab.study.path.as_uri()}" }}')
    lab.call("build", "--strict")


@pytest.mark.parametrize(
    ("remote", "kind", "expected"),
    [
        ("git@github.com-work:lab/x", None, None),
        ("git@github.com-work:lab/x", "github", None),
        ("git@work.github.com:lab/x", None, None),
        ("git@gitlab.com.work:lab/x", None, None),
        ("git@gitlab.work:lab/x", None, None),
        ("git@gitlab.example.org-work:lab/x", None, None),
        ("ssh://work/lab/x", "gitea", None),
        ("me@server.example.org:repos/x.git", None, None),
        ("https://git.example.org/x.git", None, None),
        ("https://gist.github.com/abc.git", None, None),
        ("https://bitbucket.example.org/scm/lab/x.git", None, None),
        ("ssh://git@ssh.github.com:443/lab/x.git", None, "github https://github.com/lab/x"),
        ("git@gitlab.company.org:lab/x", None, "gitlab https://gitlab.company.org/lab/x"),
        ("https://my-forgejo.example.org/x", None, "gitea https://my-forgejo.example.org/x"),
        ("http://gitea:3000/x", None, "gitea http://gitea:3000/x"),
        ("git@git.example.org:lab/x.git", "gitea", "gitea https://git.example.org/lab/x"),
    ],
)
def test_only_a_known_forge_is_linked(remote, kind, expected):
    forge = find_forge(remote, kind)
    assert (forge and f"{forge.kind} {forge.url}") == expected


@pytest.mark.parametrize(
    ("remote", "written", "instead"),
    [
        ("origin", "gh:lab/x", "git@github.com:lab/x"),
        ("upstream", "https://github.com/lab/x", "git@github.com-work:lab/x"),
    ],
)
def test_links_honour_instead_of(lab, remote, written, instead):
    lab.study.git("remote", "add", remote, written)
    lab.call("build", env=settings((f"url.{instead}.insteadOf", written)))
    assert 'href="https://github.com/lab/x/blob/' in lab.read("bound.html")


def test_a_plain_server_is_linked_only_through_web(lab):
    lab.study.git("remote", "add", "origin", "me@server.example.org:x.git")
    lab.call("build")
    assert not any(b"server.example" in data for data in read_tree(lab.site).values())
    use(lab, '{ path = "study", web = "https://server.example.org/x" }')
    lab.call("build")
    assert 'href="https://server.example.org/x/blob/' in lab.read("bound.html")


def test_bitbucket_shows_the_lines_of_markdown_only_when_annotating():
    forge = find_forge("git@bitbucket.org:a/b")
    assert forge.file_url("S", "c/L 1.md", (3, 5)).endswith("/annotate/S/c/L%201.md#L%201.md-3:5")
    assert forge.file_url("S", "c/L.md").endswith("/src/S/c/L.md")
