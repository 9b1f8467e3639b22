"""A page gives lines as they were at the stamp, and a warning gives them as they are today."""

from support import Project


def test_a_reference_shows_the_lines_and_the_name_of_its_commit(tmp_path):
    project = Project(tmp_path)
    study = project.repo("study")
    first = study.commit({"old.txt": "one\ntwo\nthree\nfour\nfive\n"})
    study.commit({"old.txt": None, "new.txt": "one\ntwo\nthree\nfour\nfive\n"})
    last = study.replace("new.txt", "one\n", "zero\none\n")
    project.catalog("""
        [[entry]]
        id = "e"
        kind = "concept"
        title = "E"
        definition = "See `study/new.txt:3-4` and `study/new.txt:1`."
    """)
    project.call("build")
    shown = f"See `study/old.txt:2-3` ({first[:7]}) and `study/new.txt:1` ({last[:7]})."
    assert shown in project.read("e.md")


def test_a_warning_follows_its_line_without_the_page_being_made_again(tmp_path):
    project, text = Project(tmp_path), "## E1\n\nFine.\n\nBut $\\nosuch$ is not.\n"
    study = project.repo("study", {"old.md": text})
    study.commit({"old.md": None, "new.md": text})
    project.catalog("""
        [[entry]]
        id = "e"
        kind = "result"
        title = "E"
        errata = [{ repo = "study", file = "new.md", match = "^## E1" }]
    """)
    assert "study/new.md:5: warning" in project.call("build").stderr
    made = (project.site / "e.html").stat().st_mtime_ns
    study.commit({"new.md": "# Errata\n\n" + text})
    assert "study/new.md:7: warning" in project.call("build").stderr
    assert (project.site / "e.html").stat().st_mtime_ns == made
