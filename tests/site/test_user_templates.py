"""What a user's templates may rely on, through the command."""

import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from support import CHECKOUT, read_tree, write_files

MANUAL = (CHECKOUT / "docs" / "templates.md").read_text(encoding="utf-8")
OWN_SECTION = """\
<div id="terms" aria-labelledby="terms-title"><h3
id="terms-title">Terms</h3>
{% for text in curated.conditions %}
<p id="term-{{ loop.index }}"><a href="#terms">Up</a> {{ render.curated_inline(text) }}</p>
{% endfor %}
<a href="#status">Status</a></div>
"""


class Anchors(HTMLParser):
    """Each id and each link, with the number of the article that it stands in."""

    def __init__(self, html):
        super().__init__()
        self.article, self.ids, self.links = 0, [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.article += tag == "article"
        for name, value in attributes:
            if name == "id":
                self.ids.append((value, self.article))
            elif name in ("href", "aria-labelledby"):
                self.links.append(("#" * (name != "href") + value, self.article))


@pytest.mark.parametrize("own", [{}, {"templates/sections/conditions.html": OWN_SECTION}])
def test_the_page_of_all_entries_has_unique_ids_and_working_links(example, own):
    write_files(example.path, own)
    example.call("build", "--strict")
    page = Anchors(example.read("all.html"))
    articles = dict(page.ids)
    assert page.article == 19 and len(articles) == len(page.ids)
    assert (sum(name.endswith("terms-title") for name in articles) > 1) == bool(own)
    for link, article in page.links:
        path, _, anchor = link.partition("#")
        if not path:
            assert anchor in articles
            assert anchor.startswith("_") or articles[anchor] == article, link
        elif ":" not in path:
            assert (example.site / path).is_file()
            assert not anchor or f'id="{anchor}"' in example.read(path), link


def test_the_markdown_page_can_be_replaced(lab):
    lab.edit('title = "Pruning"', 'title = "A* <pruning>"')
    lab.call("build")
    html = lab.read("pruning.html")
    own = "# {{ curated.title }}\n\n{{ render.curated_md(curated.definition) }}\n\nOurs.\n"
    write_files(lab.path, {"templates/entry.md": own})
    lab.call("build", "--strict")
    assert lab.read("pruning.md") == "# A\\* &lt;pruning>\n\nDropping branches.\n\nOurs.\n"
    assert lab.read("pruning.html") == html


def test_notes_beside_the_templates_get_no_warning(lab):
    write_files(lab.path, {"templates/README.md": "Ours {{", "templates/parts/NOTES.md": "To do."})
    assert lab.call("build", "--strict").stderr == ""


def test_a_copy_of_the_released_sections_builds_the_same_pages(example, tmp_path):
    example.call("release")
    example.call("build", "--out", tmp_path / "shipped")
    copies = read_tree(Path(__file__).with_name("released_sections"))
    write_files(example.path / "templates" / "sections", copies)
    example.call("build", "--strict")
    shipped, built = read_tree(tmp_path / "shipped"), read_tree(example.site)
    pages = [name for name in shipped if name.endswith(".html")]
    assert len(copies) == 12 and len(pages) > 2 * 19
    assert [name for name in pages if built[name] != shipped[name]] == []


def rows_under(header):
    """The cells of each row of the manual's table that has this header."""
    lines = MANUAL.partition(f"{header}\n")[2].partition("\n\n")[0].split("\n")[1:]
    assert lines
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def names_in(text):
    return re.findall(r"`([a-z_.]+)(?:\([a-z, ]*\))?`", re.sub(r"`[^`]*\.html`", "", text))


def between(start, end):
    return names_in(MANUAL.partition(start)[2].partition(end)[0])


def variables_of(cell, owner=""):
    """Each variable that a cell names, with the attributes that follow it in brackets."""
    inner = dict(re.findall(r"`([a-z_.]+)`[^`(]* \((`[^()]*)\)", cell))
    outer = names_in(re.sub(r" \([^()]*\)", "", cell))
    return {owner + name: names_in(inner.get(name, "")) for name in outer}


def variables_of_an_entry():
    wanted = {
        "site": between("gets `site` (", ")"),
        "entry.content.records": between("A record has", ". "),
        "entry.newest_stamp": between("A stamp has", ". "),
        "cited": ["text", "bibtex", "markdown", "latex"],
        **{name: [] for name in ("custom_style", "pages.about", "title", "root")},
    }
    for variables, meaning in rows_under("gets:\n\n| Variable | Is |"):
        names = names_in(variables)
        wanted |= {name: [] for name in names if name not in wanted}
        wanted |= {f"{names[0]}.{name}": [] for name in names_in(meaning) if len(names) == 1}
    for _, cell in rows_under("| Template | Reads from `entry` |"):
        cell, _, of_groups = cell.partition(": groups of")
        if not cell.startswith("Nothing"):
            wanted |= variables_of(cell, "entry.")
        if of_groups:
            wanted[f"entry.{names_in(cell)[0]}"] = names_in(of_groups)
    return wanted


def probe(template, variables):
    """The shipped template, after lines that fail if a variable or an attribute is undefined."""
    lines = []
    for name, attributes in variables.items():
        lines.append(f"{{% if {name} %}}")
        if name == "repos":
            lines.append("{% set one = (dict(repos).values()|first)[0] %}")
        else:
            is_list = f"{name} is sequence and {name} is not mapping"
            lines.append(f"{{% set one = {name}[0] if {is_list} else {name} %}}")
        lines += [f"{{% if one.{attribute} %}}{{% endif %}}" for attribute in attributes]
        lines.append("{% endif %}")
    return "\n".join([*lines, f'{{% include "default/{template}" %}}Probed'])


def test_the_variables_in_the_manual_are_there(example):
    wanted = {"entry.html": variables_of_an_entry()}
    for templates, _, cell in rows_under("| Template | Makes | Further variables |"):
        for template in re.findall("`(.+?)`", templates):
            if template not in ("base.html", "list.html", "entry.html"):
                wanted[template] = variables_of(cell)
    wanted["lists/index.html"] |= {"name": [], "browse": [], "title": [], "root": []}
    assert len(wanted) > 14 and len(wanted["entry.html"]) > 50
    write_files(example.path / "templates", {name: probe(name, wanted[name]) for name in wanted})
    example.call("release")
    example.call("build", "--strict")
    for name in ("youden-f1-bound.html", "index.html", "ledger.html", "corrections.xml"):
        assert example.read(name).endswith("Probed")
