"""The card of a linked entry, in real Chromium."""

import pytest
from browser import DESKTOP, PHONE, visiting
from editions import edition, erratum, page, stamp
from msgspec.structs import replace
from playwright.sync_api import expect
from searching import opened, violations, write_site

from encyclopedia import model as m

CARD = "#entry-preview"
PLANTED = "<img src=x onerror=alert(1)> $\\text{<img src=x onerror=alert(2)>}$"


def link(entry):
    return f"main a.entry-link[data-entry={entry}] >> nth=0"


def with_links(linking, *linked):
    links = {one.content.curated.id: one.content.curated for one in linked}
    links = {name: m.Link(name, entry.title) for name, entry in links.items()}
    return replace(linking, content=replace(linking.content, links=links))


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    line = m.Record("definition", "Curve", "**Curve.** Rates, *plotted*.", "d", (stamp(),))
    value = m.Record("measurement", "best", "0.8571", "v", (stamp(),), "value", note="0.857")
    curve = page("curve", line, title="ROC curve")
    planted = page("planted", title=PLANTED, definition=PLANTED)
    definition = r"**At most $\frac{2J}{1+J}$**, or {{best}}, on a [[curve]] or [[curve|plot]]."
    bound = with_links(page("bound", value, erratum("E1"), definition=definition), curve)
    long = page("long", definition="It goes on. " * 400)
    text = "See [[bound]], [[curve]], [[planted]]. " + "And so on. " * 150 + "Lastly [[long]]."
    home = with_links(page("home", definition=text), bound, curve, planted, long)
    fillers = [page(f"filler-{number}", definition="Some words. " * 40) for number in range(260)]
    given = edition(home, bound, curve, planted, long, *fillers)
    return write_site(tmp_path_factory.mktemp("previews"), given).as_uri() + "/"


@pytest.fixture
def tab(browser, base):
    yield from opened(browser, base, "home.html")


def test_hover_shows_title_kind_standing_and_definition(tab):
    tab.hover(link("bound"))
    expect(tab.locator(f"{CARD} .found-heading")).to_have_text("Bound result corrected")
    expect(tab.locator(CARD)).to_contain_text(", or 0.857, on a ROC curve or plot.")
    assert tab.locator(f"{CARD} mfrac").count() == 1
    assert "*" not in tab.text_content(CARD)
    tab.hover(link("curve"))
    expect(tab.locator(CARD)).to_have_text("ROC curve resultRates, plotted.")


def test_the_card_stays_under_the_pointer_and_goes_after_it(tab):
    tab.clock.install()
    tab.hover(link("bound"))
    tab.hover(CARD)
    tab.clock.run_for(2000)
    expect(tab.locator(CARD)).to_be_visible()
    tab.mouse.move(0, 0)
    expect(tab.locator(CARD)).to_have_count(0)


def test_focus_shows_it_and_escape_dismisses_it(tab):
    tab.focus(link("bound"))
    tab.keyboard.press("Tab")
    expect(tab.locator(CARD)).to_contain_text("ROC curve")
    expect(tab.locator(link("curve"))).to_have_attribute("aria-describedby", CARD[1:])
    tab.keyboard.press("Escape")
    expect(tab.locator(CARD)).to_have_count(0)
    expect(tab.locator(link("curve"))).to_be_focused()
    assert tab.get_attribute(link("curve"), "aria-describedby") is None


def test_planted_markup_stays_text(tab):
    tab.hover(link("planted"))
    expect(tab.locator(f"{CARD} .found-title")).to_contain_text("<img src=x onerror=alert(1)>")
    assert tab.locator(f"{CARD} img").count() == 0


@pytest.mark.parametrize(("scheme", "viewport"), [("dark", PHONE), ("light", DESKTOP)])
def test_cards_are_accessible_and_stay_in_view(browser, base, scheme, viewport):
    with visiting(browser, base, color_scheme=scheme, viewport=viewport) as tab:
        tab.goto(base + "home.html")
        for entry in ("bound", "long"):
            tab.hover(link(entry))
            expect(tab.locator(f"{CARD} .found-title")).to_have_text(entry.capitalize())
            box = tab.locator(CARD).bounding_box()
            assert 0 <= box["x"] <= viewport["width"] - box["width"]
            assert 0 <= box["y"] <= viewport["height"] - box["height"]
            assert violations(tab) == []
            tab.keyboard.press("Escape")
