"""Where steps begin and end: at real fixes or, as Pirotta et al. had it, on a regular grid."""

from typing import NamedTuple

import numpy as np

from tracks.gps.steps.intervals import Intervals
from tracks.gps.steps.rules import LONGEST_SINGLE, SHORTEST_SINGLE
from tracks.gps.steps.segments import Segments

# In steps. A fix that comes sooner than this is passed over.
_SOONEST = 0.25
_NEARLY_WHOLE = 0.85


class Points(NamedTuple):
    """Each lies a `share` of the way from the fix `before` to the fix `after`."""

    segment: np.ndarray
    before: np.ndarray
    after: np.ndarray
    share: np.ndarray


def _within(sizes: np.ndarray) -> np.ndarray:
    """0 up to each size, end to end."""
    return np.asarray(np.arange(sizes.sum()) - np.repeat(sizes.cumsum() - sizes, sizes))


def _timeline(intervals: Intervals, step_s: float) -> np.ndarray:
    """Each fix's time in steps, rising throughout, so that one search serves all segments."""
    return np.asarray(np.nan_to_num(intervals.seconds / step_s, nan=1).cumsum())


def on_fixes(intervals: Intervals, segments: Segments, step_s: float) -> Points:
    """From each fix that is used to the one nearest a step later, so no grid can drift off them.

    A long interval is cut into equal parts of about one step.
    """
    times = _timeline(intervals, step_s)
    onward, used, ends = _onward(times, segments).tolist(), [], []
    for fix in segments.first.tolist():
        while fix >= 0:
            used.append(fix)
            fix = onward[fix]
        ends.append(len(used))
    before = np.array(used)
    after = np.append(before[1:], 0)
    after[np.array(ends) - 1] = before[np.array(ends) - 1]
    spans = times[after] - times[before]
    parts = np.where(spans > LONGEST_SINGLE, spans.round(), 1).astype(int)
    segment = np.repeat(np.arange(len(ends)), np.diff(ends, prepend=0))
    segment, before, after = (np.repeat(each, parts) for each in (segment, before, after))
    return Points(segment, before, after, _within(parts) / np.repeat(parts, parts))


def _onward(times: np.ndarray, segments: Segments) -> np.ndarray:
    """For each fix, the one that would end its step; -1 if its segment has none."""
    own = np.arange(len(times))
    last = segments.last[np.searchsorted(segments.first, own, "right") - 1]
    late = np.searchsorted(times, times + 1 - 1e-6)
    early = np.minimum(late - 1, last)
    short, long = times[early] - times, times[np.minimum(late, last)] - times
    # Where the next interval is a step by itself, the schedule has moved, and we go with it.
    is_better = (short >= _SOONEST) & ((short * long >= 1) | (long - short >= _NEARLY_WHOLE))
    at_the_end = np.where(short >= SHORTEST_SINGLE, early, -1)
    return np.where(late > last, at_the_end, np.where(is_better, early, late))


def on_a_grid(intervals: Intervals, segments: Segments, step_s: float) -> Points:
    """Whole steps from each segment's first fix."""
    times, sizes = _timeline(intervals, step_s), segments.steps + 1
    segment = np.repeat(np.arange(len(sizes)), sizes)
    wanted = times[segments.first][segment] + _within(sizes)
    before = np.minimum(np.searchsorted(times, wanted + 1e-6) - 1, segments.last[segment] - 1)
    share = (wanted - times[before]) / (times[before + 1] - times[before])
    return Points(segment, before, before + 1, share.round(6).clip(0, 1))
