"""The clock and the light in results, in saved models, on pages and in shared copies."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import analysis
import tracks
from analysis import ApplySpec, MovementSpec
from analysis.fitting import plan
from analysis.models.hidden_states.saved.reuse import set_up
from analysis.sequences.overview import overview_tables
from analysis.sequences.state_sequences import StateSequences
from analysis.sequences.stays import as_ethogram
from analysis.sharing.withholding import without_places
from frontend.dashboards.contents import charts_of, describe, draw
from frontend.dashboards.parts import Findings
from frontend.dashboards.selection import Selection
from frontend.exports.old_archives import without_local_time
from frontend.exports.report import render_report

FIXES = 240


def diurnal(longitudes):
    """An animal at each longitude near the equator, which mostly moves while its sun is up."""
    rng, times = np.random.default_rng(1), pd.date_range("2024-03-15", periods=FIXES, freq="30min")
    animals = []
    for number, longitude in enumerate(longitudes):
        sun_h = (np.arange(FIXES) / 2 + longitude / 15) % 24
        moves = (abs(sun_h - 12) < 6) ^ (rng.random(FIXES) < 0.05)
        legs = rng.gamma(3, np.where(moves, 1e-3, 2e-5)) * np.exp(2j * np.pi * rng.random(FIXES))
        path = longitude + 1j + np.r_[0, legs[:-1].cumsum()]
        columns = {"time": times, "longitude": path.real, "latitude": path.imag}
        animals.append(pd.DataFrame({"animal": f"a{number}", **columns}))
    return pd.concat(animals)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(table, **options):
        table.to_csv(path := tmp_path_factory.mktemp("sun") / "fixes.csv", index=False)
        return tracks.read(path, options=tracks.ReadOptions(**options))

    return read


@pytest.fixture(scope="module")
def dataset(read):
    return read(diurnal([150, 151]))


@pytest.fixture(scope="module")
def result(dataset):
    return analysis.fit(dataset, MovementSpec(states="2", formula="cyclic(time_of_day)"))


def moving(result, group):
    rows = result.tables["budget"].query("group == @group and state == 'state_2'")
    return rows.set_index("level")["share"]


def figure(findings, name, choice=None):
    (chart,) = charts_of(findings, name)
    return draw(chart, findings, chart.choices(findings).index(choice) if choice else 0)


def test_a_diurnal_animal_moves_by_day_and_at_noon(result):
    light, hour = moving(result, "light"), moving(result, "hour")
    assert min(light["day"], hour["12"]) > 0.8
    assert max(light["night"], hour["0"]) < 0.2
    cycle = result.tables["switching"].query("`from` == '(long run)' and to == 'state_2'")
    assert 10 < cycle.set_index("value")["probability"].idxmax() < 14


def test_each_hour_that_is_shown_names_its_clock(result):
    findings = Findings.of(result)
    timeline = figure(findings, "timeline")
    assert timeline.layout.xaxis.title.text == "Time (local time, UTC+10)"
    (nights,) = (it for it in timeline.data if it.name == "night")
    assert set(pd.to_datetime(nights.base, unit="ms").hour) <= {18, 19}
    assert len(nights.base) == 2 * 5
    assert "UTC+10" in figure(findings, "budget_by", "hour").layout.xaxis.title.text
    assert "UTC+10" in figure(findings, "long_run").layout.xaxis.title.text
    assert "Hours and dates were in local time" in render_report("a fit", findings)

    selection = Selection.parse({"since": "2024-03-16T06:00"}, findings.clock["zone"])
    assert selection == Selection.parse({"since": "2024-03-15T20:00"})
    chosen = replace(findings, selection=selection)
    assert describe(chosen)["times"] == {"since": "2024-03-16T06:00:00"}
    assert "06:00:00 (local time, UTC+10)" in figure(chosen, "timeline").layout.title.text


@pytest.mark.parametrize(
    ("fitted_in", "longitude", "options", "ahead_h"),
    [
        (None, -75, {}, -5),
        # Its own clock would be an hour on, but this is the fit's population.
        (None, 158, {}, 10),
        (None, -75, {"timezone": "UTC"}, -5),
        ("UTC", 150, {}, 0),
        ("Asia/Tokyo", 150, {}, 9),
        ("Asia/Tokyo", -75, {"timezone": "America/Lima"}, -5),
    ],
)
def test_a_saved_model_keeps_its_time_of_day(read, result, fitted_in, longitude, options, ahead_h):
    saved = dict(result.model)
    if fitted_in:
        del saved["clock_from_positions"]
        saved["timezone"] = fitted_in
    setup = set_up(saved, read(diurnal([longitude]), **options))
    start = setup.steps["start"] + pd.Timedelta(hours=ahead_h)
    expected = pd.factorize(start.dt.time, sort=True)[0]
    np.testing.assert_array_equal(setup.profiles, expected)


def test_an_older_model_says_that_it_keeps_to_its_own_clock(dataset, result):
    older = result.model | {"timezone": "UTC", "clock_from_positions": False}
    applied = analysis.fit(dataset, ApplySpec(), earlier=older)
    assert "keeps to the fit's clock (UTC)" in " ".join(applied.summary["notes"])
    with pytest.raises(tracks.InputError, match="damaged"):
        set_up(older | {"timezone": "Mars"}, dataset)


def test_a_zip_that_records_no_clock_is_read_in_utc_with_no_light(dataset):
    older = without_local_time(dataset)
    assert (older.covariates["hour"].astype(int) == older.table["time"].dt.hour).all()
    assert "light" not in older.covariates


def test_a_long_stay_at_one_fix_is_shared_among_its_hours(read):
    dataset = read(diurnal([150]).iloc[[0, 49]])
    starts = pd.date_range(dataset.table["time"][0], periods=48, freq="30min")
    steps = dataset.table.loc[[0] * 48, ["animal", "track"]].reset_index(drop=True)
    steps = steps.assign(segment=0, fix=0, start=starts, end=starts + pd.Timedelta("30min"))
    path = (np.arange(48) >= 24).astype(int)
    sequences = StateSequences(steps, 1800, ("a", "b"), np.eye(2)[path], path[None])
    budget = overview_tables(dataset, sequences)["budget"].query("state == 'b'")
    by_hour = budget.query("group == 'hour'").set_index("level")["share"]
    assert set(by_hour.index[by_hour > 0.5].astype(int)) == {22, 23, *range(10)}
    assert as_ethogram(dataset, sequences, 1, 1).covariates["light"].tolist() == ["day", "night"]


def test_the_light_is_no_twin_of_a_treatment_in_short_tracks(read):
    fixes = diurnal([150] * 8)
    is_fed = fixes["animal"] < "a4"
    fixes = fixes.assign(diet=np.where(is_fed, "fed", "fasted"))
    dataset = read(fixes[fixes.index // 12 == np.where(is_fed, 0, 2)])
    assert dataset.covariates.groupby("diet")["light"].nunique().max() == 1
    spec = MovementSpec(switching_by=["diet"], min_steps=5)
    assert plan(dataset, spec) == plan(without_local_time(dataset), spec)
    assert "light" in plan(dataset, MovementSpec(switching_by=["light"], min_steps=5))["formula"]


def is_on_the_hour_or_a_switch(timeline):
    """Of the rows after each animal's first."""
    later = timeline["animal"] == timeline["animal"].shift()
    switches = timeline["state"] != timeline["state"].shift()
    return ((timeline["start_s"] % 3600 == 0) | switches)[later].all()


def test_a_copy_without_coordinates_tells_no_dawn(dataset, result):
    assert not is_on_the_hour_or_a_switch(result.tables["timeline"])
    shared = without_places(result, dataset)
    timeline = shared.tables["timeline"]
    assert is_on_the_hour_or_a_switch(timeline)
    assert timeline["duration_s"].sum() == result.tables["timeline"]["duration_s"].sum()
    assert not any("twilight" in table.to_csv() for table in shared.tables.values())
    assert shared.summary["clock"]["zone"] == "UTC+10:00"
    assert shared.model is not None

    allowed = replace(dataset, options={"column_kind": ["light=category"]})
    shared = without_places(result, allowed)
    assert set(moving(shared, "light").index) == {"day", "twilight", "night"}
    assert "by light" not in shared.tables["timeline"]


def test_a_copy_without_coordinates_tells_no_migrants_hours(read, result):
    apart = read(diurnal([150, 150, 60]))
    applied = analysis.fit(apart, ApplySpec(), earlier=result.model)
    assert moving(applied, "hour")["12"] > 0.8
    shared = without_places(applied, apart)
    assert not {"by hour", "by date"} & set(shared.tables["timeline"])
    assert "UTC+04" not in json.dumps(shared.summary)
