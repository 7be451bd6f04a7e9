import numpy as np
import pandas as pd
import pytest

from tracks import InputError
from tracks.gps.geodesy import WGS84
from tracks.gps.steps import StepRules, make_steps, suggest_step_s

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
    return fixes.assign(animal="a", track="1", time=times, altitude_m=seconds, terrain=np.nan)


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
    assert suggest_step_s(fly(np.cumsum([121.0] * 20 + [239] * 20))) == 240
    assert suggest_step_s(fly(np.arange(40.0))) == 10


def test_three_fixes_are_refused_with_a_remedy():
    with pytest.raises(InputError, match=r"Too few fixes.*3 usable fixes.*Upload longer"):
        make_steps(fly(np.arange(3) * 60.0), MINUTE)
