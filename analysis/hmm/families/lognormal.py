"""The lognormal distribution. Its spread is the SD of the logs."""

import numpy as np

from analysis.core.arrays import Floats
from analysis.hmm.families.amounts import centred_logs, positive_mean, positive_priors, spread
from analysis.hmm.families.family import Family, Scaling
from analysis.hmm.families.linear import LINEAR, features
from analysis.hmm.families.normal import coefficients, normal, without_power
from analysis.hmm.terms import Distribution


def _data(values: Floats, scaling: Scaling) -> list[Floats]:
    logs = centred_logs(values, scaling)
    return features(logs, logs, logs**2)


def _link(parameters: Floats, scaling: Scaling) -> list[Floats]:
    """log f = log Normal(log(x); log(mean) - sigma^2 / 2, sigma) - log(x)."""
    sigma = spread(parameters)
    constant, linear, square = coefficients(parameters[0] - sigma**2 / 2, sigma)
    return [constant - scaling.centre, linear - 1, square]


def _distribution(parameters: Floats, scaling: Scaling) -> Distribution:
    sigma = spread(parameters)
    logs = normal(np.log(positive_mean(parameters, scaling)) - sigma**2 / 2, sigma)
    return Distribution(
        lambda x: logs.cdf(np.log(np.maximum(x, 1e-300))),
        lambda path, rng: np.exp(logs.draw(path, rng)),
    )


def _report(parameters: Floats, scaling: Scaling) -> list[Floats]:
    mean = positive_mean(parameters, scaling)
    return [mean, np.sqrt(np.expm1(spread(parameters) ** 2)) * mean]


LOGNORMAL = Family(
    name="lognormal",
    title="lognormal",
    uses=("step", "stream"),
    support="positive",
    priors=positive_priors,
    kernel=LINEAR,
    data=_data,
    link=_link,
    distribution=_distribution,
    report=_report,
    shifted=lambda parameters, scaling: without_power(_link(parameters, scaling)),
)
