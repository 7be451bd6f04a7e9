import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.product import Laptop

FLAGS = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--use-angle=swiftshader", "--enable-unsafe-swiftshader"),
]


@pytest.fixture
def server(tmp_path):
    with Laptop(tmp_path) as server:
        yield server


@pytest.fixture
def page():
    """Fails the test on any error in the console, and on any request to another host."""
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert chromium, "Install Chromium, or set CHROMIUM to its path."
    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "console",
            lambda line: line.type == "error" and faults.append((line.text, line.location)),
        )
        own = ("http://127.0.0.1:", "file:", "data:", "blob:")
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        yield page
        browser.close()
    assert faults == []
