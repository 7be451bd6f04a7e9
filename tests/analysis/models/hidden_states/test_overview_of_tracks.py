import tracemalloc

import numpy as np
import pandas as pd
import pytest

import tracks
from analysis.models.observed.overview import explore


def test_fixes_that_are_weeks_apart_give_each_hour_its_share_at_little_cost(tmp_path):
    rng = np.random.default_rng(0)
    minutes = rng.integers(19 * 1440, 21 * 1440, 400).cumsum()
    times = pd.Timestamp("2001-01-01") + pd.to_timedelta(minutes, unit="min")
    # About 50 m or 500 km in a leg: the slowest class of speed, or the next.
    is_fast = rng.random(399) < 0.4
    longitudes = np.r_[0, np.where(is_fast, 4.5, 0.0005).cumsum()] % 360 - 180
    fixes = pd.DataFrame({"time": times, "lon": longitudes, "lat": 5.0, "track": "one"})
    fixes.to_csv(tmp_path / "fixes.csv", index=False)
    dataset = tracks.read(tmp_path / "fixes.csv", options=tracks.ReadOptions(timezone="UTC"))

    tracemalloc.start()
    budget = explore(dataset).tables["budget"]
    peak_mb = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    assert peak_mb < 15

    shares = budget.query("group == 'hour of the day' and state == '0.1 to 1 m/s'")
    by_minute, hours = np.repeat(is_fast, np.diff(minutes)), np.arange(*minutes[[0, -1]]) // 60 % 24
    expected = np.bincount(hours, by_minute) / np.bincount(hours)
    assert shares["pooled"].to_numpy() == pytest.approx(expected, abs=1e-9)
