"""Rough posteriors of the log SDs, from which the sampler takes its coordinates for them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import scipy.special
from numpy.typing import NDArray

from analysis.core.arrays import Floats
from analysis.regression.mixed.problem import MixedPriors

# Added to the log of the prior's scale.
_LOG_SDS = np.linspace(-7, 3, 41)


class Evidence(NamedTuple):
    """The log-likelihood's curvature and slope at zero, in each of some independent effects."""

    information: Floats
    pull: Floats

    def log_likelihood(self, log_sds: Floats) -> Floats:
        """Of each log SD, with the effects integrated out."""
        variances = np.exp(2 * log_sds)[:, None]
        inflation = 1 + variances * self.information
        return np.asarray(
            (variances * self.pull**2 / inflation - np.log(inflation)).sum(axis=1) / 2
        )


class Sds(NamedTuple):
    """The log SDs lie about `logs`, with standard `errors`.

    Their distances from there are `mixing` times independent coordinates with these `scales`. The
    first of each pool's moves all its logs alike. The others, the `straight`, tell them apart.
    """

    logs: Floats
    errors: Floats
    mixing: Floats
    scales: Floats
    straight: NDArray[np.bool_]


def guess_sds(evidence: Mapping[int, Evidence], priors: MixedPriors) -> Sds:
    """Each log SD's centre and error, from its evidence and its prior, a pool at a time."""
    count = len(priors.variances)
    sds = Sds(np.zeros(count), np.ones(count), np.eye(count), np.ones(count), np.zeros(count, bool))
    for pool in priors.pools:
        prior = _HalfStudent(priors.variances[pool[0]].scale, priors.degrees_of(pool))
        if len(pool) == 1 or not priors.sd_spread:
            sds.logs[pool], sds.errors[pool] = _moments(evidence[pool[0]], prior)
            sds.scales[pool] = sds.errors[pool]
            continue
        sds.logs[pool], covariance = _pooled([evidence[at] for at in pool], prior, priors.sd_spread)
        sds.errors[pool] = np.sqrt(covariance.diagonal())
        # A mean that weighs the logs by their precision is independent of their differences.
        of_mean = 1 / np.linalg.inv(covariance).sum()
        values, vectors = np.linalg.eigh(covariance - of_mean)
        sds.mixing[np.ix_(pool, pool)] = np.c_[np.ones(len(pool)), vectors[:, 1:]]
        sds.scales[pool], sds.straight[pool[1:]] = np.sqrt([of_mean, *values[1:]]), True
    return sds


class _HalfStudent(NamedTuple):
    scale: float
    degrees: float

    def log_density(self, log_sds: Floats) -> Floats:
        squares = np.exp(2 * log_sds) / self.scale**2
        return log_sds - (self.degrees + 1) / 2 * np.log1p(squares / self.degrees)


class _LogNormal(NamedTuple):
    scale: float
    spread: float

    def log_density(self, log_sds: Floats) -> Floats:
        return np.asarray(-(((log_sds - np.log(self.scale)) / self.spread) ** 2) / 2)


def _mean_and_sd(grid: Floats, log_density: Floats) -> tuple[float, float]:
    weights = scipy.special.softmax(log_density)
    mean = float(weights @ grid)
    return mean, max(float(np.sqrt(weights @ (grid - mean) ** 2)), (grid[1] - grid[0]) / 2)


def _moments(evidence: Evidence, prior: _HalfStudent | _LogNormal) -> tuple[float, float]:
    """The mean and SD of a log SD, on ever finer grids."""
    grid = _LOG_SDS + np.log(prior.scale)
    for _ in range(3):
        mean, sd = _mean_and_sd(grid, evidence.log_likelihood(grid) + prior.log_density(grid))
        grid = mean + sd * np.linspace(-5, 5, 25)
    return mean, sd


def _pooled(pool: list[Evidence], prior: _HalfStudent, spread: float) -> tuple[Floats, Floats]:
    """The means and the covariance of a pool's log SDs."""
    grid = _LOG_SDS + np.log(prior.scale)
    about = scipy.special.log_softmax(-(((grid[:, None] - grid) / spread) ** 2) / 2, axis=1)
    fits = [scipy.special.logsumexp(about + each.log_likelihood(grid), axis=1) for each in pool]
    centre, error = _mean_and_sd(grid, np.sum(fits, axis=0) + prior.log_density(grid))
    logs, errors = np.transpose([_moments(it, _LogNormal(np.exp(centre), spread)) for it in pool])
    # How far each follows the centre, whose doubt they share.
    following = np.minimum(errors / spread, 1) ** 2
    return logs, np.diag(errors**2) + np.outer(following, following) * error**2
