"""Densities of what is measured at each step, given the state, with their gradients.

Each stream has a kernel that adds its log density to `total`, and one that writes the gradient
of sum(weights * log density) to `out`. `total` and `weights` have shape (states, steps);
`parameters` and `out` have a row for each parameter and a column for each state. A NaN among the
values is missing, and contributes nothing.
"""

import math

import numpy as np

from analysis.arrays import Floats, Integers
from analysis.engine.kernels import kernel, vector_exp, vector_log

_LOG_TWO_PI = math.log(2 * math.pi)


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
        out[0, state], out[1, state] = by_mean * precision, by_sd * precision


@kernel
def add_wrapped_cauchy(total: Floats, cosines: Floats, parameters: Floats) -> None:
    """f = (1 - rho^2) / (2 pi (1 + rho^2 - 2 rho cos(turn))), about straight ahead."""
    for state in range(len(total)):
        rho = parameters[0, state]
        top = np.log(1 - rho * rho) - _LOG_TWO_PI
        for step in range(len(cosines)):
            density = top - vector_log(1 + rho * rho - 2 * rho * cosines[step])
            total[state, step] += 0.0 if np.isnan(cosines[step]) else density


@kernel
def score_wrapped_cauchy(out: Floats, weights: Floats, cosines: Floats, parameters: Floats) -> None:
    for state in range(len(weights)):
        rho = parameters[0, state]
        by_top = -2 * rho / (1 - rho * rho)
        by_rho = 0.0
        for step in range(len(cosines)):
            slope = by_top + 2 * (cosines[step] - rho) / (1 + rho * rho - 2 * rho * cosines[step])
            slope *= weights[state, step]
            by_rho += 0.0 if np.isnan(cosines[step]) else slope
        out[0, state] = by_rho


@kernel
def add_weibull(
    total: Floats, logs: Floats, short: Integers, log_limit: float, parameters: Floats
) -> None:
    """log f = log(shape) + u - exp(u) - log(x), with u = shape (log(x) - log(scale)).

    The steps listed in `short` are NaN in `logs`, and known only to lie below a limit:
    they contribute log(1 - exp(-exp(u))) there.
    """
    for state in range(len(total)):
        log_scale, shape = parameters[0, state], parameters[1, state]
        log_shape = math.log(shape)
        for step in range(len(logs)):
            u = shape * (logs[step] - log_scale)
            density = log_shape + u - vector_exp(u) - logs[step]
            total[state, step] += 0.0 if np.isnan(logs[step]) else density
        below = math.log(-math.expm1(-vector_exp(shape * (log_limit - log_scale))))
        for step in short:
            total[state, step] += below


@kernel
def score_weibull(
    out: Floats,
    weights: Floats,
    logs: Floats,
    short: Integers,
    log_limit: float,
    parameters: Floats,
) -> None:
    for state in range(len(weights)):
        log_scale, shape = parameters[0, state], parameters[1, state]
        by_u = by_log_shape = 0.0
        for step in range(len(logs)):
            u, weight = shape * (logs[step] - log_scale), weights[state, step]
            slope = weight * (1 - vector_exp(u))
            by_u += 0.0 if np.isnan(logs[step]) else slope
            by_log_shape += 0.0 if np.isnan(logs[step]) else weight + slope * u
        u = shape * (log_limit - log_scale)
        slope_below = vector_exp(u) / math.expm1(vector_exp(u))
        for step in short:
            by_u += weights[state, step] * slope_below
            by_log_shape += weights[state, step] * slope_below * u
        out[0, state], out[1, state] = -shape * by_u, by_log_shape / shape
