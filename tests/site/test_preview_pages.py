"""What the pages of `serve` say of slips, lost pages, uncommitted text and a stopped server."""

import pytest
from browser import DESKTOP, PHONE
from playwright.sync_api import expect
from searching import violations
from serving import running
from support import COMMAND, LEDGER_HEAD, write_files

PANEL = "#build-problems"
SLOW = {"timeout": 30_000}
CATALOG = """\
site = { title = "Sample", url = "https://example.org/a&b/" }
repos = { study = "study" }
ledger = { repo = "study", file = "LEDGER.md" }

[[entry]]
id = "bound"
kind = "result"
title = "Bound"
definition = "A ceiling."
ledger = ["CL-1"]
"""
LOOKS = [(view, scheme) for view in (PHONE, DESKTOP) for scheme in ("light", "dark")]


def ledger(word):
    return {"LEDGER.md": f"{LEDGER_HEAD}| CL-1 | It holds. | [{word}] |\n"}


@pytest.fixture
def study(project):
    write_files(project.path, {"entries.toml": CATALOG})
    return project.repo("study", ledger("proved"))


@pytest.fixture
def tab(browser):
    """A 404 and a stopped server are errors in the console, which `visiting` forbids."""
    with browser.new_context() as context:
        yield context.new_page()


def serving(project, port=0):
    return running([*COMMAND, "serve", "--port", port], project.path)


def check_looks(tab, selector):
    for viewport, scheme in LOOKS:
        tab.set_viewport_size(viewport)
        tab.emulate_media(color_scheme=scheme)
        expect(tab.locator(selector)).to_be_in_viewport(ratio=1)
        assert violations(tab) == []


def test_a_page_says_that_the_server_has_stopped_until_it_is_back(tab, project, study):
    with serving(project) as server:
        tab.goto(server.address + "bound.html")
        write_files(project.path, {"entries.toml": CATALOG.replace('"Bound"', '"Bound')})
        expect(tab.locator(PANEL)).to_contain_text("entries.toml:8: error", **SLOW)
        expect(tab.locator(PANEL)).to_contain_text("add the closing quote")
    expect(tab.locator(PANEL)).to_contain_text("server has stopped", **SLOW)
    check_looks(tab, PANEL)
    write_files(project.path, {"entries.toml": CATALOG.replace("A ceiling", "A roof")})
    with serving(project, server.port):
        expect(tab.locator("main")).to_contain_text("A roof.", **SLOW)
        expect(tab.locator(PANEL)).to_have_count(0)


def test_the_404_page_leads_back_into_the_preview(tab, project, study):
    with serving(project) as server:
        assert "example.org" not in server.get("/404.html").text
        assert tab.goto(server.address + "deep/lost.html").status == 404
        check_looks(tab, "main")
        expect(tab.get_by_role("link")).to_have_attribute("href", "/")
        tab.get_by_role("link").click()
        expect(tab.get_by_role("link", name="Bound")).to_be_visible()
