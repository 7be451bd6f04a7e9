"""Plain signs of a step's mode. Their weight is fixed: physics sets it, and not the species."""

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.hmm.long_steps import LOG_MOVED_UNSEEN
from analysis.models.flight.states import CONVOLUTED, DIRECTED, GLIDING, GROUNDED, PERCHING, SLOW
from tracks.runs import run_numbers

# No bird keeps this up on foot or afloat.
_TOO_FAST_M_S = 4.0
MIN_FLIGHT_SPEED_M_S, STILL_M_S, _CLIMBING_M_S = 2.0, 0.5, 0.5
_STEADY_GAIN_M = 50
_LOG_AGAINST_PHYSICS = -7.0
# The chance that a fix has a flying speed. A slow step may hold a hop, and a flight a landing.
_AIRBORNE, _AIRBORNE_IN_FLIGHT = {PERCHING: 0.005, SLOW: 0.02}, 0.9
_CIRCLING, _CIRCLING_IN_OTHERS = {CONVOLUTED: 0.9, DIRECTED: 0.01, GLIDING: 0.02}, 0.05
# However many fixes a step has, they are so alike that they count as its two ends.
_FIXES_COUNTED = 2


def speeds_m_s(steps: pd.DataFrame) -> pd.Series:
    """Along the straight line between the fixes that a step lies between."""
    seconds = (steps["end"] - steps["start"]).dt.total_seconds()
    step_s = (seconds / steps["span_steps"])[steps["step_m"].notna()].median()
    return steps["step_m"].fillna(steps["span_m"] / steps["span_steps"]) / step_s


def is_too_slow(steps: pd.DataFrame) -> pd.Series:
    """To be flight. A long interval is, if its whole length would be for one step of it.

    A bird that circles in still air gets nowhere too. So without the tag's own speed, it takes two
    such steps in a row, in which the bird does not keep climbing.
    """
    speeds, airborne = speeds_m_s(steps) * steps["span_steps"].clip(1), steps["airborne"]
    gets_nowhere = _goes_on(speeds < STILL_M_S) & ~is_aloft(steps)
    return gets_nowhere | (speeds < MIN_FLIGHT_SPEED_M_S) & (airborne == 0)


def is_aloft(steps: pd.DataFrame) -> pd.Series:
    """Whatever its length: by the speed at its fixes or, for want of that, by a steady climb."""
    seconds = (steps["end"] - steps["start"]).dt.total_seconds()
    climbs = steps["altitude_end_m"] - steps["altitude_start_m"]
    rises = climbs > _CLIMBING_M_S * seconds
    by_run = climbs.groupby(run_numbers(rises, steps["segment"]))
    # Without its largest rise, which may be one wild altitude.
    is_steady = rises & (by_run.transform("sum") - by_run.transform("max") >= _STEADY_GAIN_M)
    return (steps["airborne"] >= 0.5) | (
        is_steady & steps["airborne"].isna() & (speeds_m_s(steps) > 0)
    )


def flies_in_place(steps: pd.DataFrame) -> pd.Series:
    """As when hunting, by the speed at its fixes. How far it leads says nothing of its mode."""
    return (steps["airborne"] >= 0.5) & (speeds_m_s(steps) < MIN_FLIGHT_SPEED_M_S)


def _goes_on(holds: pd.Series) -> pd.Series:
    return holds & (holds.shift(1, fill_value=False) | holds.shift(-1, fill_value=False))


def sign_data(steps: pd.DataFrame) -> list[Floats]:
    """A row for each of `sign_weights`, which is 0 where the sign is unknown."""
    airborne, circling = steps["airborne"], steps["circling"]
    rows = [
        steps["stayed"],
        speeds_m_s(steps) > _TOO_FAST_M_S,
        is_too_slow(steps),
        _FIXES_COUNTED * airborne,
        _FIXES_COUNTED * (1 - airborne),
        circling,
        1 - circling,
    ]
    return [row.fillna(0).to_numpy(float) for row in rows]


def sign_weights(states: tuple[str, ...]) -> Floats:
    """What each sign adds to each state's log density, with shape (signs, states)."""
    airborne = np.array([_AIRBORNE.get(state, _AIRBORNE_IN_FLIGHT) for state in states])
    circling = np.array([_CIRCLING.get(state, _CIRCLING_IN_OTHERS) for state in states])
    return np.array(
        [
            LOG_MOVED_UNSEEN * (np.array(states) != PERCHING),
            _LOG_AGAINST_PHYSICS * np.isin(states, GROUNDED),
            _LOG_AGAINST_PHYSICS * ~np.isin(states, GROUNDED),
            *np.log([airborne, 1 - airborne, circling, 1 - circling]),
        ]
    )
