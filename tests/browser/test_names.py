"""Whatever people call things, it stays text. The page fixture fails on any other host."""

import csv
import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.steps import download, drawn_charts
from tests.product import Laptop
from tests.system.lab import Lab

pytestmark = [pytest.mark.browser, pytest.mark.servers]
SCRIPT, LINK, FORMULA = "<script>alert(1)</script>", "<a href='/evil'>x</a>", "=cmd()"


def assert_all_text(page, *names):
    drawn_charts(page)
    assert page.locator("a[href='/evil'], svg a, img[src=x]").count() == 0
    assert not any(text == "alert(1)" for text in page.locator("script").all_text_contents())
    for name in names:
        assert name in page.locator("main").text_content()


@pytest.mark.parametrize("set_up", [pytest.param(Laptop, marks=pytest.mark.thorough), Lab])
def test_names_stay_text_in_pages_figures_file_names_and_exports(
    set_up, page, example_files, tmp_path
):
    table = pd.read_csv(example_files / "hens.csv").rename(columns={"pen": LINK})
    table = table.replace({"nest": SCRIPT, "litter": FORMULA, "hen-001": LINK, "pen-1": FORMULA})
    name = "=cmd() <img src=x>;.csv"
    table.to_csv(tmp_path / name, index=False)
    with set_up(tmp_path) as server:
        dataset = server.upload(tmp_path / name)
        server.api("PATCH", f"projects/{dataset['project']}/", json={"name": SCRIPT + LINK})
        fit = server.await_status(server.submit(dataset, treatment=[LINK]), "done")
        page.goto(server.run("link", "--port", server.address.split(":")[-1]).stdout)
        for path in ("", "people/", "delete/"):
            page.goto(f"{server.address}/projects/{dataset['project']}/{path}")
            assert_all_text(page, SCRIPT, LINK)
        for path in (f"datasets/{dataset['id']}/", f"fits/{fit['id']}/"):
            policy = page.goto(f"{server.address}/{path}").headers["content-security-policy"]
            assert policy.startswith("default-src 'self';")
            assert_all_text(page, SCRIPT, LINK, name)
        assert FORMULA in page.locator("#budget_by .xaxislayer-above text").all_text_contents()
        report = download(page, "The report", tmp_path)

        original = server.session.get(dataset["files"][0]["url"]).headers
        assert original["Content-Disposition"] == f'attachment; filename="{name}"'
        assert original["Content-Type"] == "application/octet-stream"
        exports = "".join(
            server.session.get(url[:-1] + ".csv").text for url in fit["tables"].values()
        )
        cells = {cell for row in csv.reader(io.StringIO(exports)) for cell in row}
        assert f"'{FORMULA}" in cells
        assert not any(cell.startswith("=") for cell in cells)

        page.goto(f"{server.address}/api/v1/docs/")
        expect(page.get_by_text("/api/v1/fits/plan/")).to_be_visible()
        for path in ("admin/projects/project/", "health/", "account/", "tokens/"):
            assert page.goto(f"{server.address}/{path}").ok
    page.goto(report.as_uri())
    assert_all_text(page, SCRIPT, LINK, name)
