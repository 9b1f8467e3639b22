"""What Chromium draws for a formula, which its markup alone does not show."""

import pytest
from browser import DESKTOP, served, visiting
from support import Project

LABEL = r"\text{a label that is long enough to reach over the edges of two tiles of the screen}"
CATALOG = rf"""
[[entry]]
id = "e"
kind = "result"
title = "Sample"
definition = '$$\xrightarrow{{{LABEL}}}$$ $$\mathscr{{F}}$$ $$\mathcal{{F}}$$'
"""


@pytest.fixture(scope="module")
def tab(browser, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("font"))
    project.repo("study", {"README.md": "Nothing.\n"})
    project.catalog(CATALOG)
    project.call("build", "--strict")
    with served(project.site) as base, visiting(browser, base, viewport=DESKTOP) as tab:
        tab.goto(base + "e.html")
        tab.evaluate("document.fonts.ready")
        yield tab


def test_an_arrow_reaches_both_ends_of_its_label(tab):
    label = tab.locator("article math mtext").first.bounding_box()
    sign = tab.locator("article math mo").first.bounding_box()

    def picture(x):
        return tab.screenshot(clip={"x": x, "y": sign["y"], "width": 8, "height": sign["height"]})

    blank = picture(0)
    assert picture(8) == blank
    assert blank not in (picture(label["x"]), picture(label["x"] + label["width"] - 8))


def test_script_and_calligraphic_letters_differ(tab):
    script, calligraphic = (
        one.bounding_box()["width"] for one in tab.locator("article math mi").all()[:2]
    )
    assert script != calligraphic
