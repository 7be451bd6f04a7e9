"""The gamma distribution. Its spread is the coefficient of variation."""

import numpy as np
import scipy

from analysis.core.arrays import Floats
from analysis.hmm.families.amounts import centred_logs, positive_mean, positive_priors, spread
from analysis.hmm.families.family import Family, Scaling
from analysis.hmm.families.linear import LINEAR, features
from analysis.hmm.terms import Distribution


def _data(values: Floats, scaling: Scaling) -> list[Floats]:
    logs = centred_logs(values, scaling)
    return features(logs, logs, np.exp(logs))


def _link(parameters: Floats, scaling: Scaling) -> list[Floats]:
    """log f = k log(k / mean) - log Gamma(k) + (k - 1) log(x) - k x / mean, for the shape k."""
    log_mean, shape = parameters[0], spread(parameters) ** -2
    constant = shape * (np.log(shape) - log_mean) - scipy.special.gammaln(shape) - scaling.centre
    return [constant, shape - 1, -shape * np.exp(-log_mean)]


def _shifted(parameters: Floats, scaling: Scaling) -> list[Floats]:
    constant, by_log, by_value = _link(parameters, scaling)
    return [constant, by_log, np.zeros_like(constant), by_value, np.ones_like(constant)]


def _distribution(parameters: Floats, scaling: Scaling) -> Distribution:
    shape = spread(parameters) ** -2
    scale = positive_mean(parameters, scaling) * spread(parameters) ** 2
    return Distribution(
        lambda x: scipy.special.gammainc(shape[:, None], x / scale[:, None]),
        lambda path, rng: rng.gamma(shape[path], scale[path]),
    )


def _report(parameters: Floats, scaling: Scaling) -> list[Floats]:
    mean = positive_mean(parameters, scaling)
    return [mean, spread(parameters) * mean]


GAMMA = Family(
    name="gamma",
    title="gamma",
    uses=("step", "stream"),
    support="positive",
    priors=positive_priors,
    kernel=LINEAR,
    data=_data,
    link=_link,
    distribution=_distribution,
    report=_report,
    shifted=_shifted,
)
