import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from analysis.models.movement.simulation import MovementTruth, simulate_walks
from tests.browser.steps import ask, download, drawn_charts, field, fit, open_section, upload

pytestmark = pytest.mark.browser

FLIGHT_CHARTS = ["track_3d", "timeline", "map", "ranges", "profile", "budget", "budget_by"]
FLIGHT_CHARTS += ["densities", "checks", "stays", "residuals", "chains"]
SURVIVAL_CHARTS = {"budget", "transitions", "stays", "survival", "incidence", "hazards", "checks"}


def test_from_an_ethogram_with_an_unknown_column_to_a_dashboard(
    server, page, example_files, tmp_path
):
    table = pd.read_csv(example_files / "hens.csv").rename(columns={"zone": "Ort"})
    table.to_csv(tmp_path / "hens.csv", index=False)
    page.goto(server.link)
    upload(page, tmp_path / "hens.csv")
    expect(page.get_by_role("alert")).to_contain_text("the behaviour", timeout=60_000)
    field(page, "Behaviour").select_option("Ort")
    page.get_by_role("button", name="Read again").click()
    ask(page, "Compare groups")
    page.get_by_role("group", name="What is the treatment?").get_by_label("diet").check()
    expect(page.locator("#plan")).to_contain_text("3 replicates of each", timeout=30_000)
    ask(page, "Stays and sequences")
    page.get_by_role("group", name="What is the treatment?").get_by_label("diet").check()
    expect(page.locator("#plan")).to_contain_text("transition * diet + (1|pen)", timeout=30_000)
    page.get_by_role("button", name="Edit it").click()
    expect(page.get_by_label("Formula", exact=True)).to_have_value(
        re.compile(r"^transition \* diet")
    )
    field(page, "Formula").fill("transition + diet + (1|pen)")
    assert set(fit(page)) > SURVIVAL_CHARTS | {"stays_by", "frailties"}


@pytest.mark.reference
@pytest.mark.thorough
def test_real_vultures_and_flies_converge_with_default_settings(shared, server, page, tmp_path):
    page.goto(server.link)
    upload(page, shared / "gps/vultures.csv")
    assert set(fit(page)) == set(FLIGHT_CHARTS)
    open_section(page, "Methods")
    expect(page.locator("#methods").get_by_text("about 2 min later")).to_be_visible()
    parameters = pd.read_csv(download(page, "parameters.csv", tmp_path))
    scales = parameters.query("parameter == 'step_scale_m'").set_index("level")["median"]
    assert scales["perching"] < 60
    assert 2 * 120 < scales["convoluted_thermal"] < scales["gliding"] / 2

    page.goto(server.address)
    upload(page, shared / "ethograms/flies.csv")
    field(page, "Time unit", exact=False).select_option("milliseconds")
    page.get_by_role("button", name="Read again").click()
    assert set(fit(page)) > SURVIVAL_CHARTS
    transitions = pd.read_csv(download(page, "transitions.csv", tmp_path), index_col=[0, 1])
    assert transitions["probability"]["walk", "groom"] == pytest.approx(0.546, abs=0.02)


def test_a_preview_is_tidied_saved_and_added_to(server, page, tmp_path):
    header = "observation,animal,time,behaviour\n"
    (tmp_path / "may.csv").write_text(header + "1,x,0,rest\n1,x,4,Gehen\n1,x,9,rest\n1,,12,rest\n")
    (tmp_path / "june.csv").write_text(header + "2,y,0,rest\n2,y,3,Gehen\n2,y,5,rest\n")
    page.goto(server.link)
    upload(page, tmp_path / "may.csv")
    page.get_by_text("Tidy the behaviours").click()
    assert drawn_charts(page) == ["sketch"]
    page.get_by_label("Rename or merge").fill("gehen=walk")
    page.get_by_role("button", name="Read again").click()
    page.get_by_role("rowheader", name="walk").wait_for()
    expect(page.get_by_role("heading", level=1)).to_contain_text("not saved")
    page.get_by_role("button", name="Save without fitting").click()
    expect(page.get_by_role("heading", level=1)).not_to_contain_text("not saved")
    with page.expect_download() as started:
        page.get_by_role("link", name="Download the dropped rows").click()
    assert "may.csv,5,no animal" in started.value.path().read_text()

    page.get_by_text("Add a later download").click()
    page.get_by_label("GPS tracks or an ethogram").set_input_files(tmp_path / "june.csv")
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_role("heading", name="Ethogram of 2 animals").wait_for()
    expect(page.get_by_role("row", name="walk 2 7 s")).to_be_visible()


@pytest.mark.thorough
def test_groups_are_compared_from_the_form(server, page):
    page.goto(server.link)
    page.get_by_role("button", name="Example ethogram").click()
    ask(page, "Compare groups")
    field(page, "Formula").fill("diet + (1|pen) + (1|hen)")
    page.get_by_label("Leave out states").fill("nest\nwintergarden")
    assert fit(page) == ["estimates", "budget", "budget_by", "timeline", "random_effects", "chains"]
    open_section(page, "Effects")
    expect(page.get_by_role("cell", name="diet: scatter less mash")).to_have_count(3)


@pytest.mark.thorough
def test_the_wind_test_takes_a_few_clicks_and_its_states_go_further(server, page, tmp_path):
    for seed in (1, 2):
        walks = simulate_walks(MovementTruth(wind_effect=0.8), 4, 300, np.random.default_rng(seed))
        walks.drop(columns="timestamp").to_csv(tmp_path / f"{seed}.csv", index=False)
    server.upload(tmp_path / "2.csv")
    page.goto(server.link)
    upload(page, tmp_path / "1.csv")
    page.get_by_label("Number of states").fill("2")
    page.get_by_role("group", name="What may drive switching?").get_by_label("wind").check()
    assert {"map", "switching", "long_run"} < set(fit(page))
    open_section(page, "Go further")
    page.get_by_label("Other data in this project").select_option(label="2.csv")
    assert "map" in fit(page, "Apply this fit to them")
    expect(page.get_by_text("those of the fit to 1.csv")).to_be_attached()
    open_section(page, "Go further")
    assert set(fit(page, "Model the stays")) > SURVIVAL_CHARTS
