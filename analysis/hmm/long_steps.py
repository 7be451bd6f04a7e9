"""What an interval of several steps says of their states.

Over n steps in one state with the mean step m, the distance d is log-logistic about m n^growth.
The growth runs from 0 for scatter about one place, through 1/2 for a random walk, to 1 for a
straight line. Each of the n steps takes an nth of that log density, so states may change within the
interval. One fast step would carry an animal away, however slow the others, so each step is also
held to the distance by itself: with the chance 1 / (1 + (m / 2d)^2), but for the stillest state.
"""

import math

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.hmm.effects import add_to_effects, offset_at
from analysis.hmm.terms import Compiled, Kernel
from analysis.inference.kernels import kernel
from tracks.gps.steps.rules import LONGEST_SINGLE

# Wider than one state alone would need, because an interval may hold several.
_LOG_SCALE = 0.4
# For each step of a stay in one place, what any state but the stillest loses in log density.
LOG_MOVED_UNSEEN = -7.0
# The rows of parameters are log m, the growth, 1 for a moving state, and the effects on log m.
_EFFECTS = 3
# The rows of data are log d, log n, the step's share, and then the design.
_PAIRS = 3


def has_long_steps(steps: pd.DataFrame) -> bool:
    """Whether any step is part of a longer interval, or is well short of a whole one."""
    return "span_m" in steps and bool(steps["span_m"].notna().any())


def long_data(steps: pd.DataFrame, pairs: list[Floats]) -> list[Floats]:
    """A stay has no share: its silence is the evidence, and its length says nothing more."""
    spans, lengths = steps["span_steps"], steps["span_m"].mask(steps["stayed"])
    # Where places are rounded, no distance means less than the least that is seen.
    seen = steps["span_m"].fillna(steps["step_m"])
    logs = np.log(lengths.clip(seen[seen > 0].min() / 2)).fillna(0)
    shares = lengths.notna() / spans.round().where(spans > LONGEST_SINGLE, 1)
    return [*(it.to_numpy(float) for it in (logs, np.log(spans), shares)), *pairs]


def growth(mean_cosine: Floats) -> Floats:
    """Exact for two steps of a straight line, of a random walk, and of one that doubles back."""
    return (1 + mean_cosine) / 2


@kernel
def _log_density(
    data: Floats, step: int, parameters: Floats, state: int
) -> tuple[float, float, float]:
    """For one step, with its slopes by log m and by the growth."""
    log_d, log_n, share = data[0, step], data[1, step], data[2, step]
    log_m = parameters[0, state] + offset_at(data[_PAIRS:], step, parameters[_EFFECTS:], state)
    z = (log_d - log_m - parameters[1, state] * log_n) / _LOG_SCALE
    tail = math.exp(-abs(z))
    value = share * (-abs(z) - 2 * math.log1p(tail) - math.log(_LOG_SCALE) - log_d)
    slope = share * math.copysign((1 - tail) / (1 + tail), z) / _LOG_SCALE
    if share == 1 or not parameters[2, state]:
        return value, slope, slope * log_n
    too_fast = math.exp(min(2 * (log_m - log_d), 600.0)) / 4
    return value - math.log1p(too_fast), slope - 2 * too_fast / (1 + too_fast), slope * log_n


@kernel
def _run_end(data: Floats, first: int, stop: int) -> int:
    """Steps with the same data share their arithmetic."""
    for step in range(first + 1, stop):
        for row in range(len(data)):
            if data[row, step] != data[row, first]:
                return step
    return stop


@kernel
def add_long(total: Floats, saved: Floats, data: Floats, steps: slice, parameters: Floats) -> None:
    """Steps with no share are passed over."""
    first = steps.start
    while first < steps.stop:
        end = first + 1
        if data[2, first]:
            end = _run_end(data, first, steps.stop)
            for state in range(len(total)):
                value = _log_density(data, first, parameters, state)[0]
                for step in range(first - steps.start, end - steps.start):
                    total[state, step] += value
        first = end


@kernel
def score_long(
    out: Floats, weights: Floats, saved: Floats, data: Floats, steps: slice, parameters: Floats
) -> None:
    """The effects have the slope of log m."""
    first = steps.start
    while first < steps.stop:
        end = first + 1
        if data[2, first]:
            end = _run_end(data, first, steps.stop)
            for state in range(len(weights)):
                _, by_mean, by_growth = _log_density(data, first, parameters, state)
                weight = 0.0
                for step in range(first - steps.start, end - steps.start):
                    weight += weights[state, step]
                out[0, state] += weight * by_mean
                out[1, state] += weight * by_growth
                add_to_effects(out[_EFFECTS:], data[_PAIRS:], first, state, weight * by_mean)
        first = end


LONG_STEPS = Kernel(lambda: Compiled(add_long, score_long))
