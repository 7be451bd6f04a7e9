"""An input, an analysis and a family from outside the packages need only their registration."""

import io
import json
import os

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import field
from tests.product import ROOT, Laptop, ethostate

pytestmark = pytest.mark.browser
PLUGINS = {
    "ETHOSTATE_PLUGINS": "tests.plugins.toy_analysis, tests.plugins.toy_family",
    "PYTHONPATH": str(ROOT),
}
TEMPERATURES = "logger,time,celsius\n" + "".join(
    f"{cow},2024-05-01 0{hour}:00,{celsius}\n"
    for cow, own in {"Berta": (38.5, 39.2, 40.1, 38.9), "Clara": (38.4, 38.6, 38.5, 39.1)}.items()
    for hour, celsius in enumerate(own)
)
FINDING = "Berta was too warm most often, in 50% of its readings."
MEANS_M = (5, 200)


@pytest.fixture
def files(tmp_path):
    (tmp_path / "cows.csv").write_text(TEMPERATURES)
    rng = np.random.default_rng(1)
    means = np.take(MEANS_M, np.cumsum(rng.random(800) < 0.1) % 2)
    places = (rng.wald(means, 4 * means) * np.exp(1j * rng.normal(0, 1, 800).cumsum())).cumsum()
    walk = pd.DataFrame({"lon": places.real / 111_320 + 10, "lat": places.imag / 110_574})
    walk["time"] = pd.date_range("2024-05-01", periods=800, freq="min")
    walk.to_csv(tmp_path / "walk.csv", index=False)
    return tmp_path


def assert_recovered(parameters):
    means = parameters.loc[parameters["parameter"] == "step_mean_m", "median"]
    assert means.tolist() == pytest.approx(MEANS_M, rel=0.1)


def test_by_command(files):
    def fit(*arguments):
        run = ethostate("fit", *arguments, cwd=files, env=os.environ | PLUGINS)
        assert run.returncode == 0, run.stderr
        return run.stdout

    assert FINDING in fit("fever", "cows.csv", "--above", "39", "--out", "fevers")
    assert pd.read_csv(files / "fevers/fevers.csv")["share"].tolist() == [0.5, 0.25]
    assert FINDING in (files / "fevers/report.html").read_text(encoding="utf-8")
    fit("movement", "walk.csv", "--states", "2", "--family", "wald", "--out", "walk")
    assert_recovered(pd.read_csv(files / "walk/parameters.csv"))


@pytest.mark.thorough
def test_by_page_and_by_api(files, page):
    with Laptop(files, environment=PLUGINS) as server:
        page.goto(server.link)
        steps.upload(page, files / "cows.csv")
        expect(page.get_by_role("heading", name="Temperatures of 2 animals")).to_be_visible(
            timeout=60_000
        )
        field(page, "Too warm above", exact=False).fill("39")
        page.get_by_role("button", name="Fit", exact=True).click()
        expect(page.get_by_text(FINDING)).to_be_visible(timeout=60_000)
        expect(page.get_by_role("columnheader", name="Peak (°C)")).to_be_visible()
        assert "Hamiltonian" not in page.content()

        [cows] = server.api("GET", "datasets/")["results"]
        fit = server.await_status(server.submit(cows, above=40), "done")
        rows = server.api("GET", fit["tables"]["fevers"])["results"]
        assert (fit["verdict"], [row["share"] for row in rows]) == (None, [0.25, 0])
        assert server.session.get(fit["url"] + "study.zip?no_coordinates").ok
        assert "How often each animal was too warm" in json.dumps(server.api("GET", "schema/"))

        walk = server.upload(files / "walk.csv")
        page.goto(f"{server.address}/datasets/{walk['id']}/?model=movement")
        page.get_by_label("Number of states").fill("2")
        field(page, "Family of steps").select_option("wald")
        steps.fit(page)
        expect(page.locator("#methods")).to_contain_text("inverse Gaussian")
        fit = server.submit(walk, model="movement", states=2, family="wald")
        table = server.session.get(fit["url"] + "tables/parameters.csv").text
        assert_recovered(pd.read_csv(io.StringIO(table)))
