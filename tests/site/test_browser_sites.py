"""Whole sites in Chromium: accessible, narrow enough for a phone, and with no broken link."""

from html.parser import HTMLParser
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from browser import DESKTOP, PHONE, served, visiting
from editions import full_edition, site_files
from playwright.sync_api import expect
from support import needs_shared, write_files

# One page of each kind. The sample has those that the example lacks.
AUDITED = {
    "example": [
        "youden-f1-bound",
        "index",
        "ledger",
        "corrections",
        "checked",
        "provenance",
        "all",
    ],
    "sample": [
        *("bound", "other", "bound/bbbbbbbbbbbb", "gone/aaaaaaaaaaaa", "about", "404"),
        *("kinds", "volumes", "chapters", "reading-map"),
    ],
    "real": ["causal-erasure", "gradient-compression"],
}


@pytest.fixture(
    scope="module", params=["sample", "example", pytest.param("real", marks=needs_shared)]
)
def site(request, tmp_path_factory):
    if request.param == "example":
        return request.param, request.getfixturevalue("example_site").site
    if request.param == "real":
        return request.param, request.getfixturevalue("real_site")
    folder = tmp_path_factory.mktemp("sample")
    write_files(folder, site_files(full_edition()))
    return request.param, folder


class Outline(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links, self.redirects = [], [], False
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.ids += [value for name, value in attributes if name == "id"]
        self.links += [value for name, value in attributes if name in ("href", "src")]
        self.redirects |= ("http-equiv", "refresh") in attributes


def outlines(folder):
    paths = sorted(folder.rglob("*.html"))
    return {path.relative_to(folder).as_posix(): Outline(path) for path in paths}


def test_no_link_or_anchor_is_broken(site):
    _, folder = site
    pages, broken = outlines(folder), []
    for name, page in pages.items():
        assert len(page.ids) == len(set(page.ids)), name
        for link in page.links:
            if urlsplit(link).scheme or (name, link) == ("404.html", "/"):
                continue
            target = urlsplit(urljoin(f"/top/{name}", link))
            path = unquote(target.path).removeprefix("/top/")
            there = not path.startswith("/") and (folder / path).is_file()
            if not there or (target.fragment and unquote(target.fragment) not in pages[path].ids):
                broken.append((name, link))
    assert broken == []


def test_no_page_scrolls_sideways_or_logs_an_error(browser, site):
    _, folder = site
    names = [name for name, page in outlines(folder).items() if not page.redirects]
    width = "document.fonts.ready.then(() => document.documentElement.scrollWidth)"
    with served(folder, "/lab/") as base, visiting(browser, base, viewport=PHONE) as tab:
        for name in names:
            tab.goto(base + name)
            assert tab.evaluate(width) == PHONE["width"], name


@pytest.mark.parametrize(("theme", "viewport"), [("light", DESKTOP), ("dark", PHONE)])
def test_axe_finds_no_violation(browser, site, theme, viewport):
    kind, folder = site
    found = []
    options = {"color_scheme": theme, "viewport": viewport}
    with served(folder) as base, visiting(browser, base, **options) as tab:
        for name in AUDITED[kind]:
            tab.goto(f"{base}{name}.html")
            tab.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
            found += [
                (name, violation["id"], node["html"][:200])
                for violation in Axe().run(tab).response["violations"]
                for node in violation["nodes"][:2]
            ]
    assert found == []


def test_the_first_screen_of_a_phone_answers_three_questions(browser, example_site):
    with served(example_site.site) as base, visiting(browser, base, viewport=PHONE) as tab:
        tab.goto(base + "youden-f1-bound.html")
        for part in (".definition", ".notice.correction"):
            expect(tab.locator(part)).to_be_in_viewport(ratio=1)
        expect(tab.locator("header .standing a").first).to_be_in_viewport(ratio=1)
        tab.locator(".notice.correction a").first.click()
        expect(tab.locator(".block:target")).to_be_in_viewport()
