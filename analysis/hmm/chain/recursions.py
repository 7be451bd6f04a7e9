"""Hidden Markov recursions for one fixed transition matrix. They know nothing of emissions.

Arrays over states and steps have shape (states, steps). Segment k holds the steps from `bounds[k]`
up to `bounds[k + 1]`. Vectors over states are tuples: their length is then known when compiling,
so that the loops over states unroll and run in registers.
"""

import math

import numpy as np

from analysis.core.arrays import Floats, Integers
from analysis.inference.kernels import kernel, vector_exp, vector_log
from analysis.inference.numba_internals import tuple_setitem


@kernel
def rescale(emission: Floats, peaks: Floats) -> float:
    """Turn log densities into densities over each step's largest.

    Returns the sum of the logs divided out. `peaks` is scratch space.
    """
    peaks.fill(-math.inf)
    for state in range(len(emission)):
        for step in range(len(peaks)):
            value = emission[state, step]
            peaks[step] = value if value > peaks[step] else peaks[step]
    for state in range(len(emission)):
        for step in range(len(peaks)):
            # Densities under 1e-130 become zero: arithmetic on subnormal numbers is very slow.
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

    Writes a to `filtered` and 1 / c to `scales`, and returns sum(log c).
    """
    states = len(initial)
    for segment in range(len(bounds) - 1):
        predicted, joint, scale = initial, initial, 1.0
        for step in range(np.uint64(bounds[segment]), np.uint64(bounds[segment + 1])):
            total = 0.0
            for state in range(states):
                joint = tuple_setitem(
                    joint, state, predicted[state] * emission[state, step] * scale
                )
                total += joint[state]
            # The prediction is scaled a step late, so that it need not wait for this division.
            scales[step] = scale = 1 / total
            for state in range(states):
                onward = 0.0
                for before in range(states):
                    onward += joint[before] * transition[before, state]
                predicted = tuple_setitem(predicted, state, onward)
                filtered[state, step] = joint[state] * scale
    return log_likelihood_from(scales)


@kernel
def log_likelihood_from(scales: Floats) -> float:
    """sum(log c), from each 1 / c."""
    log_likelihood = 0.0
    for step in range(len(scales)):
        log_likelihood -= vector_log(scales[step]) if scales[step] < math.inf else math.inf
    return log_likelihood


@kernel
def backward(
    by_transition: Floats,
    by_initial: Floats,
    smoothed: Floats,
    filtered: Floats,
    scales: Floats,
    emission: Floats,
    transition: Floats,
    initial: tuple[float, ...],
    bounds: Integers,
) -> None:
    """b_{t-1} = transition w_t, with w_t = emission_t * b_t / c_t and b = 1 at a segment's end.

    Writes the state probabilities a * b to `smoothed`; they are also the log-likelihood's gradient
    by the log densities. Adds its gradients by `transition`, the sum of outer(a_{t-1}, w_t), and
    by `initial`, the sum of w at the segments' starts. `emission` is used up.
    """
    states = len(initial)
    future = evidence = initial
    for segment in range(len(bounds) - 1):
        for state in range(states):
            future = tuple_setitem(future, state, 1.0)
        for position in range(bounds[segment + 1] - 1, bounds[segment] - 1, -1):
            step = np.uint64(position)
            for state in range(states):
                weight = emission[state, step] * scales[step] * future[state]
                evidence = tuple_setitem(evidence, state, weight)
                emission[state, step] = weight
                smoothed[state, step] = filtered[state, step] * future[state]
            for before in range(states):
                total = 0.0
                for state in range(states):
                    total += transition[before, state] * evidence[state]
                future = tuple_setitem(future, before, total)
        for state in range(states):
            by_initial[state] += evidence[state]
            emission[state, bounds[segment]] = 0.0

    for before in range(states):
        for state in range(states):
            past, present, total = filtered[before, :-1], emission[state, 1:], 0.0
            for position in range(len(past)):
                total += past[position] * present[position]
            by_transition[before, state] += total


@kernel
def draw_states(
    path: Integers, filtered: Floats, transition: Floats, bounds: Integers, uniforms: Floats
) -> None:
    """One path from the posterior, backwards: s_t is drawn from a_t * transition[:, s_{t+1}]."""
    states = len(filtered)
    cumulative = np.empty(states)
    for segment in range(len(bounds) - 1):
        last, drawn = bounds[segment + 1] - 1, np.uint64(0)
        for position in range(last, bounds[segment] - 1, -1):
            step, total = np.uint64(position), 0.0
            for state in range(states):
                onward = 1.0 if position == last else transition[state, drawn]
                total += filtered[state, step] * onward
                cumulative[state] = total
            # Most steps keep their state, so a guess at that runs ahead of the arithmetic.
            mark = uniforms[step] * total
            if mark >= cumulative[drawn] or (drawn > 0 and mark < cumulative[drawn - np.uint64(1)]):
                drawn = np.uint64(0)
                while drawn < states - 1 and cumulative[drawn] <= mark:
                    drawn += np.uint64(1)
            path[step] = drawn
