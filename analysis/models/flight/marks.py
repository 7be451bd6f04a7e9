"""The marks that a mode leaves in the data. Without its mark, a mode is not reported."""

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.models.flight.readings import is_flying
from analysis.models.flight.states import (
    FLAPPING,
    GLIDING,
    GROUNDED,
    OROGRAPHIC,
    PERCHING,
    SLOW,
    SOARING,
    THERMALS,
)
from tracks.runs import begins_run, run_numbers

# A sustained climb gains this much, and more than errors could, at this rate or more.
_LEAST_GAIN_M, _GAIN_IN_ERRORS, _LEAST_RATE_M_S = 80, 4, 0.3
# Short steps show the dips that break a climb, so they need only so much for each of their seconds.
_GAIN_TO_SOAR_M_S, _GAIN_OF_A_MODE_M_S = 6, 2
# Within one circle, a bird may rise and sink.
_SMOOTHED_OVER_S = 30
_LEAST_OF_FLIGHT, _FEWEST_CLIMBS = 0.04, 3
_LEAST_SUSTAINED = 1 / 3
# Level flight sinks no faster than this, but for chance.
_MOST_SINK_M_S, _CHANCE_SDS = 0.2, 2
# Nor do its climbs spread more than this many times as widely as those of soaring.
_MOST_ERRATIC = 1.5
_LEAST_SLOW, _FEWEST_STEPS = 0.01, 8
_LEAST_PERCHED, _LEAST_COSINE = 0.2, 0.1
# Errors alone give turns a mean cosine of about -0.4.
_SCATTER_COSINE, _LONGEST_SCATTER_M = -0.2, 40
# In SDs of the terrain under all flight.
_LEAST_HIGHER = 0.5

NO_CLIMBING = "there is too little sustained climbing"


def _climbs(steps: pd.DataFrame, step_s: float, error_m: float, least_m: float) -> pd.Series:
    """For each step, the number of the sustained climb that it is part of; NaN if of none."""
    climbs = steps["tame_climb_m"].where(is_flying(steps))
    window = max(round(_SMOOTHED_OVER_S / step_s), 1)
    rises = climbs.rolling(window, 1, center=True).mean().where(climbs.notna()) > 0
    runs = pd.Series(run_numbers(rises, steps["segment"]))
    by_run = climbs.groupby(runs)
    is_long = by_run.transform("sum") >= max(least_m, _GAIN_IN_ERRORS * error_m)
    return runs.where(rises & is_long & (by_run.transform("mean") >= _LEAST_RATE_M_S * step_s))


def birds_climb(steps: pd.DataFrame, step_s: float, error_m: float) -> bool:
    """Whether they regain height in flight. Any bird climbs once, after it takes off."""
    least_m = min(_LEAST_GAIN_M, _GAIN_TO_SOAR_M_S * step_s)
    flying, climbs = is_flying(steps), _climbs(steps, step_s, error_m, least_m)
    flights = run_numbers(flying, steps["segment"])
    took_off = ~pd.Series(begins_run(steps["segment"])).groupby(flights).transform("first")
    again = climbs.mask(took_off & (climbs == climbs.groupby(flights).transform("min")))
    return bool(
        again.nunique() >= _FEWEST_CLIMBS and again.count() >= _LEAST_OF_FLIGHT * flying.sum()
    )


