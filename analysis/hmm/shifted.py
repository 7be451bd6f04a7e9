"""A measure whose mean moves from step to step: with covariates, and with the value before.

On the family's standard scale, which is logs for a positive one, a value x less its shift d has the
state's own distribution. With the regression's offset o, the last value y and the state's usual
value c,

    d = o + lean g (y - c),    g = 1 / (1 + ((y - c) / 1.5)^4).

The gate g shuts where the last value is too unlike the state's own to have been in it. Without it,
the first step of a flight would be expected to resemble a rest.
"""

import numpy as np

from analysis.core.arrays import Floats, Integers
from analysis.hmm.effects import add_offsets, score_offsets
from analysis.hmm.terms import Compiled, Kernel
from analysis.inference.kernels import kernel, vector_exp

_GATE_WIDTH = 1.5
# The rows of parameters: a family's five terms, 1 if it is on logs, the lean, c, and the effects.
_LEAN, _USUAL, _EFFECTS = range(6, 9)
# The rows of data: the value and the last one, each with 1 where it is known; then the design.
_PAIRS = 4


def shifted_data(values: Floats, last: Floats, pairs: list[Floats]) -> list[Floats]:
    """Both are on the standard scale, and NaN where missing."""
    rows = [row for it in (values, last) for row in (np.nan_to_num(it), 1.0 * ~np.isnan(it))]
    return [*rows, *pairs]


@kernel
def _gate(gap: float) -> float:
    square = (gap / _GATE_WIDTH) ** 2
    return 1 / (1 + square * square)


@kernel
def _shifts(data: Floats, steps: slice, parameters: Floats, state: int) -> Floats:
    last, has_last, shifts = data[2, steps], data[3, steps], np.empty(steps.stop - steps.start)
    lean, usual = parameters[_LEAN, state], parameters[_USUAL, state]
    for step in range(len(shifts)):
        gap = last[step] - usual
        shifts[step] = has_last[step] * lean * _gate(gap) * gap
    add_offsets(shifts, data[_PAIRS:], steps, parameters[_EFFECTS:], state)
    return shifts


@kernel
def add_shifted(
    total: Floats, saved: Floats, data: Floats, steps: slice, parameters: Floats
) -> None:
    """log f = a + b u + c u^2 + p exp(q u), less d on logs, where u = x - d. Saves exp(q u)."""
    values, known = data[0, steps], data[1, steps]
    for state in range(len(total)):
        a, b, c, p, q, on_logs = parameters[:_LEAN, state]
        shifts = _shifts(data, steps, parameters, state)
        for step in range(len(values)):
            u = values[step] - shifts[step]
            saved[state, step] = power = vector_exp(min(q * u, 300.0) * known[step])
            density = a + u * (b + c * u) + p * power - on_logs * shifts[step]
            total[state, step] += known[step] * density


@kernel
def score_shifted(
    out: Floats, weights: Floats, saved: Floats, data: Floats, steps: slice, parameters: Floats
) -> None:
    """By d, log f has the slope -(b + 2 c u + p q exp(q u)), less 1 on logs."""
    values, known, last, has_last = data[0, steps], data[1, steps], data[2, steps], data[3, steps]
    by_shifts = np.empty(len(values))
    for state in range(len(weights)):
        _, b, c, p, q, on_logs, _, usual = parameters[:_EFFECTS, state]
        shifts = _shifts(data, steps, parameters, state)
        by_a = by_b = by_c = by_p = by_q = by_lean = 0.0
        for step in range(len(values)):
            weight, power = weights[state, step] * known[step], saved[state, step]
            u, gap = values[step] - shifts[step], last[step] - usual
            by_shifts[step] = by_shift = -weight * (b + 2 * c * u + p * q * power + on_logs)
            by_a += weight
            by_b += weight * u
            by_c += weight * u * u
            by_p += weight * power
            by_q += weight * power * p * u
            by_lean += by_shift * has_last[step] * _gate(gap) * gap
        for row, slope in enumerate((by_a, by_b, by_c, by_p, by_q, 0.0, by_lean)):
            out[row, state] += slope
        score_offsets(out[_EFFECTS:], by_shifts, data[_PAIRS:], steps, state)


SHIFTED = Kernel(lambda: Compiled(add_shifted, score_shifted), saves=True)


def heeded(data: Floats, usual: Floats) -> Floats:
    """How far the gate is open at each step, with shape (states, steps)."""
    return np.asarray(data[3] / (1 + ((data[2] - usual[:, None]) / _GATE_WIDTH) ** 4))


@kernel
def shifts_by_state(data: Floats, parameters: Floats) -> Floats:
    """Each step's d in each state, with shape (states, steps)."""
    steps, shifts = slice(0, data.shape[1]), np.empty((parameters.shape[1], data.shape[1]))
    for state in range(len(shifts)):
        shifts[state] = _shifts(data, steps, parameters, state)
    return shifts


@kernel
def shifts_along(draws: Floats, path: Integers, data: Floats, parameters: Floats) -> Floats:
    """The d of each of these unshifted `draws`, if each follows the shifted one before it."""
    offsets, shifts, last = np.zeros((parameters.shape[1], len(path))), np.empty(len(path)), np.nan
    for state in range(len(offsets)):
        add_offsets(
            offsets[state], data[_PAIRS:], slice(0, len(path)), parameters[_EFFECTS:], state
        )
    for step in range(len(path)):
        state = path[step]
        shifts[step] = offsets[state, step]
        if data[3, step] and not np.isnan(last):
            gap = last - parameters[_USUAL, state]
            shifts[step] += parameters[_LEAN, state] * _gate(gap) * gap
        last = draws[step] + shifts[step]
    return shifts
