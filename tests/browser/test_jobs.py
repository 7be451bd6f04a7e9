"""Three whole pieces of work, each from a raw file to its table and its map."""

import json

import docx
import geopandas
import numpy as np
import pandas as pd
import pytest
import shapely
from playwright.sync_api import expect

from tests.browser.steps import (
    ask,
    assert_accessible,
    download,
    drawn_charts,
    field,
    fit,
    open_section,
    upload,
)

pytestmark = pytest.mark.browser


@pytest.mark.reference
def test_a_seabird_thesis(shared, server, page, tmp_path):
    page.goto(server.link)
    upload(page, shared / "gps/boobies_colony.csv.gz")
    page.get_by_role("button", name="Find homes and trips").click()
    expect(page.locator("#homes")).to_contain_text("your columns", timeout=60_000)
    field(page, "Home").fill("auto\n69302=-5.7264,-16.0071")
    field(page, "Keep time away only", exact=False).check()
    page.get_by_role("button", name="Read again").click()
    expect(page.locator("#homes")).to_contain_text("what you typed", timeout=60_000)
    assert_accessible(page)
    assert {"trips", "map", "ranges"} <= set(fit(page))
    assert_accessible(page)
    assert len(pd.read_csv(download(page, "trips.csv", tmp_path))) == 49
    cores = geopandas.read_file(download(page, "ranges.gpkg", tmp_path)).query("percent == 50")
    foraging = cores[cores["state"] == "state_1"].iloc[:1]
    assert not foraging.intersects(shapely.Point(-5.728, -16.007).buffer(0.01)).any()
    assert download(page, "Tables for Excel", tmp_path).name == "tables.xlsx"


@pytest.mark.reference
def test_a_wind_farm_assessment(shared, server, page, tmp_path):
    page.goto(server.link)
    upload(page, [shared / "gps/storks_1hz.csv", shared / "gps/swiss_plateau_srtm_epsg2056.tif"])
    assert "heights" in fit(page)
    boxes = {"Valley": (8, 47.16, 8.06, 47.18), "Lakeside": (7.2, 46.5, 7.3, 46.6)}
    features = [
        {"properties": {"name": name}, "geometry": shapely.box(*box).__geo_interface__}
        for name, box in boxes.items()
    ]
    (farms := tmp_path / "farms.geojson").write_text(json.dumps({"features": features}))
    open_section(page, "Go further")
    page.get_by_label("Height band").fill("30-180")
    page.get_by_label("Sites", exact=True).set_input_files(farms)
    page.get_by_role("button", name="Count again").click()
    findings = page.locator(".findings li")
    expect(findings.first).to_contain_text("at 30-180 m above the ground", timeout=60_000)
    expect(findings.nth(1)).to_contain_text("in 'Valley'")
    expect(findings.nth(2)).to_contain_text("No step enters 'Lakeside'")
    assert drawn_charts(page)[0] == "risk_map"
    assert_accessible(page)
    boots = pd.read_csv(download(page, "site_fhd_boots.csv", tmp_path))
    share = pd.read_csv(download(page, "prop_crh_pars.csv", tmp_path))
    assert boots.iloc[30:180, 1:].sum().mean() == pytest.approx(share["mean"].item(), abs=0.02)


def test_a_welfare_experiment(server, page, tmp_path):
    """Hens feed in visits that make up meals, of which those on diet B take twice as many."""
    rng, watches = np.random.default_rng(1), []
    for hen in range(24):
        pen = hen // 3
        meals = 60 * (1 + pen % 2)
        pauses_s = np.exp(rng.normal(2, 0.5, 4 * meals))
        pauses_s[::4] = np.exp(rng.normal(7.5, 0.3, meals)) / (1 + pen % 2)
        starts = pd.Timestamp("2024-05-01") + pd.to_timedelta(np.cumsum(pauses_s + 30).round(), "s")
        visits = {"behaviour": "feed", "start": starts, "end": starts + pd.Timedelta("30s")}
        about = {"animal": f"hen {hen}", "pen": f"pen {pen}", "diet": "AB"[pen % 2]}
        watches.append(pd.DataFrame(about | visits))
    pd.concat(watches).to_csv(tmp_path / "hens.csv", index=False)
    page.goto(server.link)
    upload(page, tmp_path / "hens.csv")
    page.get_by_role("link", name="explore them").click()
    assert {"actogram", "pauses"} <= set(drawn_charts(page))
    assert set(pd.read_csv(download(page, "subjects.csv", tmp_path))["bouts"]) == {240, 480}
    assert_accessible(page)
    open_section(page, "Stays")
    page.get_by_role("button", name="s for feed").click()
    expect(page.get_by_text("8,640 entries make 2,160 bouts")).to_be_visible(timeout=60_000)
    ask(page, "Compare treatments")
    page.get_by_role("group", name="What is the treatment?").get_by_label("diet").check()
    page.get_by_label("Effects to plan").fill("15")
    page.get_by_role("button", name="Fit", exact=True).click()
    findings = page.locator(".findings")
    expect(findings).to_contain_text(
        "For feed, the rate is greater where diet is B", timeout=120_000
    )
    expect(findings).to_contain_text("To find a change of 15%")
    assert drawn_charts(page)[:2] == ["means", "power"]
    assert_accessible(page)
    table = docx.Document(download(page, "Tables and methods for Word", tmp_path)).tables[0]
    assert "4 pens against 4" in [cell.text for cell in table.rows[1].cells]
