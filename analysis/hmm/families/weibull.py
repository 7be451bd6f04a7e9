"""The Weibull distribution. Its spread is one over the shape.

The kernel's parameters are the log scale and the shape. It also takes censored values.
"""

import math

import numpy as np
import scipy

from analysis.core.arrays import Floats
from analysis.hmm.families.amounts import centred_logs, positive_mean, positive_priors, spread
from analysis.hmm.families.family import Family, Scaling
from analysis.hmm.terms import Compiled, Distribution, Kernel


def weibull(log_scale: Floats, shape: Floats) -> Distribution:
    """F(x) = 1 - exp(-(x / scale)^shape). Both parameters have shape (states,)."""

    def cdf(x: Floats) -> Floats:
        logs = shape[:, None] * (np.log(np.maximum(x, 1e-300)) - log_scale[:, None])
        return np.asarray(-np.expm1(-np.exp(np.minimum(logs, 50))))

    return Distribution(
        cdf,
        lambda path, rng: np.exp(
            log_scale[path] + np.log(rng.standard_exponential(len(path))) / shape[path]
        ),
    )


def censored_logs(logs: Floats, log_limit: float) -> list[Floats]:
    """The kernel's data. A value whose log is minus infinity is known only to be under a limit."""
    return [logs, np.full(len(logs), log_limit)]


def _data(values: Floats, scaling: Scaling) -> list[Floats]:
    return censored_logs(centred_logs(values, scaling) + scaling.centre, 0.0)


def _link(parameters: Floats, scaling: Scaling) -> list[Floats]:
    """mean = scale Gamma(1 + 1 / shape)."""
    inverse_shape = spread(parameters)
    log_scale = scaling.centre + parameters[0] - scipy.special.gammaln(1 + inverse_shape)
    return [log_scale, 1 / inverse_shape]


def _shifted(parameters: Floats, scaling: Scaling) -> list[Floats]:
    log_scale, shape = _link(parameters, scaling)
    at_centre = np.clip(shape * (scaling.centre - log_scale), -300, 300)
    constant = np.log(shape) + at_centre - scaling.centre
    return [constant, shape - 1, np.zeros_like(shape), -np.exp(at_centre), shape]


def _report(parameters: Floats, scaling: Scaling) -> list[Floats]:
    mean, inverse_shape = positive_mean(parameters, scaling), spread(parameters)
    gammaln = scipy.special.gammaln
    variation = np.sqrt(np.expm1(gammaln(1 + 2 * inverse_shape) - 2 * gammaln(1 + inverse_shape)))
    return [mean, variation * mean]


def _build() -> Compiled:
    from analysis.hmm.families.ties import first_tied
    from analysis.inference.kernels import kernel, vector_exp

    @kernel
    def add_weibull(
        total: Floats, saved: Floats, data: Floats, steps: slice, parameters: Floats
    ) -> None:
        """log f = log(shape) + u - exp(u) - log(x), with u = shape (log(x) - log(scale)).

        Saves exp(u). A censored value contributes log(1 - exp(-exp(u))) at the limit.
        """
        logs, log_limit = data[0, steps], data[1, 0]
        for state in range(len(total)):
            log_scale, shape = parameters[0, state], parameters[1, state]
            log_shape, tied = math.log(shape), first_tied(parameters, state)
            if tied == state:
                for step in range(len(logs)):
                    saved[state, step] = vector_exp(shape * (logs[step] - log_scale))
            censored = math.log(-math.expm1(-vector_exp(shape * (log_limit - log_scale))))
            for step in range(len(logs)):
                log = logs[step]
                density = log_shape + shape * (log - log_scale) - saved[tied, step] - log
                density = censored if log == -math.inf else density
                total[state, step] += 0.0 if np.isnan(log) else density

    @kernel
    def score_weibull(
        out: Floats, weights: Floats, saved: Floats, data: Floats, steps: slice, parameters: Floats
    ) -> None:
        """The slope of log f by u is 1 - exp(u) or, if censored, exp(u) / (exp(exp(u)) - 1)."""
        logs, log_limit = data[0, steps], data[1, 0]
        for state in range(len(weights)):
            log_scale, shape = parameters[0, state], parameters[1, state]
            tied = first_tied(parameters, state)
            by_u = by_log_shape = censored = 0.0
            for step in range(len(logs)):
                log, weight = logs[step], weights[state, step]
                slope = weight * (1 - saved[tied, step])
                by_shape = weight + slope * shape * (log - log_scale)
                by_u += slope if log > -math.inf else 0.0
                by_log_shape += by_shape if log > -math.inf else 0.0
                censored += weight if log == -math.inf else 0.0
            u = shape * (log_limit - log_scale)
            slope = censored * vector_exp(u) / math.expm1(vector_exp(u))
            out[0, state] -= shape * (by_u + slope)
            out[1, state] += (by_log_shape + slope * u) / shape

    return Compiled(add_weibull, score_weibull)


WEIBULL = Family(
    name="weibull",
    title="Weibull",
    uses=("step",),
    support="positive",
    priors=positive_priors,
    kernel=Kernel(_build, saves=True),
    data=_data,
    link=_link,
    distribution=lambda parameters, scaling: weibull(*_link(parameters, scaling)),
    report=_report,
    shifted=_shifted,
)
