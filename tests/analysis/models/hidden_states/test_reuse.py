"""What goes with a saved model to other tracks."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import shapely

import analysis
import tracks
from analysis import ApplySpec, BudgetSpec, MovementSpec
from analysis.fitting import plan
from analysis.models.hidden_states.saved.reuse import decode_with
from analysis.models.movement.simulation import MovementTruth, simulate_walks
from frontend.dashboards.parts import Findings
from frontend.exports.report import render_report

# The states overlap, so that labels change how steps are decoded.
TRUTH = MovementTruth(
    step_mean_m=(80, 160),
    step_sd_m=(60, 90),
    turn_mean_rad=(0, 0),
    turn_concentration=(1, 2),
    mean_stay_steps=(8, 6),
)
CHOICES = {
    "height_band": "30-180",
    "match_label": ["graze=slow", "amble=fast"],
    "budget_by": ["wind"],
    "anchor": True,
}


def walks(seed):
    """Half of the animals are 100 m above the ground, and the others 300 m."""
    fixes = simulate_walks(TRUTH, 4, 200, np.random.default_rng(seed))
    number = pd.factorize(fixes["animal"])[0]
    return fixes.assign(
        seen=fixes.pop("true_state").map({"state_1": "graze", "state_2": "amble"}),
        height_above_ground=np.where(number % 2, 100, 300),
        timestamp=pd.to_datetime(fixes["timestamp"]) + pd.to_timedelta(number // 2 * 183, "D"),
    )


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(table):
        table.to_csv(path := tmp_path_factory.mktemp("walks") / "walks.csv", index=False)
        columns = {"label": "seen"} if "seen" in table else {}
        return tracks.read(path, options=tracks.ReadOptions(crs="EPSG:32632", columns=columns))

    return read


@pytest.fixture(scope="module")
def saved(read):
    spec = MovementSpec(state_name=["slow", "fast"], formula="season", **CHOICES)
    dataset = replace(read(walks(1)), area=shapely.box(1.2345, 1, 20, 80).wkt)
    return json.loads(json.dumps(analysis.fit(dataset, spec).model))


@pytest.fixture(scope="module")
def applied(read, saved):
    return analysis.fit(read(walks(2)), ApplySpec(), earlier=saved)


def shares_in_band(result):
    rows = result.tables["exposure"].query("zone == 'band' and group == 'animal'")
    return rows.query("state == 'any'")["share"].round(6).tolist()


def test_the_band_and_the_budgets_columns_go_with_the_model(applied):
    assert shares_in_band(applied) == [0, 1, 0, 1]
    assert applied.summary["height_band"] == "30-180"
    assert "wind" in set(applied.tables["budget"]["group"])


def test_labels_keep_their_matches_and_anchor_the_states_but_not_their_own_test(applied):
    fixes, agreement = applied.tables["fixes"], applied.tables["agreement"]
    assert (fixes["state"] == fixes["seen"].map({"graze": "slow", "amble": "fast"})).mean() > 0.97
    assert agreement["states"].tolist() == ["fast", "slow"]
    assert 0.6 < agreement["accuracy"].mean() < 0.92


def test_a_new_choice_replaces_the_fits_and_goes_on_from_there(read, saved):
    dataset = read(walks(2))
    result = analysis.fit(dataset, ApplySpec(height_band="200-400"), earlier=saved)
    again = analysis.fit(dataset, ApplySpec(), earlier=result.model)
    assert shares_in_band(result) == shares_in_band(again) == [1, 0, 1, 0]
    assert "wind" in set(again.tables["budget"]["group"])


def test_a_model_that_rests_on_the_states_keeps_the_band(read, saved):
    result = analysis.fit(read(walks(2)), BudgetSpec(sampling_limit_s=1), earlier=saved)
    assert shares_in_band(result) == [0, 1, 0, 1]
    assert result.model["choices"]["height_band"] == "30-180"
    assert "wind" in set(result.tables["budget"]["group"])
    assert "at 30-180 m" in render_report("Budget", Findings.of(result))


def test_each_choice_that_the_new_tracks_do_not_allow_is_named(read, saved):
    bare = read(walks(2).drop(columns=["seen", "height_above_ground", "wind"]))
    result = analysis.fit(bare, ApplySpec(), earlier=saved)
    notes = " ".join(result.summary["notes"])
    for choice in ("height band, 30-180", "The fit's area", "used labels", "budgets by 'wind'"):
        assert choice in notes
    assert "exposure" not in result.tables
    assert "1.2345 " not in json.dumps(saved)


def test_options_that_can_do_nothing_are_named_or_refused(read, saved):
    spec = ApplySpec(sampling_limit_s=5, match_label=["grase=slow"])
    notes = " ".join(analysis.fit(read(walks(2)), spec, earlier=saved).summary["notes"])
    assert "sampling limit has no effect" in notes
    assert "No step has the label 'grase'" in notes
    flat = read(walks(2).drop(columns="height_above_ground"))
    flat = flat.with_frames(table=flat.table.assign(ground_m=0.0))
    with pytest.raises(tracks.InputError, match="needs altitudes"):
        analysis.fit(flat, ApplySpec(height_band="0-50"), earlier=saved)


def test_the_summary_has_only_the_outline_of_a_detailed_area(read, saved):
    dataset = read(walks(2))
    centre = shapely.Point(dataset.table[["longitude", "latitude"]].iloc[0])
    area = centre.buffer(0.01, 10_000)
    result = analysis.fit(replace(dataset, area=area.wkt), ApplySpec(), earlier=saved)
    outline = shapely.from_wkt(result.summary["area"])
    assert shapely.get_num_coordinates(outline) <= 10_000
    assert outline.symmetric_difference(area).area < 1e-4 * area.area


def test_steps_over_the_limit_are_refused_by_a_plan_and_by_a_saved_model(read, saved):
    seconds = (np.arange(31_000)[:, None] * 6000 + [0, 60]).ravel()
    times = pd.Timestamp("2015-01-01") + pd.to_timedelta(seconds, unit="s")
    dataset = read(pd.DataFrame({"time": times, "x": 500_000 + seconds % 997, "y": 5_200_000}))
    with pytest.raises(tracks.InputError, match=r"would be .* over the limit"):
        plan(dataset, MovementSpec(step_s=60, gap_steps=100))
    with pytest.raises(tracks.InputError, match=r"would be .* over the limit"):
        decode_with(saved | {"rules": {"step_s": 60, "gap_steps": 100}}, dataset, 1)


def test_the_season_in_a_saved_formula_keeps_its_meaning_across_the_equator(read, saved):
    dataset = read(walks(2))
    fixes, usual = dataset.table, dataset.covariates["season"]
    # Each animal ends in the south, where it is the opposite season.
    south = fixes.groupby("animal").cumcount() > 150
    local = usual.mask(south, usual.map({"spring": "autumn", "autumn": "spring"}))
    moved = fixes.assign(latitude=fixes["latitude"].mask(south, -fixes["latitude"]))
    older = {name: it for name, it in saved.items() if name not in ("seasons", "choices")}
    for stored in (usual, local):
        covariates = dataset.covariates.assign(season=stored)
        crossing = dataset.with_frames(table=moved, covariates=covariates)
        for model, meant in [(saved, local), (older | {"format": 1}, usual)]:
            setup = decode_with(model, crossing, 1).setup
            expected = pd.factorize(meant[setup.steps["fix"]], sort=True)[0]
            np.testing.assert_array_equal(setup.profiles, expected)

    own = read(walks(2).assign(season="spring"))
    assert "seasons of their own" in " ".join(decode_with(saved, own, 1).setup.notes)


@pytest.mark.parametrize(
    ("part", "spoil"),
    [
        ("preset", lambda preset: preset | {"states": 2}),
        ("drivers", lambda drivers: drivers | {"rows": {}}),
        ("ages", lambda ages: [4]),
        ("draws", lambda draws: [draw[2:] for draw in draws]),
    ],
)
def test_a_model_whose_parts_do_not_fit_together_is_refused(read, saved, part, spoil):
    with pytest.raises(tracks.InputError, match=rf"damaged \({part}\)"):
        analysis.fit(read(walks(2)), ApplySpec(), earlier=saved | {part: spoil(saved[part])})
