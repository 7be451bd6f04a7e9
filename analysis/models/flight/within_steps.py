"""What the fixes within a step show and its two ends do not: circling, and the speed between."""

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.models.flight.signs import MIN_FLIGHT_SPEED_M_S
from tracks import Dataset
from tracks.gps.geodesy import legs
from tracks.reading.names import plain
from tracks.reading.numbers import parse_numbers

_SPEED_NAMES = [
    "groundspeed",
    "speed2d",
    "gpsspeed",
    "speed",
    "speedkmh",
    "speedms",
    "groundspeedkmh",
    "groundspeedms",
    "speed3d",
]
# Metres a second, kilometres and miles an hour, knots, and centimetres a second.
_UNITS_M_S = np.array([1, 1 / 3.6, 0.447, 0.514, 0.01])
_AIRBORNE_M_S, _STILL_M_S, _FEWEST_STEPS = 3.0, 0.2, 10
# A soaring bird's circle takes 10 to 30 s, and fixes further apart than this would alias it.
_LONGEST_LEG_S, _FEWEST_LEGS = 6, 3
_CIRCLING_RAD_S = np.radians(7)


def with_fixes_within(steps: pd.DataFrame, dataset: Dataset, step_s: float) -> pd.DataFrame:
    """Adds `airborne`, the share of a step's fixes at a flying speed, and `circling`, 1 or 0.

    Each is NaN where the tag cannot show it. A circling step's turns are aliased, and so missing.
    """
    fixes = dataset.table
    first, last = steps["fix"].to_numpy(), steps["end_fix"].to_numpy()
    is_single, legs_within = steps["step_m"].notna(), last - first
    is_dense = is_single & (legs_within >= max(_FEWEST_LEGS, step_s / _LONGEST_LEG_S))
    airborne = circling = pd.Series(np.nan, steps.index)
    if is_dense.any():
        leg, seconds = legs(fixes), -fixes["time"].diff(-1).dt.total_seconds()
        flies = leg["length_m"] / seconds > MIN_FLIGHT_SPEED_M_S
        turns = (leg["leaving"] - leg["arriving"].shift() + np.pi) % (2 * np.pi) - np.pi
        turns = turns.where(flies & flies.shift(fill_value=False), 0)
        rate = np.abs(_means(turns, first + 1, last)) / _means(seconds, first, last)
        circling = pd.Series(1.0 * (rate >= _CIRCLING_RAD_S)).where(is_dense)
        airborne = pd.Series(_means(flies, first, last)).where(is_dense)
    if (speeds := _tags_speeds_m_s(steps, dataset, step_s)) is not None:
        flies_at = (speeds > _AIRBORNE_M_S).astype(float).where(speeds.notna())
        by_tag = _means(flies_at, first, last + 1)
        # Of a long interval, only the first part and the last have a fix to go by.
        at_an_end = flies_at.to_numpy()[np.where(steps["on_fix"], first, last)]
        has_fix = steps["on_fix"] | steps["on_fix"].shift(-1, fill_value=True)
        airborne = pd.Series(np.where(is_single, by_tag, at_an_end)).where(has_fix).fillna(airborne)
    aliased = (circling == 1) | (circling.shift() == 1)
    return steps.assign(
        airborne=airborne, circling=circling, turn_rad=steps["turn_rad"].mask(aliased)
    )


def _means(values: pd.Series, starts: np.ndarray, stops: np.ndarray) -> Floats:
    """Of the known values in each range of rows; NaN if it has none."""
    numbers = values.astype(float)
    sums, counts = (np.r_[0, it.cumsum()] for it in (numbers.fillna(0), numbers.notna()))
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray((sums[stops] - sums[starts]) / (counts[stops] - counts[starts]))


def _tags_speeds_m_s(steps: pd.DataFrame, dataset: Dataset, step_s: float) -> pd.Series | None:
    """A column named for speed, in the unit that the steps bear out, if they bear out any."""
    columns = {plain(name): name for name in dataset.covariates}
    along_m_s = steps["step_m"] / step_s
    fast, still = along_m_s > 2 * _AIRBORNE_M_S, along_m_s < _STILL_M_S
    for name in (columns[it] for it in _SPEED_NAMES if it in columns):
        speeds = parse_numbers(dataset.covariates[name])
        means = pd.Series(_means(speeds, steps["fix"].to_numpy(), steps["end_fix"].to_numpy() + 1))
        if len(ratios := (along_m_s / means)[fast & (means > 0)]) < _FEWEST_STEPS:
            continue
        # No path is shorter than its chord, so the straighter steps show the unit.
        misses = np.abs(np.log(ratios.quantile(0.6) / _UNITS_M_S))
        unit = _UNITS_M_S[misses.argmin()]
        if misses.min() < np.log(1.5) and not (unit * means[still]).median() > _AIRBORNE_M_S / 2:
            return unit * speeds
    return None
