"""Each of the manual's tutorials from a fresh start. The page fixture fails on any error."""

import re

import pytest

from tests.browser.looks import PHONE, TABLET, assert_fit_to_be_seen, faults_in_view
from tests.browser.steps import assert_accessible, sections
from tests.browser.tutorials import TUTORIALS
from tests.product import ROOT

pytestmark = pytest.mark.browser
_ALWAYS = ("gps-tutorial.md", "ethogram-tutorial.md")


@pytest.mark.parametrize(
    "name",
    [pytest.param(it, marks=() if it in _ALWAYS else pytest.mark.thorough) for it in TUTORIALS],
)
def test_a_tutorial_can_be_followed_and_has_these_pictures(name, server, page):
    pictures, dashboards = [], []

    def seen(picture, part=None):
        pictures.append(picture)
        assert faults_in_view(page) == []
        assert_accessible(page)
        if "/fits/" in page.url:
            dashboards.append(page.url.partition("#")[0])

    page.goto(server.link)
    TUTORIALS[name](page, seen)
    assert pictures == re.findall(r"\(pictures/(.*)\.png\)", (ROOT / "docs" / name).read_text())

    page.goto(f"{server.address}/manual/{name}")
    assert page.locator("article img").evaluate_all("all => all.every(it => it.naturalWidth)")
    assert_accessible(page)
    page.goto(dashboards[0])
    assert_fit_to_be_seen(page)


@pytest.mark.thorough
@pytest.mark.parametrize("example", ["eagles", "hens"])
def test_pages_suit_a_tablet_and_a_phone(example, server, page, example_files):
    dataset = server.upload(example_files / f"{example}.csv")
    spec = {"treatment": ["diet"]} if example == "hens" else {}
    fit = server.await_status(server.submit(dataset, **spec), "done")
    page.goto(server.link)
    for size in (TABLET, PHONE):
        page.set_viewport_size(size)
        for path in ("", f"datasets/{dataset['id']}/", f"fits/{fit['id']}/", "manual/files.md"):
            page.goto(f"{server.address}/{path}")
            for _ in sections(page) if path != "manual/files.md" else ():
                assert faults_in_view(page) == []
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
