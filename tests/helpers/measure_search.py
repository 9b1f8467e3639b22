"""What a first query loads in Chromium: python tests/measure_search.py SITE QUERY..."""

import shutil
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from playwright.sync_api import sync_playwright
from searching import ask


def measure(browser, site, query):
    with browser.new_page() as tab:
        tab.goto((site / "about.html").as_uri(), wait_until="networkidle")
        files = []
        tab.on("request", lambda sent: files.append(Path(url2pathname(urlsplit(sent.url).path))))
        status = ask(tab, query)
        tab.evaluate("document.fonts.ready")
    size = sum(file.stat().st_size for file in files)
    return f"{size / 1000:5.0f} KB in {len(files):3} files  {query}: {status}"


if __name__ == "__main__":
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for query in sys.argv[2:]:
            print(measure(chromium, Path(sys.argv[1]).resolve(), query))
