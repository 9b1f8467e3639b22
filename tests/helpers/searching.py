"""A reader at the search field."""

from browser import visiting
from editions import site_files
from support import write_files

FIELD = "#search input"
OPTIONS = "#search a[role=option]"
# Playwright's own waiting polls, which is slower than the search.
_ASK = """query => new Promise(answered => {
    const field = document.querySelector("#search input");
    const status = document.querySelector(".search-status");
    const observer = new MutationObserver(() => status.textContent && answered(status.textContent));
    observer.observe(status, { childList: true });
    setTimeout(answered, 30000, "no answer came");
    field.focus();
    field.select();
    document.execCommand("insertText", false, query);
})"""


def write_site(folder, edition):
    write_files(folder, site_files(edition))
    return folder


def ask(tab, query):
    """Type a query, and wait for its answer. Gives the status line."""
    return tab.evaluate(_ASK, query)


def found(tab, query):
    """The ids of the entries on the first page of results, in their order."""
    ask(tab, query)
    addresses = tab.eval_on_selector_all(OPTIONS, "all => all.map(each => each.href)")
    return [address.rpartition("/")[2].partition(".html")[0] for address in addresses]


def opened(browser, base, name="index.html", **options):
    """For a fixture to yield from."""
    with visiting(browser, base, **options) as tab:
        tab.goto(base + name)
        yield tab


def violations(tab):
    from axe_playwright_python.sync_playwright import Axe

    # Without preload, since axe cannot fetch a style sheet from file://.
    options = {"preload": False, "resultTypes": ["violations"]}
    faults = Axe().run(tab, options=options).response["violations"]
    return [(fault["id"], node["html"]) for fault in faults for node in fault["nodes"]]
