"""Headless Chromium, from pressing Fit until the dashboard's first figure is drawn."""

import contextlib
import shutil
import time

from playwright.sync_api import sync_playwright

from benchmarks.speed.by_api import PAUSE_S
from benchmarks.speed.timing import Timing
from tests.browser.conftest import FLAGS


@contextlib.contextmanager
def signed_in(server):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch_persistent_context(
            server.folder / "profile", executable_path=shutil.which("chromium"), args=FLAGS
        ).new_page()
        page.set_default_timeout(1_800_000)
        page.goto(server.link)
        yield page


def time_page(task, server, page, fits):
    """On the dataset that the API was given, with another seed, or that fit would be shown."""
    spec = task.spec | {"seed": task.seed + 1}
    query = f"model={spec.pop('model')}"
    query += f"&earlier={fits[task.case.earlier]['id']}" if task.case.earlier else ""
    page.goto(f"{server.address}/datasets/{fits[task.name]['dataset']}/?{query}")
    page.locator("#choices details").evaluate_all("all => all.forEach(it => it.open = true)")
    for name, value in spec.items():
        fields = page.locator(f"#choices [name={name}]")
        if isinstance(value, list):
            for each in value:
                fields.and_(page.locator(f"[value={each}]")).check()
        elif value is True:
            fields.check()
        elif fields.evaluate("field => field.tagName") == "SELECT":
            fields.select_option(value)
        else:
            fields.fill(str(value))
    time.sleep(PAUSE_S)
    began = time.perf_counter()
    page.get_by_role("button", name="Fit", exact=True).click()
    page.locator(".findings, .notice.error:visible").first.wait_for()
    page.locator(".chart .plot").first.scroll_into_view_if_needed()
    page.locator(".chart .plot[aria-busy=false]").first.wait_for()
    seconds = time.perf_counter() - began
    summary = server.api("GET", f"fits/{page.url.split('/')[4]}/")["summary"]
    page.goto("about:blank")
    return Timing(seconds, summary)
