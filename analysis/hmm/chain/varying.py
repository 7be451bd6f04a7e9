"""Recursions for a chain whose odds of switching vary with covariates and with a stay's age.

Each state has a run of *cells*, one for each age in steps; the last holds all older stays. On
entering a step of profile p, a stay in cell a of state k goes on with probability 1 / (1 + r_a W),
where W = sum_j odds[p, k, j], and moves to state j with r_a odds[p, k, j] times that. With one cell
for each state, this is the multinomial logit. Arrays and segments are as in `recursions`.
"""

import math
from typing import NamedTuple

import numpy as np

from analysis.core.arrays import Floats, Integers
from analysis.hmm.chain.recursions import log_likelihood_from
from analysis.inference.kernels import kernel

# Arithmetic on subnormal numbers is very slow.
_NEGLIGIBLE = 1e-170


class Varying(NamedTuple):
    """
    Attributes
    ----------
    odds
        With shape (profiles, states, states), and zeros on each diagonal.
    ageing, start
        By cell: r, and the chance that a segment begins there.
    firsts
        State k's cells run from `firsts[k]` up to the next.
    """

    odds: Floats
    ageing: Floats
    start: Floats
    firsts: Integers


@kernel
def forward(
    forecast: Floats,
    scales: Floats,
    emission: Floats,
    chain: Varying,
    profiles: Integers,
    bounds: Integers,
) -> tuple[float, Floats]:
    """The log-likelihood, and for each step in turn its cells' joint probabilities with it.

    Those sum to c. Writes 1 / c to `scales`, and each state's chance before its step is seen to
    `forecast`.
    """
    odds, ageing, start, firsts = chain
    states, cells, one = len(emission), np.uint64(len(ageing)), np.uint64(1)
    joint = np.empty(len(scales) * len(ageing) + 1)
    leaving, oldest = np.empty(states), np.empty(states)
    for segment in range(len(bounds) - 1):
        scale = 1.0
        for step in range(np.uint64(bounds[segment]), np.uint64(bounds[segment + 1])):
            now, profile, total = step * cells, profiles[step], 0.0
            if step == bounds[segment]:
                for state in range(states):
                    forecast[state, step] = 0.0
                    for cell in range(firsts[state], firsts[state + 1]):
                        joint[now + cell] = start[cell] * emission[state, step]
                        forecast[state, step] += start[cell]
            else:
                before = now - cells
                for state in range(states):
                    pull = left = stayed = 0.0
                    for other in range(states):
                        pull += odds[profile, state, other]
                    factor = emission[state, step] * scale
                    for cell in range(firsts[state], firsts[state + 1]):
                        stay = joint[before + cell] / (1 + ageing[cell] * pull)
                        left += stay * ageing[cell]
                        stayed += stay
                        joint[now + cell + one] = stay * factor if stay > _NEGLIGIBLE else 0.0
                    leaving[state], forecast[state, step] = left * scale, stayed * scale
                    oldest[state] = joint[now + firsts[state + 1]]
                for state in range(states):
                    entering = 0.0
                    for other in range(states):
                        entering += leaving[other] * odds[profile, other, state]
                    forecast[state, step] += entering
                    joint[now + firsts[state]] = entering * emission[state, step]
                    joint[now + firsts[state + 1] - one] += oldest[state]
            for state in range(states):
                total += forecast[state, step] * emission[state, step]
            scales[step] = scale = 1 / total
    return log_likelihood_from(scales), joint


@kernel
def backward(
    by: Varying,
    smoothed: Floats,
    joint: Floats,
    scales: Floats,
    emission: Floats,
    chain: Varying,
    profiles: Integers,
    bounds: Integers,
) -> None:
    """b_{t-1}(a) = (w_t(a + 1) + r_a sum_j odds_j w_t(first of j)) / (1 + r_a W).

    Here w = emission b / c. Writes the state probabilities to `smoothed`, and adds the
    log-likelihood's gradients to `by`.
    """
    odds, ageing, _, firsts = chain
    by_odds, by_ageing, by_start, _ = by
    states, cells, one = len(emission), np.uint64(len(ageing)), np.uint64(1)
    future, later, entry = np.empty(len(ageing) + 1), np.empty(len(ageing) + 1), np.empty(states)
    for segment in range(len(bounds) - 1):
        first, last = bounds[segment], np.uint64(bounds[segment + 1] - 1)
        future.fill(1.0)
        for state in range(states):
            smoothed[state, last] = 0.0
            for cell in range(firsts[state], firsts[state + 1]):
                smoothed[state, last] += joint[last * cells + cell] * scales[last]
        for position in range(bounds[segment + 1] - 1, first, -1):
            step = np.uint64(position)
            before, profile, scale = (step - one) * cells, profiles[step], scales[step - one]
            for state in range(states):
                factor, end = emission[state, step] * scales[step], firsts[state + 1]
                entry[state] = future[firsts[state]] * factor
                for cell in range(firsts[state], end):
                    later[cell] = future[cell + one] * factor
                later[end - one] = future[end - one] * factor
            for state in range(states):
                pull = onward = present = left = lost = 0.0
                for other in range(states):
                    pull += odds[profile, state, other]
                    onward += odds[profile, state, other] * entry[other]
                for cell in range(firsts[state], firsts[state + 1]):
                    goes_on, filtered = 1 / (1 + ageing[cell] * pull), joint[before + cell] * scale
                    future[cell] = ahead = (later[cell] + ageing[cell] * onward) * goes_on
                    stay = filtered * goes_on
                    present += filtered * ahead
                    left += stay * ageing[cell]
                    lost += stay * ageing[cell] * ahead
                    by_ageing[cell] += stay * (onward - ahead * pull)
                smoothed[state, step - one] = present
                for other in range(states):
                    by_odds[profile, state, other] += left * entry[other] - lost
        for state in range(states):
            for cell in range(firsts[state], firsts[state + 1]):
                by_start[cell] += future[cell] * emission[state, first] * scales[first]


