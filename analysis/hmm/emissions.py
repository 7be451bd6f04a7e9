"""Densities of what is measured at each step, given the state, with their gradients.

Each stream has a kernel that adds its log density to `total` (or multiplies by its density), and
one that writes the gradient of sum(weights * log density) to `out`. `total`, `weights` and the
`saved` terms that the two share have shape (states, steps); `parameters` and `out` have a row for
each parameter and a column for each state. A NaN among the values is missing, and contributes
nothing. States that are tied to the same parameters share the costly terms.
"""

import math

import numpy as np

from analysis.core.arrays import Floats
from analysis.inference.kernels import kernel, vector_exp

_LOG_TWO_PI = math.log(2 * math.pi)


@kernel
def _twin(parameters: Floats, state: int) -> int:
    """The first state with the same parameters."""
    for other in range(state):
        same = True
        for row in range(len(parameters)):
            same &= parameters[row, other] == parameters[row, state]
        if same:
            return other
    return state


@kernel
def add_normal(total: Floats, values: Floats, parameters: Floats) -> None:
    """log f = -log(sd) - log(2 pi) / 2 - z^2 / 2, with z = (value - mean) / sd."""
    for state in range(len(total)):
        mean, precision = parameters[0, state], 1 / parameters[1, state]
        peak = math.log(precision) - _LOG_TWO_PI / 2
        for step in range(len(values)):
            z = (values[step] - mean) * precision
            total[state, step] += 0.0 if np.isnan(values[step]) else peak - z * z / 2


@kernel
def score_normal(out: Floats, weights: Floats, values: Floats, parameters: Floats) -> None:
    for state in range(len(weights)):
        mean, precision = parameters[0, state], 1 / parameters[1, state]
        by_mean = by_sd = 0.0
        for step in range(len(values)):
            z, weight = (values[step] - mean) * precision, weights[state, step]
            by_mean += 0.0 if np.isnan(values[step]) else weight * z
            by_sd += 0.0 if np.isnan(values[step]) else weight * (z * z - 1)
        out[0, state] += by_mean * precision
        out[1, state] += by_sd * precision


@kernel
def add_linear(total: Floats, feature: Floats, coefficients: Floats) -> None:
    """One term of an exponential family's log density. A missing value's features are zero."""
    for state in range(len(total)):
        coefficient = coefficients[state]
        for step in range(len(feature)):
            total[state, step] += coefficient * feature[step]


@kernel
def score_linear(out: Floats, weights: Floats, feature: Floats) -> None:
    for state in range(len(weights)):
        total = 0.0
        for step in range(len(feature)):
            total += weights[state, step] * feature[step]
        out[state] += total


@kernel
def multiply_wrapped_cauchy(
    product: Floats, saved: Floats, cosines: Floats, sines: Floats, parameters: Floats
) -> None:
    """f = (1 - rho^2) / (2 pi (1 + rho^2 - 2 x cos(turn) - 2 y sin(turn))).

    (x, y) points along the mean turn, and has length rho. f is never far from 1, so it needs no
    logarithm. Saves the reciprocal of the bracket.
    """
    for state in range(len(product)):
        x, y, twin = parameters[0, state], parameters[1, state], _twin(parameters, state)
        square = x * x + y * y
        if twin == state:
            for step in range(len(cosines)):
                saved[state, step] = 1 / (1 + square - 2 * x * cosines[step] - 2 * y * sines[step])
        top = (1 - square) / (2 * math.pi)
        for step in range(len(cosines)):
            density = top * saved[twin, step]
            product[state, step] *= 1.0 if np.isnan(cosines[step]) else density


@kernel
def score_wrapped_cauchy(
    out: Floats, weights: Floats, saved: Floats, cosines: Floats, sines: Floats, parameters: Floats
) -> None:
    for state in range(len(weights)):
        x, y, twin = parameters[0, state], parameters[1, state], _twin(parameters, state)
        by_top = 1 / (1 - x * x - y * y)
        by_x = by_y = 0.0
        for step in range(len(cosines)):
            weight, known = weights[state, step], not np.isnan(cosines[step])
            near = weight * saved[twin, step]
            inward = near + weight * by_top
            by_x += near * cosines[step] - inward * x if known else 0.0
            by_y += near * sines[step] - inward * y if known else 0.0
        out[0, state] += 2 * by_x
        out[1, state] += 2 * by_y


@kernel
def add_weibull(
    total: Floats, saved: Floats, logs: Floats, log_limit: float, parameters: Floats
) -> None:
    """log f = log(shape) + u - exp(u) - log(x), with u = shape (log(x) - log(scale)).

    Saves exp(u). A step whose log is minus infinity is known only to lie below a limit, and
    contributes log(1 - exp(-exp(u))) there.
    """
    for state in range(len(total)):
        log_scale, shape = parameters[0, state], parameters[1, state]
        log_shape, twin = math.log(shape), _twin(parameters, state)
        if twin == state:
            for step in range(len(logs)):
                saved[state, step] = vector_exp(shape * (logs[step] - log_scale))
        below = math.log(-math.expm1(-vector_exp(shape * (log_limit - log_scale))))
        for step in range(len(logs)):
            log = logs[step]
            density = log_shape + shape * (log - log_scale) - saved[twin, step] - log
            density = below if log == -math.inf else density
            total[state, step] += 0.0 if np.isnan(log) else density


@kernel
def score_weibull(
    out: Floats, weights: Floats, saved: Floats, logs: Floats, log_limit: float, parameters: Floats
) -> None:
    for state in range(len(weights)):
        log_scale, shape = parameters[0, state], parameters[1, state]
        twin = _twin(parameters, state)
        by_u = by_log_shape = short = 0.0
        for step in range(len(logs)):
            log, weight = logs[step], weights[state, step]
            slope = weight * (1 - saved[twin, step])
            by_shape = weight + slope * shape * (log - log_scale)
            by_u += slope if log > -math.inf else 0.0
            by_log_shape += by_shape if log > -math.inf else 0.0
            short += weight if log == -math.inf else 0.0
        u = shape * (log_limit - log_scale)
        slope = short * vector_exp(u) / math.expm1(vector_exp(u))
        out[0, state] -= shape * (by_u + slope)
        out[1, state] += (by_log_shape + slope * u) / shape
