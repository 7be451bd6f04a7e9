"""The runs of fixes that no gap breaks, and about how many steps they hold, before any is made."""

from typing import NamedTuple

import numpy as np

from tracks.errors import InputError
from tracks.gps.steps.gaps import find_bridges
from tracks.gps.steps.intervals import Intervals
from tracks.gps.steps.rules import CLOCK_JITTER, LONGEST_SINGLE, MOST_STEPS, StepRules


class Segments(NamedTuple):
    """
    Attributes
    ----------
    first, last
        Each one's fixes. Those that are too short are left out.
    steps, single_steps
        How many it has in all, and how many of them have a fix at both ends.
    stayed
        For each fix, whether a long stay in one place leads up to it.
    """

    first: np.ndarray
    last: np.ndarray
    steps: np.ndarray
    single_steps: np.ndarray
    stayed: np.ndarray


def find_segments(intervals: Intervals, rules: StepRules) -> Segments:
    """A segment needs `min_steps`, and fixes enough for half as many measurements."""
    joined, stayed = find_bridges(intervals, rules)
    first = np.flatnonzero(~joined)
    last = np.append(first[1:], len(joined)) - 1
    spans = np.where(joined, intervals.seconds / rules.step_s, 0)
    steps = (np.add.reduceat(spans, first) + CLOCK_JITTER).astype(int)
    singles = np.add.reduceat(np.where(spans <= LONGEST_SINGLE, np.minimum(spans, 1), 0), first)
    measurements = singles + np.add.reduceat(spans > LONGEST_SINGLE, first)
    kept = steps >= rules.min_steps
    if rules.filled_as_data:
        singles = steps
    else:
        kept &= measurements + CLOCK_JITTER >= rules.min_steps / 2
    return Segments(first[kept], last[kept], steps[kept], singles[kept].round().astype(int), stayed)


def checked_segments(intervals: Intervals, rules: StepRules) -> Segments:
    """As `find_segments`, but too few steps or too many are refused."""
    segments = find_segments(intervals, rules)
    if segments.single_steps.sum() < rules.min_steps / 2:
        known = intervals.seconds[~np.isnan(intervals.seconds)]
        spacing = f", typically {np.median(known):g} s apart" if len(known) else ""
        raise InputError(
            f"Too few fixes: no animal has a run of {rules.min_steps} steps of {rules.step_s:g} s "
            f"(the data have {len(intervals.seconds):,} usable fixes{spacing}). Upload longer "
            "tracks, or choose a step nearer the interval between fixes (--step)."
        )
    if (count := segments.steps.sum()) > MOST_STEPS:
        raise InputError(
            f"There would be {count:,} steps, over the limit of {MOST_STEPS:,}. Choose a longer "
            "step (--step) or shorter gaps (--gap-steps), or trim the data."
        )
    return segments
