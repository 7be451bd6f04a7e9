"""The normal distribution. Its spread is the SD, in SDs of the data."""

import math

import numpy as np
import scipy

from analysis.core.arrays import Floats
from analysis.hmm.families.amounts import USUAL_LOG_SPREAD, spread, standard_scores
from analysis.hmm.families.family import Family, Scaling
from analysis.hmm.families.linear import LINEAR, features
from analysis.hmm.families.priors import MovementPriors, NormalPrior
from analysis.hmm.terms import Compiled, Distribution, Kernel

_LOG_TWO_PI = math.log(2 * math.pi)


def normal(mean: Floats, sd: Floats) -> Distribution:
    """`mean` and `sd` have shape (states,)."""
    return Distribution(
        lambda x: scipy.special.ndtr((x - mean[:, None]) / sd[:, None]),
        lambda path, rng: mean[path] + sd[path] * rng.standard_normal(len(path)),
    )


def coefficients(mean: Floats, sd: Floats) -> list[Floats]:
    """Of 1, x and x^2 in log f = -log(2 pi sd^2) / 2 - (x - mean)^2 / (2 sd^2)."""
    precision = sd**-2
    constant = -np.log(2 * np.pi * sd**2) / 2 - precision * mean**2 / 2
    return [constant, precision * mean, -precision / 2]


def without_power(quadratic: list[Floats]) -> list[Floats]:
    """The five terms of a shifted family whose log density is only a quadratic."""
    return [*quadratic, np.zeros_like(quadratic[0]), np.zeros_like(quadratic[0])]


def _priors(priors: MovementPriors, scaling: Scaling) -> list[NormalPrior]:
    return [NormalPrior(0, priors.mean_sd), NormalPrior(USUAL_LOG_SPREAD, priors.log_spread_sd)]


def _data(values: Floats, scaling: Scaling) -> list[Floats]:
    scores = standard_scores(values, scaling)
    return features(scores, scores, scores**2)


def _link(parameters: Floats, scaling: Scaling) -> list[Floats]:
    constant, linear, square = coefficients(parameters[0], spread(parameters))
    return [constant - np.log(scaling.scale), linear, square]


def _report(parameters: Floats, scaling: Scaling) -> list[Floats]:
    return [scaling.centre + scaling.scale * parameters[0], spread(parameters) * scaling.scale]


def _build() -> Compiled:
    from analysis.inference.kernels import kernel

    @kernel
    def add_normal(
        total: Floats, saved: Floats, data: Floats, steps: slice, parameters: Floats
    ) -> None:
        """log f = -log(sd) - log(2 pi) / 2 - z^2 / 2, with z = (value - mean) / sd."""
        values = data[0, steps]
        for state in range(len(total)):
            mean, precision = parameters[0, state], 1 / parameters[1, state]
            peak = math.log(precision) - _LOG_TWO_PI / 2
            for step in range(len(values)):
                z = (values[step] - mean) * precision
                total[state, step] += 0.0 if np.isnan(values[step]) else peak - z * z / 2

    @kernel
    def score_normal(
        out: Floats, weights: Floats, saved: Floats, data: Floats, steps: slice, parameters: Floats
    ) -> None:
        """The slopes of log f are z / sd by the mean, and (z^2 - 1) / sd by the SD."""
        values = data[0, steps]
        for state in range(len(weights)):
            mean, precision = parameters[0, state], 1 / parameters[1, state]
            by_mean = by_sd = 0.0
            for step in range(len(values)):
                z, weight = (values[step] - mean) * precision, weights[state, step]
                by_mean += 0.0 if np.isnan(values[step]) else weight * z
                by_sd += 0.0 if np.isnan(values[step]) else weight * (z * z - 1)
            out[0, state] += by_mean * precision
            out[1, state] += by_sd * precision

    return Compiled(add_normal, score_normal)


# It takes the values, means and SDs as they are, so it suits values that change between draws.
DIRECT_NORMAL = Kernel(_build)

NORMAL = Family(
    name="normal",
    title="normal",
    uses=("stream",),
    support="real",
    priors=_priors,
    kernel=LINEAR,
    data=_data,
    link=_link,
    distribution=lambda parameters, scaling: normal(*_report(parameters, scaling)),
    report=_report,
    shifted=lambda parameters, scaling: without_power(_link(parameters, scaling)),
)
