"""A tag's schedules: the intervals between fixes that recur."""

from typing import NamedTuple

import numpy as np

# The time that a tag takes to find satellites moves an interval by up to this share.
SCHEDULE_WIDTH = 0.08
_FEWEST_INTERVALS, _LEAST_SHARE, _MOST_SCHEDULES = 5, 0.01, 8
# A faster schedule must hold this much of a slower one's time, to show what that is for.
_LEAST_ACTIVE = 0.06


class Schedule(NamedTuple):
    """
    Attributes
    ----------
    number, total_s
        Of its intervals.
    reach_m
        Nineteen in twenty cover less.
    is_steady
        Whether they mostly follow one another, unlike nights or the pauses between bursts.
    """

    interval_s: float
    number: int
    total_s: float
    reach_m: float
    is_steady: bool


def find_schedules(seconds: np.ndarray, metres: np.ndarray) -> list[Schedule]:
    """The modes of the intervals, weighted by the time that they cover. The fastest is first."""
    lengths, counts = np.unique(seconds[seconds > 0].round(1), return_counts=True)
    lows = np.searchsorted(lengths, lengths * (1 - SCHEDULE_WIDTH))
    highs = np.searchsorted(lengths, lengths * (1 + SCHEDULE_WIDTH), "right")
    whole_s, whole_count, found = lengths @ counts, counts.sum(), []
    for _ in range(_MOST_SCHEDULES if len(lengths) else 0):
        running = np.r_[0, counts.cumsum()]
        near = np.where(counts > 0, running[highs] - running[lows], 0)
        matters = (near * lengths >= _LEAST_SHARE * whole_s) | (near >= 0.1 * whole_count)
        times_s = near * lengths * (matters & (near >= _FEWEST_INTERVALS))
        if not times_s[best := times_s.argmax()]:
            break
        middle = (running[lows[best]] + running[highs[best]]) / 2
        interval_s = float(lengths[np.searchsorted(running, middle) - 1])
        found.append(_describe(interval_s, seconds, metres))
        counts = counts * (np.abs(lengths / interval_s - 1) > 2 * SCHEDULE_WIDTH)
    return sorted(found)


def _describe(interval_s: float, seconds: np.ndarray, metres: np.ndarray) -> Schedule:
    own = np.abs(seconds / interval_s - 1) <= SCHEDULE_WIDTH
    count, repeats = int(own.sum()), (own[1:] & own[:-1]).sum()
    reach_m = float(np.quantile(metres[own], 0.95)) if count else 0.0
    return Schedule(interval_s, count, float(seconds[own].sum()), reach_m, repeats >= count / 3)


def while_active(schedules: list[Schedule]) -> list[Schedule]:
    """The steady ones, but for any that a tag slows to at rest.

    Those are told by covering less ground than a faster one, though they have longer to do it.
    """
    steady = [it for it in schedules if it.is_steady]
    return [
        slow
        for at, slow in enumerate(steady)
        if not any(
            slow.reach_m < fast.reach_m and fast.total_s >= _LEAST_ACTIVE * slow.total_s
            for fast in steady[:at]
        )
    ]
