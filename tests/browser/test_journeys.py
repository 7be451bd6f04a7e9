import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.steps import coloured_pixels_in_3d, download, drawn_charts, fit, upload

pytestmark = pytest.mark.browser

FLIGHT_CHARTS = ["track_3d", "plan", "budget", "budget_by"]
SURVIVAL_CHARTS = ["budget", "budget_by", "transitions", "survival", "hazards"]


def test_from_the_gps_example_to_a_dashboard_and_an_offline_report(server, page, tmp_path):
    page.goto(server.link)
    page.get_by_role("button", name="Example GPS tracks").click()
    assert fit(page) == FLIGHT_CHARTS
    first_bird = coloured_pixels_in_3d(page)
    assert first_bird > 500
    expect(page.locator("[data-title^=Share]")).to_have_count(0)
    page.locator("#track_3d select").select_option("bird-02")
    drawn_charts(page)
    assert 500 < coloured_pixels_in_3d(page) != first_bird

    page.goto(download(page, "report.html", tmp_path).as_uri())
    assert drawn_charts(page) == FLIGHT_CHARTS
    assert coloured_pixels_in_3d(page) > 500


def test_from_an_ethogram_with_an_unknown_column_to_a_dashboard(
    server, page, example_files, tmp_path
):
    table = pd.read_csv(example_files / "hens.csv").rename(columns={"zone": "Ort"})
    table.to_csv(tmp_path / "hens.csv", index=False)
    page.goto(server.link)
    upload(page, tmp_path / "hens.csv")
    expect(page.get_by_role("alert")).to_contain_text("the behaviour", timeout=60_000)
    page.get_by_label("Behaviour", exact=True).select_option("Ort")
    page.get_by_role("button", name="Read again").click()
    assert fit(page) == SURVIVAL_CHARTS


@pytest.mark.reference
def test_real_vultures_and_flies_converge_with_default_settings(shared, server, page, tmp_path):
    page.goto(server.link)
    upload(page, shared / "gps/vultures.csv")
    assert fit(page) == FLIGHT_CHARTS
    expect(page.get_by_text("steps of 240 s")).to_be_visible()
    parameters = pd.read_csv(download(page, "parameters.csv", tmp_path))
    scales = parameters.query("parameter == 'step_scale_m'").set_index("level")["median"]
    assert scales["perching"] < 60
    assert scales["convoluted_thermal"] == pytest.approx(1500, rel=0.15)

    page.goto(server.address)
    upload(page, shared / "ethograms/flies.csv")
    page.get_by_label("Time unit").select_option("milliseconds")
    page.get_by_role("button", name="Read again").click()
    assert fit(page) == SURVIVAL_CHARTS
    transitions = pd.read_csv(download(page, "transitions.csv", tmp_path), index_col=[0, 1])
    assert transitions["probability"]["walk", "groom"] == pytest.approx(0.546, abs=0.02)
