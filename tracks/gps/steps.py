"""Irregular fixes to regular steps, in segments that no gap crosses."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tracks.errors import InputError
from tracks.gps.geodesy import WGS84, legs

MIN_SUGGESTED_STEP_S = 10
_ROUND_STEPS_S = np.array([10, 15, 20, 30, 60, 90, 120, 180, 240, 300, 600, 900, 1200, 1800, 3600])
# In steps: a point counts as measured between fixes this close together, or this near to one.
_MEASURED_WITHIN = 1.5
_CLOCK_JITTER = 0.1


@dataclass(frozen=True)
class StepRules:
    """Split at gaps of over `gap_steps` steps, and keep segments of `min_steps` or more."""

    step_s: float
    gap_steps: float = 5
    min_steps: int = 10


def fix_intervals_s(fixes: pd.DataFrame) -> pd.Series:
    """Seconds since the track's previous fix; NaN at its first."""
    return fixes.groupby(["animal", "track"])["time"].diff().dt.total_seconds()


def suggest_step_s(fixes: pd.DataFrame) -> float:
    """The upper quartile of intervals: tags slow down at rest, so a finer step loses resting."""
    quartile = fix_intervals_s(fixes).quantile(0.75)
    step_s = MIN_SUGGESTED_STEP_S if pd.isna(quartile) else max(quartile, MIN_SUGGESTED_STEP_S)
    near = _ROUND_STEPS_S[np.abs(_ROUND_STEPS_S / step_s - 1) < 0.05]
    return float(near[0] if len(near) else round(step_s))


def make_steps(fixes: pd.DataFrame, rules: StepRules) -> pd.DataFrame:
    """A row for each step, in order.

    Columns: `animal`, `track`, `segment`, `fix` (the row of the nearest fix), `start`, `end`,
    `longitude`, `latitude`, `end_longitude`, `end_latitude`, and the measurements `step_m`,
    `turn_rad` (anticlockwise, from the step before), `altitude_start_m`, `altitude_end_m` and
    `terrain`. A measurement that rests on a filled point is NaN.
    """
    points = _regular_points(fixes, rules)
    leg = legs(points)
    is_step = points["segment"] == points["segment"].shift(-1)
    measured = is_step & points["measured"] & points["measured"].shift(-1, fill_value=False)
    # A step of no length has no bearing, so the turns on both sides of it are unknown.
    has_bearing = measured & (leg["length_m"] > 0)
    turn = (leg["arriving"].where(has_bearing).shift(1) - leg["leaving"] + np.pi) % (2 * np.pi)
    steps = points[["animal", "track", "segment", "fix", "start", "longitude", "latitude"]].assign(
        end=points["start"].shift(-1),
        end_longitude=points["longitude"].shift(-1),
        end_latitude=points["latitude"].shift(-1),
        step_m=leg["length_m"].where(measured),
        turn_rad=(turn - np.pi).where(has_bearing),
        altitude_start_m=points["altitude_m"],
        altitude_end_m=points["altitude_m"].shift(-1),
        terrain=points["terrain"],
    )[is_step]

    informative = steps.groupby("segment")["step_m"].transform("count") >= rules.min_steps / 2
    steps = steps[informative].reset_index(drop=True)
    if steps.empty:
        raise _too_few_fixes(fixes, rules)
    return steps.assign(segment=pd.factorize(steps["segment"])[0])


def _regular_points(fixes: pd.DataFrame, rules: StepRules) -> pd.DataFrame:
    step_s = rules.step_s
    origin = fixes["time"].min()
    seconds = (fixes["time"] - origin).dt.total_seconds().to_numpy()
    intervals = fix_intervals_s(fixes)
    if step_s * rules.gap_steps < intervals.quantile(0.01):
        raise _too_few_fixes(fixes, rules)
    first = np.flatnonzero(~(intervals <= (rules.gap_steps + _CLOCK_JITTER) * step_s))
    last = np.append(first[1:], len(fixes)) - 1
    lengths = ((seconds[last] - seconds[first]) / step_s + _CLOCK_JITTER).astype(int)
    sizes = np.where(lengths >= rules.min_steps, lengths + 1, 0)
    if not sizes.any():
        raise _too_few_fixes(fixes, rules)

    segment = np.repeat(np.arange(len(first)), sizes)
    position = np.arange(sizes.sum()) - np.repeat(sizes.cumsum() - sizes, sizes)
    time_s = seconds[first][segment] + position * step_s
    fix_segment = np.repeat(np.arange(len(first)), last - first + 1)
    # Complex numbers sort by their real part first: one search for all segments.
    before = np.searchsorted(fix_segment + 1j * seconds, segment + 1j * time_s, "right") - 1
    before = np.minimum(before, last[segment] - 1)
    interval_s = seconds[before + 1] - seconds[before]
    share = np.minimum((time_s - seconds[before]) / interval_s, 1)
    nearest = before + (share > 0.5)
    on_fix = np.abs(time_s - seconds[nearest]) <= _CLOCK_JITTER * step_s
    measured = on_fix | (interval_s <= _MEASURED_WITHIN * step_s)

    leg = legs(fixes).iloc[before]
    start = fixes.iloc[before]
    travelled_m = leg["length_m"].to_numpy() * share
    longitude, latitude, _ = WGS84.fwd(
        start["longitude"].to_numpy(),
        start["latitude"].to_numpy(),
        np.degrees(leg["leaving"].to_numpy()),
        travelled_m,
    )
    # Rounding in the geodesic would turn a repeated position into a step of nanometres.
    exact = (leg["length_m"].to_numpy() == 0) | (share == 0) | (share == 1)

    altitudes = fixes["altitude_m"].to_numpy()
    altitude_m = altitudes[before] + share * (altitudes[before + 1] - altitudes[before])
    altitude_m = np.where(np.isnan(altitude_m) & on_fix, altitudes[nearest], altitude_m)
    points = fixes.iloc[nearest].reset_index(drop=True)
    return points.assign(
        segment=segment,
        fix=nearest,
        start=origin + pd.to_timedelta(np.round(time_s * 1e6).astype("int64"), unit="us"),
        longitude=points["longitude"].where(exact, longitude),
        latitude=points["latitude"].where(exact, latitude),
        altitude_m=np.where(measured, altitude_m, np.nan),
        # A value read from a map repeats while the animal stays put, and is evidence only once.
        terrain=points["terrain"].where(measured & (points["terrain"].diff() != 0)),
        measured=measured,
    )


def _too_few_fixes(fixes: pd.DataFrame, rules: StepRules) -> InputError:
    interval_s = fix_intervals_s(fixes).median()
    spacing = f", typically {interval_s:g} s apart" if pd.notna(interval_s) else ""
    return InputError(
        f"Too few fixes: no animal has a run of {rules.min_steps} steps of {rules.step_s:g} s "
        f"(the data have {len(fixes):,} usable fixes{spacing}). Upload longer tracks, or choose "
        "a step nearer the interval between fixes (--step)."
    )
