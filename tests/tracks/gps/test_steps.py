import tracemalloc

import numpy as np
import pandas as pd
import pytest
from tracks.gps.step_rules import StepRules, fix_intervals_s, preview_choices, suggest_rules

from tracks import InputError
from tracks.gps.geodesy import WGS84
from tracks.gps.steps.table import make_steps

MINUTE = StepRules(60)


def fly(seconds, start=(8.0, 47.0), step_m=500, turn_deg=0):
    """Fixes a fixed distance apart, turning left by a fixed angle."""
    places, bearing = [start], 80
    for length in np.broadcast_to(step_m, len(seconds) - 1):
        *place, back = WGS84.fwd(*places[-1], bearing, length)
        places.append(place if length else places[-1])
        bearing = back + 180 - turn_deg
    times = pd.Timestamp("2024-05-01", tz="UTC") + pd.to_timedelta(seconds, unit="s")
    fixes = pd.DataFrame(places, columns=["longitude", "latitude"])
    unknown = dict.fromkeys(["terrain", "ground_m", "vertical_error_m"], np.nan)
    return fixes.assign(animal="a", track="1", time=times, altitude_m=seconds, **unknown)


def suggested(seconds):
    return suggest_rules(fix_intervals_s(fly(seconds)))


@pytest.mark.parametrize("start", [(8, 47), (179.99, -20), (20, 80)])
def test_steps_and_turns_are_geodesic_anywhere(start):
    steps = make_steps(fly(np.arange(15) * 60.0, start, turn_deg=10), MINUTE)
    np.testing.assert_allclose(steps["step_m"], 500)
    np.testing.assert_allclose(steps["turn_rad"][1:], np.radians(10))
    np.testing.assert_allclose(steps["altitude_end_m"] - steps["altitude_start_m"], 60)


def test_no_step_or_turn_crosses_a_long_gap():
    steps = make_steps(fly(np.r_[0:12, 600:612] * 60.0), MINUTE)
    assert steps["segment"].tolist() == [0] * 11 + [1] * 11
    assert (steps["end"] - steps["start"] == pd.Timedelta(minutes=1)).all()
    assert np.flatnonzero(steps["turn_rad"].isna()).tolist() == [0, 11]


def test_points_filled_into_a_short_gap_are_missing_data():
    steps = make_steps(fly(np.r_[0:8, 10:18] * 60.0), MINUTE)
    assert np.flatnonzero(steps["step_m"].isna()).tolist() == [7, 8, 9]
    assert np.flatnonzero(steps["altitude_start_m"].isna()).tolist() == [8, 9]


def test_the_turns_beside_a_step_of_zero_are_missing():
    steps = make_steps(fly(np.arange(13) * 60.0, step_m=[500] * 5 + [0] + [500] * 6), MINUTE)
    assert steps["step_m"][5] == 0
    assert np.flatnonzero(steps["turn_rad"].isna()).tolist() == [0, 5, 6]


def test_the_step_suits_a_tag_that_slows_down_at_rest():
    assert suggested(np.cumsum([121.0] * 20 + [239] * 20)).step_s == 240
    assert suggested(np.arange(40.0)).step_s == 10


def test_short_bursts_are_kept_unasked():
    seconds = (np.arange(20)[:, None] * 900.0 + np.arange(75)).ravel()
    assert len(make_steps(fly(seconds, step_m=8), suggested(seconds))) == 20 * 7


def test_the_preview_counts_what_each_choice_keeps():
    intervals = np.random.default_rng(0).choice([60.0, 180, 7200], 900, p=[0.9, 0.07, 0.03])
    fixes = fly(intervals.cumsum())
    for choice in preview_choices(fixes, None):
        rules = StepRules(choice["step_s"], choice["gap_steps"], choice["min_steps"])
        if rules.step_s >= 60:
            assert choice["steps"] == pytest.approx(len(make_steps(fixes, rules)), rel=0.03)


def test_terrain_from_a_map_counts_once_for_each_kilometre():
    fixes = fly(np.arange(41) * 60.0, step_m=99).assign(terrain=np.arange(41.0))
    assert make_steps(fixes, MINUTE, mapped_terrain=True)["terrain"].count() == 4


def test_three_fixes_are_refused_with_a_remedy():
    with pytest.raises(InputError, match=r"Too few fixes.*3 usable fixes.*Upload longer"):
        make_steps(fly(np.arange(3) * 60.0), MINUTE)


@pytest.fixture
def peak_mb():
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()


def test_steps_that_nothing_would_measure_are_never_made(peak_mb):
    hourly, rules = np.arange(5000) * 3600.0, StepRules(60, gap_steps=100)
    with pytest.raises(InputError, match="Too few fixes"):
        make_steps(fly(hourly), rules)
    burst = hourly[-1] + 86400 + np.arange(21) * 60
    assert len(make_steps(fly(np.r_[hourly, burst]), rules)) == 20
    assert peak_mb() < 20


def test_too_many_steps_are_refused_before_they_are_made(peak_mb):
    pairs = (np.arange(31_000)[:, None] * 6000.0 + [0, 60]).ravel()
    fixes = fly(np.zeros(2)).iloc[np.zeros(len(pairs), int)].reset_index(drop=True)
    fixes["time"] += pd.to_timedelta(pairs, unit="s")
    with pytest.raises(InputError, match=r"3,099,901 steps, over the limit of 3,000,000"):
        make_steps(fixes, StepRules(60, gap_steps=100))
    assert peak_mb() < 50


def test_the_preview_offers_no_other_choice_that_would_be_refused(monkeypatch):
    fixes = fly(np.cumsum([20.0, 60, 60] * 100))
    assert max(choice["steps"] for choice in preview_choices(fixes, None)) > 400
    monkeypatch.setattr("tracks.gps.step_rules.MOST_STEPS", 400)
    assert max(choice["steps"] for choice in preview_choices(fixes, None)) < 400