@kernel
def _owners(firsts: Integers) -> Integers:
    """Each cell's state, with shape (cells,)."""
    owners = np.zeros(firsts[-1], np.int8)
    for first in firsts[1:-1]:
        for cell in range(first, firsts[-1]):
            owners[cell] += 1
    return owners


@kernel
def _reach(
    weights: Floats, before: Floats, target: int, owners: Integers, chain: Varying, profile: int
) -> tuple[int, int]:
    """For the range of cells returned: their weight `before`, times the chance to move on."""
    odds, ageing, _, firsts = chain
    state = owners[target]
    is_first, is_last = target == firsts[state], target + 1 == firsts[state + 1]
    low, high = 0, len(owners)
    if not is_first:
        low, high = target - 1, target + 1 if is_last else target
    pull, pulling = 0.0, -1
    for cell in range(low, high):
        if owners[cell] != pulling:
            pull, pulling = 0.0, owners[cell]
            for other in range(odds.shape[1]):
                pull += odds[profile, pulling, other]
        way = ageing[cell] * odds[profile, pulling, state]
        if pulling == state and (is_last or not is_first):
            way = 1.0
        weights[cell] = before[cell] * way / (1 + ageing[cell] * pull)
    return low, high


@kernel
def _pick(weights: Floats, low: int, high: int, uniform: float) -> int:
    """In proportion to the weights or, with a NaN in place of a uniform, the heaviest."""
    total, best = 0.0, low
    for cell in range(low, high):
        total += weights[cell]
        best = cell if weights[cell] > weights[best] else best
    rest = uniform * total
    for cell in range(low, high):
        rest -= weights[cell]
        if rest < 0:
            return cell
    return best


@kernel
def trace_back(
    path: Integers,
    joint: Floats,
    chain: Varying,
    profiles: Integers,
    bounds: Integers,
    uniforms: Floats,
) -> None:
    """One path from the posterior, given what `forward` returned."""
    owners, cells = _owners(chain.firsts), len(chain.ageing)
    weights = np.empty(cells)
    for segment in range(len(bounds) - 1):
        last = bounds[segment + 1] - 1
        cell = _pick(joint[last * cells :], 0, cells, uniforms[last])
        path[last] = owners[cell]
        for step in range(last - 1, bounds[segment] - 1, -1):
            low, high = _reach(
                weights, joint[step * cells :], cell, owners, chain, profiles[step + 1]
            )
            cell = _pick(weights, low, high, uniforms[step])
            path[step] = owners[cell]


@kernel
def viterbi(emission: Floats, chain: Varying, profiles: Integers, bounds: Integers) -> Integers:
    """The likeliest path: d_t(b) = emission_t(b) max_a d_{t-1}(a) P(a to b)."""
    owners, cells = _owners(chain.firsts), len(chain.ageing)
    best, weights = np.empty(len(profiles) * cells), np.empty(cells)
    for segment in range(len(bounds) - 1):
        for step in range(bounds[segment], bounds[segment + 1]):
            now, largest = best[step * cells :], 0.0
            for cell in range(cells):
                reach = chain.start[cell]
                if step > bounds[segment]:
                    low, high = _reach(
                        weights, best[(step - 1) * cells :], cell, owners, chain, profiles[step]
                    )
                    reach = weights[_pick(weights, low, high, math.nan)]
                now[cell] = reach * emission[owners[cell], step]
                largest = max(largest, now[cell])
            for cell in range(cells):
                now[cell] /= largest
    path = np.empty(len(profiles), np.int8)
    trace_back(path, best, chain, profiles, bounds, np.full(len(profiles), math.nan))
    return path


@kernel
def simulate_states(
    chain: Varying, profiles: Integers, bounds: Integers, uniforms: Floats
) -> Integers:
    """A path of the chain itself, with no data. `uniforms` and the path have shape (steps,)."""
    odds, ageing, start, firsts = chain
    owners, path = _owners(firsts), np.empty(len(uniforms), np.int8)
    weights = np.empty(odds.shape[1])
    for segment in range(len(bounds) - 1):
        cell = _pick(start, 0, len(start), uniforms[bounds[segment]])
        path[bounds[segment]] = state = owners[cell]
        for step in range(bounds[segment] + 1, bounds[segment + 1]):
            for other in range(len(weights)):
                weights[other] = ageing[cell] * odds[profiles[step], state, other]
            weights[state] += 1
            chosen = _pick(weights, 0, len(weights), uniforms[step])
            cell = (
                min(cell + 1, int(np.int64(firsts[state + 1])) - 1)
                if chosen == state
                else int(np.int64(firsts[chosen]))
            )
            path[step] = state = owners[cell]
    return path