def lacking_marks(
    steps: pd.DataFrame, weights: dict[str, Floats], step_s: float, error_m: float
) -> dict[str, str]:
    """Of the states with these probabilities at each step, those without their mark, and why."""
    # Once birds are known to soar, short steps can show the smaller thermals too.
    least_m = min(_LEAST_GAIN_M, _GAIN_OF_A_MODE_M_S * step_s)
    lacking, climbs = {}, _climbs(steps, step_s, error_m, least_m).notna().to_numpy()
    measured = steps["tame_climb_m"].notna().to_numpy()
    for state in (it for it in THERMALS if it in weights):
        if not weights[state] @ climbs > _LEAST_SUSTAINED * (weights[state] @ measured):
            lacking[state] = "too few of its steps would lie in sustained climbs"
    for state in (it for it in (FLAPPING, OROGRAPHIC) if it in weights and GLIDING in weights):
        if _sinks(steps["tame_climb_m"], weights[state], step_s):
            lacking[state] = "its steps would lose height as a glide does"
        elif _is_erratic(steps["tame_climb_m"], weights, state):
            lacking[state] = "its steps would be those beside wild altitudes"
    if OROGRAPHIC in weights and not _is_higher(steps["terrain"], weights):
        lacking[OROGRAPHIC] = "no kind of flight keeps to higher terrain"
    if SLOW in weights and weights[SLOW].mean() < _LEAST_SLOW:
        lacking[SLOW] = "it would hold little but take-offs and landings"
    elif SLOW in weights and _is_scatter(steps, weights):
        lacking[SLOW] = "it would only be the scatter of a perched bird's fixes"
    # Perching is always there, a glide goes with the thermals, and some mode must hold the flight.
    if len(flight := [it for it in weights if it not in (*GROUNDED, GLIDING)]) > 1:
        lacking |= {
            it: "it would hardly occur" for it in flight if weights[it].sum() < _FEWEST_STEPS
        }
    return lacking


def _is_scatter(steps: pd.DataFrame, weights: dict[str, Floats]) -> bool:
    """Of slow movement: short steps that double back, or aimless ones that leave no perching."""
    turned = steps["turn_rad"].notna().to_numpy()
    slow = weights[SLOW][turned] + 1e-12
    cosine = np.cos(steps["turn_rad"].to_numpy()[turned]) @ slow / (slow.sum() + 1e-12)
    step_m = steps["step_m"].to_numpy()[turned] @ slow / (slow.sum() + 1e-12)
    takes_all = weights[PERCHING].sum() < _LEAST_PERCHED * weights[SLOW].sum()
    doubles_back = cosine < _SCATTER_COSINE and step_m <= _LONGEST_SCATTER_M
    return bool(doubles_back or (takes_all and cosine <= _LEAST_COSINE))


def _sinks(climbs: pd.Series, weights: Floats, step_s: float) -> bool:
    known = climbs.notna().to_numpy()
    values, own = climbs.to_numpy()[known], weights[known] + 1e-12
    mean = np.average(values, weights=own)
    error = np.sqrt(own @ (values - mean) ** 2) / own.sum()
    return bool(mean + _CHANCE_SDS * error < -_MOST_SINK_M_S * step_s)


def _is_erratic(climbs: pd.Series, weights: dict[str, Floats], state: str) -> bool:
    known, squares = climbs.notna().to_numpy(), climbs.dropna().to_numpy() ** 2
    soaring = np.sum([weights[it] for it in SOARING if it in weights], axis=0)
    own, usual = (
        np.average(squares, weights=it[known] + 1e-12) for it in (weights[state], soaring)
    )
    return bool(own > _MOST_ERRATIC**2 * usual)


def _is_higher(terrain: pd.Series, weights: dict[str, Floats]) -> bool:
    known = terrain.notna().to_numpy()
    values, own = terrain.to_numpy()[known], weights[OROGRAPHIC][known] + 1e-12
    flight = np.sum([it[known] for state, it in weights.items() if state not in GROUNDED], axis=0)
    others = np.maximum(flight - own, 1e-12)
    sd = np.sqrt(np.cov(values, aweights=flight + 1e-12))
    gap = np.average(values, weights=own) - np.average(values, weights=others)
    # One stay is over much the same terrain throughout, and so is one piece of evidence.
    stays = max(np.maximum(np.diff(own), 0).sum(), 1)
    return bool(others.sum() >= 1 and gap >= sd * max(_LEAST_HIGHER, _CHANCE_SDS / np.sqrt(stays)))
