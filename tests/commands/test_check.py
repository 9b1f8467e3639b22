"""`check` and `ack`: a passage stays stale until it is reread."""

import pytest
from support import read_tree, write_files

CITING = "# Chapter 6\n\nSee @enc:pruning.\n\n`[@enc:pruning]` <!-- [@enc:pruning] -->\n"
STALE = [("chapters/ch05.md", 9), ("chapters/ch06.md", 3)]


@pytest.fixture
def stale(lab):
    lab.book.commit({"chapters/ch06.md": CITING})
    lab.call("release")
    lab.call("check")
    lab.refute()
    return lab


def found(lab, *arguments):
    findings = lab.json("check", *arguments, expect=1)["findings"]
    return [(finding["path"], finding["line"]) for finding in findings]


def test_stale_until_acknowledged(stale):
    lines = stale.call("check", expect=1).stdout.splitlines()
    assert [line.split(": ")[0] for line in lines] == [f"book/{path}:{n}" for path, n in STALE]
    assert "refuted or corrected" in lines[0]
    stale.call("release")
    assert found(stale) == STALE
    stale.call("ack", "pruning", "--in", "book/chapters/ch05.md")
    assert found(stale) == STALE[1:]
    stale.call("ack", "pruning")
    stale.call("check")


def test_an_ack_may_come_before_the_release(stale):
    stale.call("ack", "pruning")
    assert stale.json("status")["reread"] == []
    stale.call("release")
    stale.call("check")


def test_moving_a_passage_or_renaming_its_chapter_does_not_clear_it(stale):
    stale.call("release")
    stale.book.replace("chapters/ch05.md", "Bounds\n", "Bounds\n\nNew.\n")
    stale.book.commit({"chapters/ch06.md": None, "chapters/ch07.md": CITING})
    stale.call("release")
    assert found(stale) == [("chapters/ch05.md", 11), ("chapters/ch07.md", 3)]


def test_a_release_takes_a_new_chapter_as_read(stale):
    stale.book.commit({"chapters/ch07.md": CITING})
    assert found(stale) == [*STALE, ("chapters/ch07.md", 3)]
    stale.call("release")
    assert found(stale) == STALE


def test_with_no_lock_nothing_is_stale_and_check_writes_nothing(lab):
    lab.refute()
    before = read_tree(lab.path)
    lab.call("check")
    assert read_tree(lab.path) == before
    assert "nothing is released" in lab.call("ack", "bound", expect=1).stderr


def test_an_unknown_key_in_the_work_tree(lab):
    write_files(
        lab.book.path, {"chapters/ch09.tex": "% \\cite{enc:no}\n\\citep[p.~2]{a,enc:bond}\n"}
    )
    lab.call("dismiss", "--all")
    lab.call("check")
    actions = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(lab.book.path)}
    assert lab.call("check", "--worktree", expect=1, env=actions).stdout.splitlines() == [
        'book/chapters/ch09.tex:2: unknown citation "enc:bond"; nearest ids: bound',
        '::error file=chapters/ch09.tex,line=2::unknown citation "enc:bond"; nearest ids: bound',
    ]
    lab.book.commit({})
    assert found(lab) == [("chapters/ch09.tex", 2)]


def test_an_absent_book_fails_the_check_but_not_the_build(lab):
    lab.edit('book = "book"', 'book = "nowhere"\n[book]\nrepo = "book"')
    lab.edit('glossary = "Bound"\nequations = ["5.4"]', "")
    lab.call("build")
    assert 'error: repository "book"' in lab.call("check", expect=1).stderr


def test_a_frozen_revision_that_was_edited_or_lost(lab):
    lab.call("release")
    (file,) = lab.path.glob("revisions/pruning/*.json")
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    lab.call("check")
    file.write_bytes(file.read_bytes().replace(b"is safe", b"is risky"))
    name = f"revisions/pruning/{file.name}"
    assert f"{name}: error" in lab.call("check", expect=1).stderr
    assert "edited" in lab.call("build", expect=1).stderr
    file.unlink()
    assert found(lab) == [(name, None)]
