"""Judging a tag's altitudes before any model is fitted: their error, and those that are wild."""

import numpy as np
import pandas as pd
import scipy

from analysis.models.flight.signs import (
    MIN_FLIGHT_SPEED_M_S,
    STILL_M_S,
    is_aloft,
    is_too_slow,
    speeds_m_s,
)

_FEWEST_CLIMBS, _LEAST_ERROR_M = 30, 2.0
# In SDs of a climb.
_SPIKE_SDS, _STILL_SDS = 4, 3
# In upper quartiles of the size of a climb in flight.
_SPIKE_QUARTILES = 2
# In SDs of the error.
_UNDERGROUND_SDS = 4
# No error keeps so many altitudes in a row this far under a floor. Land below sea level does.
_SUSTAINED_FIXES, _DEPRESSION_M = 25, 40


def robust_sd(values: pd.Series) -> float:
    """Of those that are known; NaN if none is."""
    known = values.dropna()
    return float(scipy.stats.iqr(known, scale="normal")) if len(known) else np.nan


def is_flying(steps: pd.DataFrame) -> pd.Series:
    """With no model. A circling bird may get nowhere."""
    return (speeds_m_s(steps) > MIN_FLIGHT_SPEED_M_S) | is_aloft(steps)


def _is_still(steps: pd.DataFrame) -> pd.Series:
    return (speeds_m_s(steps) < STILL_M_S) & ~is_aloft(steps)


def error_when_still_m(steps: pd.DataFrame) -> float:
    """From the changes between successive fixes of a bird that stays put; NaN if there are few."""
    at_fixes = steps[steps["on_fix"]]
    changes = at_fixes.groupby("segment")["altitude_start_m"].diff(-1)[_is_still(steps)]
    if changes.count() < _FEWEST_CLIMBS:
        return np.nan
    return max(robust_sd(changes) / np.sqrt(2), _LEAST_ERROR_M)


def lowest_ground_m(steps: pd.DataFrame, error_m: float) -> float:
    """For want of an elevation model: sea level, or the lowest perches if they lie under it."""
    altitudes, still = steps["altitude_start_m"], _is_still(steps)
    perches = altitudes[still].dropna().rolling(_SUSTAINED_FIXES).median().quantile(0.02)
    floor_m = perches if perches < -2 * error_m else 0.0
    lowest_m = altitudes.dropna().rolling(_SUSTAINED_FIXES).max().min()
    is_depression = lowest_m < floor_m - max(_UNDERGROUND_SDS * error_m, _DEPRESSION_M)
    return -np.inf if is_depression else float(floor_m)


def with_doubts(steps: pd.DataFrame, error_m: float) -> pd.DataFrame:
    """Adds `floor_m`; whether each end is `buried_` or `doubted_`; and `tame_climb_m`.

    A buried altitude lies too far under the ground to say anything. A doubted one is that, or a
    spike, or the end of a jump in the height of a bird that stays put. The fit weighs those for
    itself, but must start without them.
    """
    floor_m = steps["ground_m"].fillna(lowest_ground_m(steps, error_m))
    # On steep land, a coarse elevation model may lie far above a bird.
    depth_m = floor_m.groupby(steps["segment"]).transform("min") - _UNDERGROUND_SDS * error_m
    start, end = steps["altitude_start_m"], steps["altitude_end_m"]
    buried_start, buried_end = start < depth_m, end < depth_m
    start, end = start.mask(buried_start), end.mask(buried_end)

    flying, stands, noise_m = is_flying(steps), is_too_slow(steps), np.sqrt(2) * error_m
    # A soaring bird's climbs have two modes, so their SD would overstate how large they get.
    in_flight_m = _SPIKE_QUARTILES * (end - start)[flying].abs().quantile(0.75)
    # Each measured point once, in order: the steps' starts, and the ends that close a segment.
    closes = steps["segment"] != steps["segment"].shift(-1)
    points = pd.concat([start, end[closes].set_axis(steps.index[closes] + 0.5)]).sort_index()
    points = points.dropna()
    step = points.index.astype(int)
    by_segment = points.groupby(steps["segment"].to_numpy()[step])
    rise, fall = by_segment.diff(), by_segment.diff(-1)
    rise, fall = rise.fillna(fall), fall.fillna(rise)
    is_near_flight = (flying | flying.shift(fill_value=False)).to_numpy()[step]
    limit_m = np.fmax(_SPIKE_SDS * noise_m, in_flight_m * is_near_flight)
    doubted = (rise * fall > 0) & (np.minimum(rise.abs(), fall.abs()) > limit_m)
    doubted |= (
        stands.to_numpy()[step]
        & ~is_near_flight
        & (
            (points - by_segment.transform(lambda it: it.rolling(7, 1, center=True).median())).abs()
            > _STILL_SDS * noise_m
        )
    )
    doubted_start = buried_start | doubted.reindex(steps.index, fill_value=False)
    last = doubted.reindex(steps.index + 0.5, fill_value=False).to_numpy()
    doubted_end = buried_end | doubted_start.shift(-1, fill_value=False).mask(closes, last)
    climbs = (end - start).mask(doubted_start | doubted_end)
    most_m = _STILL_SDS * noise_m
    return steps.assign(
        floor_m=floor_m,
        buried_start=buried_start,
        buried_end=buried_end,
        doubted_start=doubted_start,
        doubted_end=doubted_end,
        tame_climb_m=climbs.mask(stands, climbs.clip(-most_m, most_m)),
    )
