import numpy as np
import pandas as pd
import pytest

from behaviour.fits.models import Fit
from behaviour.labels.records import Record, StoredPart
from frontend.views import label_windows
from tests.frontend.browsing import browser_of, filled_in
from tests.labelled import START, at, elapsed, give, stretch


def window(user, dataset, start, end, **query):
    query |= {"start": at(start).timestamp(), "end": at(end).timestamp()}
    return browser_of(user).get(f"/datasets/{dataset.pk}/label/window.json", query).json()


def test_a_window_holds_its_own_fixes_with_their_speeds_and_further_columns(lab, track):
    shown = window(lab.viewer, track, 10, 20, animal="b", signal=["step_speed", "depth"])
    speed, depth = (it["lines"][0] for it in shown["panels"])
    assert speed["mean"][2:-2] == pytest.approx([111.2 / 60] * 10, rel=0.001)
    minutes = [round((it - START.timestamp()) / 60) for it in depth["time"]]
    assert depth["mean"] == [minute % 7 + 0.5 for minute in minutes]
    assert shown["map"]["y"] == pytest.approx(47 + np.arange(10, 21) / 1000)
    assert (shown["before"], shown["after"]) == (at(9).timestamp(), at(21).timestamp())


def test_a_window_may_be_empty_and_one_that_is_too_wide_is_cut_short(lab, track, monkeypatch):
    for start in (-90, 5.2, 200):
        assert window(lab.viewer, track, start, start + 0.5, signal="step_turn")["map"]["x"] == []
    monkeypatch.setattr(label_windows, "MOST_ROWS", 30)
    shown = window(lab.viewer, track, 10, 90)
    assert (shown["cut_short"], shown["end"]) == (True, at(40).timestamp())


def test_with_no_clock_each_session_has_its_own_signals_and_labels(lab, sessions):
    def ask(what, track):
        query = {"animal": "a", "track": track, "signal": "mean_x_g"}
        return browser_of(lab.owner).get(f"/datasets/{sessions.pk}/label/{what}", query).json()

    x, y, _ = ask("window.json", "dusk")["panels"][0]["lines"]
    assert (set(x["mean"]), set(y["min"]), set(y["max"])) == ({0.2}, {-0.1}, {0.1})
    assert "'dawn', 'dusk'" in give(lab.owner, sessions, elapsed(0, 9, "rest", "")).json()["detail"]
    give(lab.owner, sessions, elapsed(0, 20, "rest", "dawn"), elapsed(10, 30, "run", "dusk"))
    [own] = ask("so-far.json", "dawn")["stretches"]
    assert (own["start"], own["end"], own["label"]) == (0, 20, "rest")


def test_an_address_that_was_edited_gets_a_message(lab, track):
    path, browser = f"/datasets/{track.pk}/label/window.json", browser_of(lab.viewer)
    for query in (
        "start=1",
        "start=nan&end=5",
        "start=5&end=1",
        "start=0&end=1e99",
        "start=a&end=",
    ):
        assert "later end" in browser.get(f"{path}?{query}").json()["detail"]
    assert "no animal 'c'" in browser.get(f"{path}?animal=c").json()["detail"]


def test_rows_are_found_across_groups_of_a_file_and_tracks_out_of_order(tmp_path):
    seconds = np.r_[0:50, 100:150, 0:50, 0:50]
    table = pd.DataFrame({"animal": np.repeat(list("abbc"), 50), "duration_s": 1.0})
    table.assign(time=pd.to_datetime(seconds, unit="s", utc=True)).to_parquet(
        tmp_path / "table", row_group_size=30
    )
    pd.DataFrame({"row": range(200)}).to_parquet(tmp_path / "covariates", row_group_size=70)
    rows = StoredPart(str(tmp_path / "table"), str(tmp_path / "covariates")).read(
        Record("b"), slice(48, 52), ["row", "absent"]
    )
    assert rows.to_dict() == {"row": {48.5: 148, 49.5: 149, 100.5: 50, 101.5: 51}}


def test_labels_bring_the_classifiers_tab_and_train_submits_them(lab, track):
    browser, page = browser_of(lab.owner), f"/datasets/{track.pk}/"

    def train():
        return browser.post(f"{page}label/train/", filled_in(browser, page), follow=True).text

    assert "Can my labels tell the rest?" not in browser.get(page).text
    assert "needs labels" in train()
    give(lab.owner, track, *(stretch(n, n + 1, ["rest", "fly"][n % 2]) for n in range(90)))
    assert "Can my labels tell the rest?" in browser.get(page).text
    train()
    assert len(Fit.objects.get().spec["stretches"]) == 90

    Fit.objects.get().cancel()
    assert "stretches" not in browser.get(f"/fits/{Fit.objects.get().pk}/").text
    form = filled_in(browser, page, wish="fit", reading=track.reading.pk)
    columns = browser.get(page).context["columns"]
    form |= {it.html_name: it.value() for it in columns if it.value() not in (None, False)}
    browser.post(f"{page}?model=classifier", form)
    assert len(Fit.objects.get(status="queued").spec["stretches"]) == 90


def test_a_viewer_gets_the_page_without_its_tools_and_an_ethogram_has_none(lab, track, ethogram):
    page = f"/datasets/{track.pk}/label/"
    assert "Undo" in browser_of(lab.owner).get(page).text
    assert "Undo" not in browser_of(lab.viewer).get(page).text
    for end in ("", "window.json", "so-far.json"):
        assert browser_of(lab.outsider).get(page + end).status_code == 404
    answer = browser_of(lab.owner).get(f"/datasets/{ethogram.pk}/label/", follow=True)
    assert "Only tracks and acceleration" in answer.text
