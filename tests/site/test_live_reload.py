"""`encyclopedia serve`, with its pages open in real Chromium."""

import pytest
from browser import visiting
from playwright.sync_api import expect
from searching import found, violations
from serving import running
from support import COMMAND, LEDGER_HEAD, write_files

PANEL = "#build-problems"
SLOW = {"timeout": 30_000}
ENTRY = """
    [[entry]]
    id = "bound"
    kind = "result"
    title = "Bound"
    definition = "{definition}"
    ledger = ["{row}"]
"""


def catalog(project, definition="As first written.", row="CL-1"):
    project.catalog(ENTRY.format(definition=definition, row=row))


def ledger(claim):
    return {"claims/LEDGER.md": f"{LEDGER_HEAD}| CL-1 | {claim} | [proved] |\n"}


@pytest.fixture
def study(project):
    repo = project.repo("study", ledger("It holds."))
    catalog(project)
    return repo


def serving(project):
    return running([*COMMAND, "serve", "--port", "0"], project.path)


def test_pages_follow_the_catalogue_templates_records_and_commits(browser, project, study):
    with serving(project) as server, visiting(browser, server.address) as tab:
        tab.goto(server.address + "bound.html")
        main = tab.locator("main")
        catalog(project, "As rewritten.")
        expect(main).to_contain_text("As rewritten.", **SLOW)
        assert found(tab, "rewritten") == ["bound"]

        write_files(project.path, {"templates/sections/status.html": "<p>Our own status</p>"})
        expect(main).to_contain_text("Our own status", **SLOW)

        write_files(study.path, ledger("It holds for now."))
        expect(main).to_contain_text("It holds for now.", **SLOW)
        expect(main).to_contain_text("uncommitted")

        commit = study.commit({})
        expect(main).to_contain_text(commit[:7], **SLOW)
        expect(main).not_to_contain_text("uncommitted")
    assert not project.site.exists()


def test_an_error_shows_as_text_over_the_last_good_page(browser, project, study):
    with serving(project) as server, visiting(browser, server.address) as tab:
        tab.goto(server.address + "bound.html")
        catalog(project, row="<img src=x>")
        expect(tab.locator(PANEL)).to_contain_text('no ledger row "<img src=x>"', **SLOW)
        expect(tab.locator("main")).to_contain_text("It holds.")
        assert tab.locator(f"{PANEL} img").count() == 0
        assert violations(tab) == []
        catalog(project)
        expect(tab.locator(PANEL)).to_have_count(0, **SLOW)


def test_a_first_build_that_fails_recovers_in_many_tabs(browser, project, study):
    write_files(project.path, {"entries.toml": "[[entry]\n"})
    with serving(project) as server, browser.new_context() as context:
        # More than the six connections that a browser keeps to one host.
        tabs = [context.new_page() for _ in range(7)]
        for tab in tabs:
            tab.goto(server.address + "bound.html")
            expect(tab.locator(PANEL)).to_contain_text("entries.toml:1: error", **SLOW)
        catalog(project)
        for tab in tabs:
            expect(tab.locator("main")).to_contain_text("It holds.", **SLOW)
            expect(tab.locator(PANEL)).to_have_count(0)


def test_a_replaced_bundle_is_read_again(project, study):
    study.git("bundle", "create", "../study.bundle", "HEAD", "main")
    entry = ENTRY.format(definition="Bundled.", row="CL-1")
    project.catalog(entry + '\n[repos]\nstudy = "study.bundle"\n')
    with serving(project) as server:
        server.shows("It holds.", "/bound.html")
        study.commit(ledger("It was bundled anew."))
        study.git("bundle", "create", "../study.bundle", "HEAD", "main")
        server.shows("It was bundled anew.", "/bound.html")


def test_a_built_site_has_no_reload_script(project, study):
    project.run("build")
    assert not list(project.site.rglob("reload.js"))
    assert "reload.js" not in project.read("bound.html")
