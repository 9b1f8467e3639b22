"""GitHub can place what `check` prints under the documented workflow."""

from support import call


def test_paths_start_at_the_top_of_the_workflows_repository(lab):
    catalog = (lab.path / "entries.toml").read_text(encoding="utf-8")
    catalog = catalog.replace('"study"\nbook = "book"', '"../../study"\nbook = ".."')
    lab.book.commit({"enc/entries.toml": f"typo = 1\n{catalog}", "chapters/ch06.md": "[@enc:no]\n"})
    for name in ("study", "book"):
        lab.repos[name].git("remote", "add", "origin", f"https://github.com/Lab/{name}")
    lab.study.commit({"results/run.json": "{\n,"})
    env = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_WORKSPACE": str(lab.path),
        "GITHUB_REPOSITORY": "lab/book",
    }
    said = call("check", cwd=lab.book.path / "enc", env=env, expect=1).stdout
    assert "::error file=chapters/ch06.md,line=1::unknown citation" in said
    assert "::warning file=enc/entries.toml,line=1::" in said
    assert "::error::../../study/results/run.json:2: " in said
