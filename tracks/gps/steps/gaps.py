"""Which intervals between fixes say what the animal did, and which are gaps.

If a tag falls silent at random, to keep only the silences that end near their start would inflate
the time at rest. If rest is what silences it, to drop them would lose that time.
"""

from typing import NamedTuple

import numpy as np

from tracks.gps.steps.intervals import Intervals
from tracks.gps.steps.rules import CLOCK_JITTER, LONGEST_SINGLE, StepRules
from tracks.gps.steps.schedules import Schedule
from tracks.settings import DAY_S

NEAR_M = 100.0
# In steps. Two places any further apart in time say too little about the steps between.
SLOWEST_SCHEDULE = 24
_ONE_MISSED_FIX = 2.2
# By a sign test, which three silences can just pass.
_CLEAR_SDS, _LEAST_NEAR = 1.7, 1 / 3
_SHORTEST_SLEEP_S, _WAKES_WITHIN_S = 3 * 3600, 1800


class Bridges(NamedTuple):
    """For each fix: whether it is `joined` to the last, and if by a long stay in one place."""

    joined: np.ndarray
    stayed: np.ndarray


def find_bridges(intervals: Intervals, rules: StepRules) -> Bridges:
    """Without `follows_tag`, only the length of an interval counts."""
    seconds = intervals.seconds
    joined = seconds <= (rules.gap_steps + CLOCK_JITTER) * rules.step_s
    stayed = np.zeros(len(seconds), bool)
    if not rules.follows_tag or (joined | np.isnan(seconds)).all():
        return Bridges(joined, stayed)
    silent = np.zeros(len(seconds), bool)
    for own, schedules in zip(intervals.animals, intervals.own_schedules, strict=True):
        awake = ~_is_sleep(seconds[own], intervals.clock_s[own], ~joined[own])
        joined[own] |= awake & (seconds[own] <= _slowest_s(schedules, rules.step_s))
        silent[own] = awake & ~joined[own] & (seconds[own] <= DAY_S)
    stayed[_stays(intervals, np.flatnonzero(silent), rules.step_s)] = True
    return Bridges(joined | stayed, stayed)


def _slowest_s(schedules: list[Schedule], step_s: float) -> float:
    usable = (it for it in schedules if it.is_steady and it.interval_s <= SLOWEST_SCHEDULE * step_s)
    return _ONE_MISSED_FIX * max((it.interval_s for it in usable), default=0)


def _is_sleep(seconds: np.ndarray, clock_s: np.ndarray, is_long: np.ndarray) -> np.ndarray:
    """A tag that sleeps wakes by the clock, or by the sun. One in a den wakes with its animal."""
    hours_long = is_long & (seconds >= _SHORTEST_SLEEP_S)
    later_s = np.diff(clock_s[hours_long])
    days = np.round(later_s / DAY_S)
    on_time = (days > 0) & (np.abs(later_s - days * DAY_S) <= _WAKES_WITHIN_S)
    return np.asarray(hours_long & (2 * on_time.sum() >= max(len(on_time), 1)))


def _stays(intervals: Intervals, silences: np.ndarray, step_s: float) -> np.ndarray:
    """Those that end near their start, if clearly more do than of equal times just after them."""
    short = intervals.seconds <= LONGEST_SINGLE * step_s
    if not short.any() or not len(silences):
        return silences[:0]
    speeds = intervals.metres[short] / intervals.seconds[short]
    # For a slow animal, 100 m is a journey.
    near_m, metres = min(NEAR_M, np.quantile(speeds, 0.9) * step_s), intervals.metres[silences]
    # Unless places are rounded, the very same one again is the tag's memory and no measurement.
    near = (metres <= near_m) & ((metres > 0) | ((speeds == 0).mean() > 0.01))
    near_after = intervals.reach_m(silences, intervals.seconds[silences]) <= near_m
    lead, unlike = near.sum() - near_after.sum(), (near != near_after).sum()
    is_clear = lead >= _CLEAR_SDS * np.sqrt(max(unlike, 1)) and near.mean() >= _LEAST_NEAR
    return np.asarray(silences[near & is_clear])
