"""What no page may show, found in the browser as a reader would meet it."""

import re

from tests.browser.steps import assert_accessible, charts_in_view, sections
from tests.product import ROOT

LAPTOP, TABLET, PHONE = (
    {"width": width, "height": height} for width, height in [(1280, 900), (820, 1180), (390, 844)]
)
_CODE = re.compile(
    r"\w_thermal|\bstate_\d|any_flight|time_of_day|\w\[\w[^]]*\]|\de[+-]\d\d|\b0\.000000\b"
    r"|\d,\d{3}(?:\.\d+)? (?:min|minutes|s)\b"
)
_LOOK = (ROOT / "tests/browser/looks.js").read_text()


def faults_in_view(page):
    charts_in_view(page)
    text, faults = page.evaluate(_LOOK)
    return faults + [f"code: {it[0]}" for it in _CODE.finditer(text)]


def assert_fit_to_be_seen(page):
    """In each of the page's sections."""
    for _ in sections(page):
        assert faults_in_view(page) == []
        assert_accessible(page)
