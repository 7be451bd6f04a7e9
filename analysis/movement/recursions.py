"""Hidden Markov recursions over independent segments. They know nothing of emissions.

Segment k holds the steps from `bounds[k]` up to `bounds[k + 1]`. `initial` is a tuple, so that
the number of states is known when compiling and the loops over states unroll.
"""

import math

import numpy as np

from analysis.arrays import Floats, Integers
from analysis.engine.kernels import kernel, vector_exp, vector_log


@kernel
def rescale(emission: Floats, peaks: Floats) -> float:
    """Turn log densities (states, steps) into densities over each step's largest.

    Returns the sum of the logs divided out. `peaks` is scratch space.
    """
    for step in range(len(peaks)):
        peaks[step] = -math.inf
    for state in range(len(emission)):
        for step in range(len(peaks)):
            value = emission[state, step]
            peaks[step] = value if value > peaks[step] else peaks[step]
    for state in range(len(emission)):
        for step in range(len(peaks)):
            # Densities stay above 1e-130, since arithmetic on subnormal numbers is very slow.
            gap = emission[state, step] - peaks[step]
            emission[state, step] = vector_exp(gap) * (gap > -300)
    total = 0.0
    for step in range(len(peaks)):
        total += peaks[step]
    return total


@kernel
def forward(
    filtered: Floats,
    scales: Floats,
    emission: Floats,
    transition: Floats,
    initial: tuple[float, ...],
    bounds: Integers,
) -> float:
    """a_t = (a_{t-1} transition) * emission_t / c_t, with c_t such that a_t sums to 1.

    Writes a to `filtered` (steps, states) and 1 / c to `scales`, and returns sum(log c).
    """
    states = len(initial)
    for segment in range(len(bounds) - 1):
        for step in range(np.uint64(bounds[segment]), np.uint64(bounds[segment + 1])):
            total = 0.0
            for state in range(states):
                predicted = initial[state]
                if step > bounds[segment]:
                    predicted = 0.0
                    for before in range(states):
                        predicted += filtered[step - np.uint64(1), before] * transition[before, state]
                filtered[step, state] = predicted * emission[state, step]
                total += filtered[step, state]
            scales[step] = 1 / total
            for state in range(states):
                filtered[step, state] *= scales[step]
    log_likelihood = 0.0
    for step in range(len(scales)):
        log_likelihood -= vector_log(scales[step]) if scales[step] < math.inf else math.inf
    return log_likelihood


@kernel
def backward(
    smoothed: Floats,
    filtered: Floats,
    scales: Floats,
    emission: Floats,
    transition: Floats,
    initial: tuple[float, ...],
    bounds: Integers,
) -> tuple[Floats, Floats]:
    """b_{t-1} = transition (emission_t * b_t / c_t), from b = 1 at a segment's end.

    Writes the state probabilities a * b to `smoothed` (states, steps). They are also the
    log-likelihood's gradient by the log densities. Returns its gradients by `transition`, which is
    the sum of outer(a_{t-1}, emission_t * b_t / c_t), and by `initial`.
    """
    states = len(initial)
    by_transition, by_initial = np.zeros((states, states)), np.zeros(states)
    future, evidence = np.empty(states), np.empty(states)
    for segment in range(len(bounds) - 1):
        future[:] = 1.0
        for position in range(bounds[segment + 1] - 1, bounds[segment] - 1, -1):
            step = np.uint64(position)
            for state in range(states):
                smoothed[state, step] = filtered[step, state] * future[state]
                evidence[state] = emission[state, step] * scales[step] * future[state]
            if position == bounds[segment]:
                break
            for before in range(states):
                total, past = 0.0, filtered[step - np.uint64(1), before]
                for state in range(states):
                    total += transition[before, state] * evidence[state]
                    by_transition[before, state] += past * evidence[state]
                future[before] = total
        by_initial += evidence
    return by_transition, by_initial


@kernel
def draw_states(filtered: Floats, transition: Floats, bounds: Integers, uniforms: Floats) -> Integers:
    """One path from the posterior, backwards: P(s_t | s_{t+1}) is as a_t * transition[:, s_{t+1}]."""
    steps, states = filtered.shape
    path, cumulative = np.empty(steps, np.int64), np.empty(states)
    for segment in range(len(bounds) - 1):
        last = bounds[segment + 1] - 1
        for step in range(last, bounds[segment] - 1, -1):
            total = 0.0
            for state in range(states):
                onward = 1.0 if step == last else transition[state, path[step + 1]]
                total += filtered[step, state] * onward
                cumulative[state] = total
            drawn = 0
            for state in range(states - 1):
                drawn += cumulative[state] <= uniforms[step] * total
            path[step] = drawn
    return path
