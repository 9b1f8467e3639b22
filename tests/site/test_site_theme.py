"""A user's own templates and static files."""

import re

import pytest
from editions import edition, jobs_done, page, site_files, theme_of
from support import CHECKOUT, write_files

from encyclopedia.errors import EncyclopediaError
from encyclopedia.site.filters import FILTERS

GIVEN = edition(page("one", conditions=("Finite.",)))


def overridden(folder, files):
    write_files(folder, files)
    return site_files(GIVEN, folder)


def test_one_partial_can_be_replaced(tmp_path):
    own = "\ufeff<p>{{ curated.conditions|length }} to meet</p>\r\n"
    html = overridden(tmp_path, {"sections/conditions.html": own})["one.html"].decode()
    assert "<h2>Conditions</h2>\n<p>1 to meet</p>\n</section>" in html


def test_an_override_can_build_on_the_shipped_template(tmp_path):
    own = '{% extends "default/base.html" %}{% block footer %}Ours{% endblock %}'
    files = overridden(tmp_path, {"base.html": own})
    assert b"Ours" in files["index.html"]
    assert b"Finite." in files["one.html"]


def test_static_files_are_replaced_and_added(tmp_path):
    own = {"static/icon.svg": "<svg/>", "static/custom.css": "p {}", "static/.DS_Store": ""}
    files = overridden(tmp_path, own)
    assert files["static/icon.svg"] == b"<svg/>"
    assert "static/.DS_Store" not in files
    assert b"static/custom.css" in files["one.html"]
    assert b"custom.css" not in site_files(GIVEN)["one.html"]


def test_the_digest_follows_templates_and_nothing_else(tmp_path):
    plain = theme_of(GIVEN).digest
    write_files(tmp_path, {"static/style.css": "", "notes.txt": ""})
    assert theme_of(edition(page("two")), tmp_path).digest == plain
    assert theme_of(GIVEN, tmp_path / "absent").digest == plain
    assert theme_of(edition(page("about"))).digest != plain
    write_files(tmp_path, {"404.html": ""})
    assert theme_of(GIVEN, tmp_path).digest != plain


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"\n{% for %}", "cannot be read"),
        (b"\n{{ curated.titel }}", "titel"),
        (b"\n{{ title|nothing }}", "nothing"),
        (b"\n{{ 1 // 0 }}", "by zero"),
        (b"\n\xff", "not valid UTF-8"),
        (b'\n{% include "parts/rows.html" %}', "nearest templates: parts/row.html"),
        (b'\n{% include "sections/conditions.html" %}', "includes itself"),
    ],
)
def test_a_broken_override_is_refused_with_its_line(tmp_path, source, cause):
    with pytest.raises(EncyclopediaError) as refused:
        overridden(tmp_path, {"sections/conditions.html": source})
    [problem] = refused.value.problems
    assert (problem.file, problem.line) == (str(tmp_path / "sections" / "conditions.html"), 2)
    assert cause in str(problem)


def test_an_entry_template_needs_an_article(tmp_path):
    with pytest.raises(EncyclopediaError, match="no <article>"):
        overridden(tmp_path, {"entry.html": "{{ title }}"})


def test_a_misnamed_override_gets_a_warning(tmp_path):
    used = {"404.html": '{% include "logo.html" %}', "logo.html": ""}
    write_files(tmp_path, {"sections/condition.html": "", **used})
    [note] = [
        note for _, made in jobs_done(GIVEN, theme_of(GIVEN, tmp_path)) for note in made.notes
    ]
    assert note.file == "templates/sections/condition.html"
    assert "sections/conditions.html" in note.fix


def test_the_command_uses_the_folder_beside_the_catalogue(project):
    project.catalog('[[entry]]\nid = "one"\nkind = "concept"\ntitle = "One"\n')
    project.call("build")
    write_files(project.path, {"templates/frame/footer.html": "<footer>Ours</footer>"})
    project.call("build")
    assert "<footer>Ours</footer>" in project.read("one.html")
    write_files(project.path, {"templates/frame/footer.html": "\n{{ ours }}"})
    assert "footer.html:2: error:" in project.call("build", expect=1).stderr
    assert "<footer>Ours</footer>" in project.read("one.html")


def test_the_manual_names_every_template_and_filter():
    manual = (CHECKOUT / "docs" / "templates.md").read_text(encoding="utf-8")
    templates = [name for name in theme_of(GIVEN).shipped if not name.startswith("static/")]
    named = set(re.findall("`([^`\n]+)`", manual))
    assert {*templates, *FILTERS} - named == set()
