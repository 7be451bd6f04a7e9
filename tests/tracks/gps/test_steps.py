import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracks import InputError
from tracks.gps.geodesy import WGS84
from tracks.gps.steps.choices import preview_choices, suggest_rules, usual_step_s
from tracks.gps.steps.intervals import intervals_of
from tracks.gps.steps.rules import PAPER_RULES, StepRules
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


def suggested(seconds, step_m=500):
    return suggest_rules(intervals_of(fly(seconds, step_m=step_m)))


def by_default(intervals_s, lengths_m, turn_deg=0):
    """The rules and the steps of a track with these intervals."""
    fixes = fly(np.r_[0.0, np.cumsum(intervals_s)], step_m=lengths_m, turn_deg=turn_deg)
    rules = suggest_rules(intervals_of(fixes))
    return rules, make_steps(fixes, rules)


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


def test_a_long_interval_is_several_steps_that_share_its_length_and_measure_nothing_else():
    steps = make_steps(fly(np.r_[0:8, 10:18] * 60.0), MINUTE)
    assert np.flatnonzero(steps["step_m"].isna()).tolist() == [7, 8, 9]
    assert np.flatnonzero(steps["altitude_start_m"].isna()).tolist() == [8, 9]
    assert np.flatnonzero(~steps["on_fix"]).tolist() == [8, 9]
    np.testing.assert_allclose(steps.loc[7:9, ["span_m", "span_steps"]], [[500, 3]] * 3)


def test_the_papers_grid_fills_gaps_as_data():
    steps = make_steps(fly(np.r_[0:8, 10:18] * 60.0), PAPER_RULES)
    np.testing.assert_allclose(steps["step_m"][6:11], [500, *[500 / 3] * 3, 500], rtol=1e-5)
    np.testing.assert_allclose(steps["altitude_start_m"], np.arange(17) * 60, rtol=1e-5)


@pytest.mark.parametrize("off", [0, 11])
def test_a_fix_off_the_schedule_makes_no_midpoints(off):
    intervals_s = np.full(30, 3600.0)
    intervals_s[off] = 1800
    rules, steps = by_default(intervals_s, 100, turn_deg=170)
    assert (rules.step_s, len(steps), steps["step_m"].count()) == (3600, 30, 29)
    np.testing.assert_allclose(steps["step_m"].dropna(), 100)
    np.testing.assert_allclose(steps["turn_rad"].dropna(), np.radians(170))


@settings(max_examples=40)
@given(seed=st.integers(0, 10_000), step_s=st.sampled_from([60, 120, 300]))
def test_steps_tile_their_segments_and_every_measured_one_joins_two_real_fixes(seed, step_s):
    rng = np.random.default_rng(seed)
    intervals_s = rng.choice([20, 60, 60, 60, 120, 250, 9000], 300) + rng.integers(-9, 9, 300)
    fixes = fly(np.cumsum(intervals_s, dtype=float), step_m=rng.uniform(1, 400, 299), turn_deg=40)
    steps = make_steps(fixes, StepRules(step_s, min_steps=4))
    goes_on = steps["segment"] == steps["segment"].shift(-1)
    assert (steps["end"] == steps["start"].shift(-1))[goes_on].all()
    seconds = (steps["end"] - steps["start"]).dt.total_seconds()
    assert seconds.between(0.25 * step_s, 1.6 * step_s).all()
    single = steps[steps["step_m"].notna()]
    first, last = (fixes.iloc[single[name]] for name in ("fix", "end_fix"))
    assert (first["time"].to_numpy() == single["start"].to_numpy()).all()
    assert (last["time"].to_numpy() == single["end"].to_numpy()).all()
    ends = (it[name].tolist() for it in (first, last) for name in ("longitude", "latitude"))
    speeds = np.array(WGS84.inv(*ends)[2]) / seconds[single.index]
    np.testing.assert_allclose(single["step_m"], speeds * step_s)


def test_the_turns_beside_a_step_of_zero_are_missing():
    steps = make_steps(fly(np.arange(13) * 60.0, step_m=[500] * 5 + [0] + [500] * 6), MINUTE)
    assert steps["step_m"][5] == 0
    assert np.flatnonzero(steps["turn_rad"].isna()).tolist() == [0, 5, 6]


def test_the_step_is_the_schedule_however_late_the_fixes_come():
    delays_s = np.random.default_rng(0).exponential(40, 200)
    assert suggested(np.arange(200) * 5400 + delays_s).step_s == 5400
    assert suggested(np.arange(40.0), step_m=10).step_s == 10


