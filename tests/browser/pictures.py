"""Follows the tutorials, and saves the manual's pictures.

python -m tests.browser.pictures [PAGE.md...]
"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.conftest import FLAGS
from tests.browser.steps import charts_in_view
from tests.browser.tutorials import TUTORIALS
from tests.product import ROOT, Laptop

FOLDER = ROOT / "docs" / "pictures"


def picture_taker(page):
    def seen(name, part=None):
        charts_in_view(page)
        page.mouse.move(0, 0)
        page.evaluate("scrollTo(0, 0)")
        # The bars that stay in view would lie across a part that is scrolled to.
        still = ".tabs, #player { position: static !important; }"
        (part or page).screenshot(path=FOLDER / f"{name}.png", style=still)

    return seen


if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        for name in sys.argv[1:] or TUTORIALS:
            with tempfile.TemporaryDirectory() as folder, Laptop(Path(folder)) as server:
                page = browser.new_page(viewport={"width": 1280, "height": 860})
                page.set_default_timeout(30_000)
                page.goto(server.link)
                TUTORIALS[name](page, picture_taker(page))
                page.close()
