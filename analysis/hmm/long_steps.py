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
from analysis.hmm.effects import add_offsets, score_offsets
from analysis.hmm.terms import Compiled, Kernel
from analysis.inference.kernels import kernel, vector_exp, vector_log
from tracks.gps.steps.rules import LONGEST_SINGLE

# Wider than one state alone would need, because an interval may hold several.
_LOG_SCALE = 0.4
_LOG_LOG_SCALE = math.log(_LOG_SCALE)
# Working through this many steps for nothing costs less than starting again.
_JOINED_WITHIN = 64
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
    """The kernel's rows. A step whose interval has no length gets no share."""
    spans, lengths = steps["span_steps"], steps["span_m"]
    # Where places are rounded, no distance means less than the least that is seen.
    seen = steps["span_m"].fillna(steps["step_m"])
    logs = np.log(lengths.clip(seen[seen > 0].min() / 2)).fillna(0)
    shares = lengths.notna() / spans.round().where(spans > LONGEST_SINGLE, 1)
    return [*(it.to_numpy(float) for it in (logs, np.log(spans), shares)), *pairs]


def growth(mean_cosine: Floats) -> Floats:
    """Exact for two steps of a straight line, of a random walk, and of one that doubles back."""
    return (1 + mean_cosine) / 2


@kernel
def _runs(shares: Floats, steps: slice) -> list[tuple[int, int]]:
    """Ranges that hold all the steps with a share. Those that lie close together are joined."""
    runs, first, last = [], -1, -1
    for step in range(steps.start, steps.stop):
        if shares[step]:
            if first >= 0 and step > last + _JOINED_WITHIN:
                runs.append((first, last + 1))
                first = -1
            first, last = step if first < 0 else first, step
    if first >= 0:
        runs.append((first, last + 1))
    return runs


@kernel
def _log_ratios(data: Floats, run: slice, parameters: Floats, state: int) -> Floats:
    """log(m / d) at each step."""
    ratios: Floats = parameters[0, state] - data[0, run]
    add_offsets(ratios, data[_PAIRS:], run, parameters[_EFFECTS:], state)
    return ratios


@kernel
def add_long(total: Floats, saved: Floats, data: Floats, steps: slice, parameters: Floats) -> None:
    """log f = -|z| - 2 log(1 + exp(-|z|)) - log(scale d), with z = log(m n^growth / d) / scale."""
    for first, end in _runs(data[2], steps):
        log_d, log_n, shares = data[0, first:end], data[1, first:end], data[2, first:end]
        for state in range(len(total)):
            ratios = _log_ratios(data, slice(first, end), parameters, state)
            growth, moves = parameters[1, state], parameters[2, state]
            own = total[state, first - steps.start :]
            for step in range(len(ratios)):
                z = abs(ratios[step] + growth * log_n[step]) / _LOG_SCALE
                density = -z - 2 * vector_log(1 + vector_exp(-z)) - _LOG_LOG_SCALE - log_d[step]
                held = vector_log(1 + vector_exp(2 * ratios[step]) / 4)
                own[step] += (
                    shares[step] * density
                    - moves * ((shares[step] > 0) & (shares[step] < 1)) * held
                )


@kernel
def score_long(
    out: Floats, weights: Floats, saved: Floats, data: Floats, steps: slice, parameters: Floats
) -> None:
    """By z, log f has the slope -tanh(z / 2). The effects have the slope of log m."""
    for first, end in _runs(data[2], steps):
        log_n, shares = data[1, first:end], data[2, first:end]
        for state in range(len(weights)):
            slopes = _log_ratios(data, slice(first, end), parameters, state)
            growth, moves = parameters[1, state], parameters[2, state]
            own, by_mean, by_growth = weights[state, first - steps.start :], 0.0, 0.0
            for step in range(len(slopes)):
                z = (slopes[step] + growth * log_n[step]) / _LOG_SCALE
                slope = shares[step] * (2 / (1 + vector_exp(z)) - 1) / _LOG_SCALE
                held = 2 - 2 / (1 + vector_exp(2 * slopes[step]) / 4)
                slopes[step] = own[step] * (
                    slope - moves * ((shares[step] > 0) & (shares[step] < 1)) * held
                )
                by_mean += slopes[step]
                by_growth += own[step] * slope * log_n[step]
            out[0, state] += by_mean
            out[1, state] += by_growth
            score_offsets(out[_EFFECTS:], slopes, data[_PAIRS:], slice(first, end), state)


LONG_STEPS = Kernel(lambda: Compiled(add_long, score_long))
