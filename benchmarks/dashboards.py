"""How soon a dashboard is usable, in headless Chromium with software rendering and a warm cache.

Each is opened three times, and the first finds the server's own cache empty. It is timed until its
first figure is drawn, and until the page next answers, which may wait for the second figure. The
browser has a profile on disk, as a person's has. The long study is decoded by the eagles' fit,
which gives the same tables as a fit of its own. Run nothing beside it:

    python -m benchmarks.dashboards
"""

import shutil
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from analysis.simulation import EXAMPLES, eagles, hens
from benchmarks.measuring import describe_machine
from tests.browser.conftest import FLAGS
from tests.browser.steps import drawn_charts
from tests.product import Laptop


def upload(server, name, table):
    table.to_csv(path := server.folder / f"{name}.csv", index=False)
    return server.upload(path)


_NOTE_FIRST_DRAWN = """new MutationObserver(() => {
  if (document.querySelector(".plot").ariaBusy === "false") window.drawn ??= performance.now();
}).observe(document, {subtree: true, attributeFilter: ["aria-busy"]})"""


def open_dashboard(page, url):
    page.goto("about:blank")
    began = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.locator(".chart .plot").first.scroll_into_view_if_needed()
    drawn_ms = page.wait_for_function("() => window.drawn", polling=20).json_value()
    return f"{drawn_ms / 1000:.1f}/{time.perf_counter() - began:.1f}"


print(describe_machine())
with (
    tempfile.TemporaryDirectory() as folder,
    Laptop(Path(folder)) as server,
    sync_playwright() as playwright,
):
    studies = {"small": EXAMPLES["eagles"](), "eagles": eagles(1), "hens": hens(1)}
    fits = {
        name: server.await_status(server.submit(upload(server, name, it.table)), "done")
        for name, it in studies.items()
    }
    long = upload(server, "long", eagles(2, segments=6500, steps=500_000).table)
    applied = server.api(
        "POST", "fits/", json={"dataset": long["id"], "earlier": fits["eagles"]["id"]}
    )
    fits["500,000 steps"] = server.await_status(applied, "done")

    page = playwright.chromium.launch_persistent_context(
        Path(folder) / "profile",
        executable_path=shutil.which("chromium"),
        args=FLAGS,
        viewport={"width": 1280, "height": 900},
    ).new_page()
    page.add_init_script(_NOTE_FIRST_DRAWN)
    page.goto(server.link)
    # Chromium keeps Plotly compiled from the third visit on.
    small = f"{server.address}/fits/{fits.pop('small')['id']}/"
    print("A new browser's first visits:", *(open_dashboard(page, small) for _ in range(3)), "s")
    for name, fit in fits.items():
        seconds = [open_dashboard(page, f"{server.address}/fits/{fit['id']}/") for _ in range(3)]
        count = len(drawn_charts(page))
        sizes = page.evaluate(
            "performance.getEntriesByType('resource').filter(it => "
            "it.name.includes('/figures/')).map(it => it.decodedBodySize)"
        )
        print(
            f"{name:14} drawn/answering after",
            *seconds,
            f"s; {count} figures, {sum(sizes) / 1e6:.2f} MB",
        )
