import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from analysis.models.movement.simulation import MovementTruth, simulate_walks
from tests.browser.steps import assert_accessible, download, open_section, upload

pytestmark = pytest.mark.browser

TRUTH = MovementTruth(
    step_mean_m=(20, 500),
    step_sd_m=(15, 200),
    turn_mean_rad=(3, 0),
    turn_concentration=(0.6, 8),
    mean_stay_steps=(18, 14),
)
# Plotly would read the second name as markup.
NAMES, KEYS = {"state_1": "rest", "state_2": "a &lt; b"}, {"rest": "1", "a &lt; b": "2"}
_PLACE_OF_TIME = """seconds => {
  const [start, end] = document.getElementById("signals").layout.xaxis.range;
  const box = document.querySelector("#signals .y2grid").getBoundingClientRect();
  return box.left + box.width * (seconds - start) / (end - start);
}"""


def settle(page):
    expect(page.locator("#desk")).to_have_attribute("aria-busy", "false", timeout=60_000)


def await_results(page):
    page.get_by_role("progressbar").wait_for()
    page.locator(".findings, .notice.error:visible").first.wait_for(timeout=600_000)
    expect(page.get_by_role("alert")).to_have_count(0)


def drag(page, start, end):
    height = page.locator("#signals").bounding_box()["y"] + 150
    page.mouse.move(page.evaluate(_PLACE_OF_TIME, start.timestamp()), height)
    page.mouse.down()
    page.mouse.move(page.evaluate(_PLACE_OF_TIME, end.timestamp()), height)
    page.mouse.up()


def bouts_of(fixes):
    """Those that can be dragged over. Edges lie between fixes, where a pixel changes nothing."""
    runs = fixes.groupby((fixes["label"] != fixes["label"].shift()).cumsum())
    bouts = runs.agg(start=("time", "first"), end=("time", "last"), label=("label", "first"))
    half = pd.Timedelta("30s")
    wide_enough = runs.size() > 2
    return bouts.assign(start=bouts["start"] - half, end=bouts["end"] + half)[wide_enough]


def test_from_dragging_and_keys_to_a_classifier_and_its_stays(server, page, tmp_path):
    walk = simulate_walks(TRUTH, 1, 500, np.random.default_rng(3))
    fixes = walk.assign(
        time=walk["timestamp"].dt.tz_localize("UTC"),
        longitude=8 + (walk["x"] - 500_000) / 76_000,
        latitude=47 + (walk["y"] - 5_200_000) / 111_000,
        label=walk["true_state"].map(NAMES),
    )
    fixes[["animal", "time", "longitude", "latitude"]].to_csv(tmp_path / "walk.csv", index=False)
    page.goto(server.link)
    upload(page, tmp_path / "walk.csv")
    page.get_by_role("link", name="Label behaviours").click()
    settle(page)
    expect(page.locator("#clock")).to_have_text("Local time, UTC+1")
    expect(page.locator("#signals")).to_contain_text("02:00")
    for name in KEYS:
        page.keyboard.press("/")
        page.keyboard.type(f"{name}\n")

    bouts = bouts_of(fixes[:295])
    for bout in bouts.itertuples():
        drag(page, bout.start, bout.end)
        page.keyboard.press(KEYS[bout.label])
    drag(page, *fixes["time"][[20, 200]])
    page.get_by_role("button", name="rest").click()
    page.keyboard.press("u")
    settle(page)
    expect(page.locator("#said")).to_contain_text("Undone: rest, 3 h from 1 May 2022 01:")
    page.reload()
    settle(page)
    expect(page.locator("#signals")).to_contain_text("a &lt; b")
    saved = pd.read_csv(download(page, "labels.csv", tmp_path), parse_dates=["start", "end"])
    assert list(saved["label"]) == list(bouts["label"])
    for edge in ("start", "end"):
        assert abs(saved[edge] - bouts[edge].array).max() < pd.Timedelta("30s")

    box = page.locator("#map").bounding_box()
    page.mouse.move(box["x"] + 3, box["y"] + 30)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 2, box["y"] + box["height"] - 2, steps=3)
    page.mouse.up()
    expect(page.locator("#said")).to_contain_text("Selected 5 h")
    page.keyboard.press("+")
    page.keyboard.press("ArrowRight")
    settle(page)
    expect(page.locator("#signals")).to_contain_text("06:30")

    page.get_by_role("button", name="Train").click()
    await_results(page)
    open_section(page, "Go further")
    page.get_by_role("link", name="Label more").click()
    settle(page)
    assert_accessible(page)
    left = int(page.locator("#doubts").inner_text().split()[0])
    page.keyboard.press("n")
    settle(page)
    expect(page.locator("#said")).to_contain_text("Perhaps")
    page.keyboard.press("1")
    settle(page)
    expect(page.locator("#doubts")).to_have_text(f"{left - 1} left")

    page.get_by_role("link", name="The latest classifier").click()
    states = pd.read_csv(download(page, "states.csv", tmp_path), parse_dates=["start"])
    unseen = states[["start", "state"]].merge(fixes[295:], left_on="start", right_on="time")
    assert (unseen["state"] == unseen["label"]).mean() > 0.9
    open_section(page, "Go further")
    page.get_by_role("button", name="Model the stays").click()
    await_results(page)
    expect(page.get_by_role("heading", level=1)).to_contain_text("Stays and sequences")
    expect(page.locator("#stays")).to_be_attached()
    expect(page.locator(".findings")).to_contain_text("a &lt; b")