def test_schedules_weigh_by_their_time_and_not_by_their_fixes():
    intervals_s = np.repeat([120.0, 1800], [300, 120])
    assert by_default(intervals_s, intervals_s)[0].step_s == 1800
    fixes = fly(np.r_[0, intervals_s.cumsum()], step_m=intervals_s)
    assert usual_step_s(intervals_of(fixes), at_most_s=300) == 120
    few = np.repeat([60.0, 6000], [300, 20])
    assert by_default(few, few)[0].step_s == 60


def test_a_tag_that_slows_at_rest_keeps_its_fast_step_and_all_the_rest():
    intervals_s = np.tile(np.repeat([60.0, 900], [20, 6]), 8)
    rules, steps = by_default(intervals_s, np.where(intervals_s == 60, 300, 10))
    assert (rules.step_s, len(steps), steps["segment"].nunique()) == (60, intervals_s.sum() / 60, 1)


def silent(after_s, silence_m, silences_s):
    """An animal that moves for so long at a time, between silences of its tag."""
    runs = [
        np.r_[np.full(int(it // 600), 600.0), gap]
        for it, gap in zip(after_s, silences_s, strict=True)
    ]
    intervals_s = np.concatenate([*runs, np.full(80, 600.0)])
    return by_default(intervals_s, np.where(intervals_s == 600, 400, silence_m))[1]


def test_silences_in_a_den_are_stays_but_not_those_that_end_elsewhere():
    awake_s, asleep_s = np.random.default_rng(1).uniform(20_000, 40_000, (2, 12)).round()
    steps = silent(awake_s, 30, asleep_s)
    stayed = steps[steps["stayed"]]
    assert (stayed["end"] - stayed["start"]).sum().total_seconds() == pytest.approx(asleep_s.sum())
    assert silent(awake_s, 900, asleep_s)["segment"].nunique() == 13


def test_a_tags_nightly_sleep_is_a_gap_and_so_is_a_repeat_of_its_last_place():
    assert silent([43_200] * 12, 30, [43_200.0] * 12)["segment"].nunique() == 13
    awake_s, asleep_s = np.random.default_rng(1).uniform(20_000, 40_000, (2, 12)).round()
    assert silent(awake_s, 0, asleep_s)["segment"].nunique() == 13


def test_random_outages_of_an_animal_that_mostly_rests_are_gaps():
    rng = np.random.default_rng(2)
    moves = np.repeat(rng.random(100) < 0.25, 60)
    fixes = fly(np.arange(6001) * 600.0, step_m=np.where(moves, 400, 5), turn_deg=150)
    starts = rng.integers(6000, size=60)
    lost = np.concatenate([np.arange(it, it + rng.integers(8, 20)) for it in starts])
    fixes = fixes.drop(lost, errors="ignore").reset_index(drop=True)
    assert not make_steps(fixes, suggest_rules(intervals_of(fixes)))["stayed"].any()


def test_a_longest_gap_that_is_given_holds_for_slow_schedules_too():
    intervals_s = np.tile(np.repeat([60.0, 900], [20, 6]), 3)
    fixes = fly(np.r_[0, intervals_s.cumsum()], step_m=np.where(intervals_s == 60, 300, 10))
    assert len(make_steps(fixes, MINUTE)) == 60


def test_short_bursts_are_kept_unasked():
    seconds = (np.arange(20)[:, None] * 900.0 + np.arange(75)).ravel()
    fixes = fly(seconds, step_m=8 * np.diff(seconds))
    assert len(make_steps(fixes, suggest_rules(intervals_of(fixes)))) == 20 * 7


def test_the_preview_counts_what_each_choice_keeps():
    intervals = np.random.default_rng(0).choice([60.0, 180, 7200], 900, p=[0.9, 0.07, 0.03])
    fixes = fly(intervals.cumsum())
    for choice in preview_choices(intervals_of(fixes), None):
        rules = StepRules(choice["step_s"], choice["gap_steps"], choice["min_steps"])
        if rules.step_s == 60:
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
    burst = fly(np.r_[hourly, hourly[-1] + 86400 + np.arange(21) * 60])
    assert len(make_steps(burst, suggest_rules(intervals_of(burst), 60))) == 20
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
    assert max(choice["steps"] for choice in preview_choices(intervals_of(fixes), None)) > 400
    monkeypatch.setattr("tracks.gps.steps.choices.MOST_STEPS", 400)
    assert max(choice["steps"] for choice in preview_choices(intervals_of(fixes), None)) < 400
