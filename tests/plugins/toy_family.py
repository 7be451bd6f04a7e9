"""Two families from outside the packages: one with a kernel of its own, and one that needs none."""

import math

import numpy as np
import scipy

from analysis.hmm.families.amounts import centred_logs, positive_mean, positive_priors, spread
from analysis.hmm.families.family import Family
from analysis.hmm.families.linear import LINEAR, features
from analysis.hmm.families.normal import NORMAL
from analysis.hmm.families.registry import register
from analysis.hmm.terms import Compiled, Distribution, Kernel


def wald_data(values, scaling):
    logs = centred_logs(values, scaling)
    return features(logs, logs, np.exp(logs), np.exp(-logs))


def wald_link(parameters, scaling):
    """The inverse Gaussian, whose spread is the coefficient of variation."""
    mean, k = np.exp(parameters[0]), spread(parameters) ** -2
    constant = np.log(k * mean / (2 * np.pi)) / 2 + k - scaling.centre
    return [constant, np.full_like(k, -1.5), -k / mean / 2, -k * mean / 2]


def wald_report(parameters, scaling):
    mean = positive_mean(parameters, scaling)
    return [mean, mean * spread(parameters)]


def wald_distribution(parameters, scaling):
    mean, sd = wald_report(parameters, scaling)
    shape = mean**3 / sd**2
    return Distribution(
        lambda x: scipy.stats.invgauss.cdf(x, (mean / shape)[:, None], scale=shape[:, None]),
        lambda path, rng: rng.wald(mean[path], shape[path]),
    )


register(
    Family(
        name="wald",
        title="inverse Gaussian",
        uses=("step", "stream"),
        support="positive",
        priors=positive_priors,
        kernel=LINEAR,
        data=wald_data,
        link=wald_link,
        distribution=wald_distribution,
        report=wald_report,
    )
)


def build_logistic():
    from analysis.inference.kernels import kernel

    @kernel
    def add_logistic(total, saved, data, steps, parameters):
        values = data[0, steps]
        for state in range(len(total)):
            mean, width = parameters[0, state], parameters[1, state]
            for step in range(len(values)):
                z = abs(values[step] - mean) / width
                if not np.isnan(z):
                    total[state, step] -= z + 2 * math.log1p(math.exp(-z)) + math.log(width)

    @kernel
    def score_logistic(out, weights, saved, data, steps, parameters):
        values = data[0, steps]
        for state in range(len(weights)):
            mean, width = parameters[0, state], parameters[1, state]
            for step in range(len(values)):
                z = (values[step] - mean) / width
                if not np.isnan(z):
                    out[0, state] += weights[state, step] * math.tanh(z / 2) / width
                    out[1, state] += weights[state, step] * (z * math.tanh(z / 2) - 1) / width

    return Compiled(add_logistic, score_logistic)


def logistic_link(parameters, scaling):
    mean, sd = NORMAL.report(parameters, scaling)
    return [mean, sd * math.sqrt(3) / math.pi]


def logistic_distribution(parameters, scaling):
    mean, width = logistic_link(parameters, scaling)
    return Distribution(
        lambda x: scipy.special.expit((x - mean[:, None]) / width[:, None]),
        lambda path, rng: rng.logistic(mean[path], width[path]),
    )


register(
    Family(
        name="logistic",
        title="logistic",
        uses=("stream",),
        support="real",
        priors=NORMAL.priors,
        kernel=Kernel(build_logistic),
        data=lambda values, scaling: [values],
        link=logistic_link,
        distribution=logistic_distribution,
        report=NORMAL.report,
    )
)
