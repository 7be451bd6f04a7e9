"""Sampling a model with random effects."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats, LogDensity
from analysis.core.progress import COMPILING, STARTING, Report
from analysis.core.spec import SamplingSpec
from analysis.inference.posterior import Posterior
from analysis.inference.sampling import CHAINS, sample
from analysis.inference.thinning import Thinned
from analysis.regression.mixed.laplace import Laplace
from analysis.regression.mixed.model import compile_priors
from analysis.regression.mixed.problem import MixedPriors, Problem
from analysis.regression.mixed.whitening import Whitening, covariance_factor, pull_back, to_model

# An SD that rests on so few has a long upper tail, which sets the width of every interval.
_FEW_EFFECTS = 16


class Reporting(NamedTuple):
    """`pick` takes the parameters that `labels` name from the latent vector.

    Whole vectors are too large to keep from every draw: a chain keeps `kept_draws` or up to twice.
    """

    labels: list[tuple[str, str]]
    pick: Callable[[Floats], Floats]
    kept_draws: int


@dataclass(frozen=True)
class MixedFit:
    """`latent` and `spreads` (log SDs, then logits of partial correlations) are the kept draws."""

    priors: MixedPriors
    posterior: Posterior
    latent: np.typing.NDArray[np.float32]
    spreads: Floats

    def covariances(self, first: int, count: int) -> Floats:
        """Draws of the covariance matrix of some consecutive variances' effects."""
        if not self.priors.pairs:
            return np.exp(2 * self.spreads[:, first : first + count, None]) * np.eye(count)
        firsts = np.array([each.first for each in self.priors.variances], dtype=int)
        rows = [covariance_factor(draw, firsts)[first : first + count] for draw in self.spreads]
        return np.array([row @ row.T for row in rows])


class MixedTarget:
    """One chain's view of the posterior."""

    def __init__(
        self,
        priors: MixedPriors,
        whitening: Whitening,
        likelihood: LogDensity,
        reporting: Reporting,
    ) -> None:
        self._latent, self.size = priors.size, priors.size + len(whitening.centre)
        self._whitening = whitening.fields()
        self._likelihood, self._reporting = likelihood, reporting
        self._log_prior = compile_priors(priors)
        self._population = np.r_[priors.coefficients, priors.size : self.size]
        self._pairs = tuple(np.array(priors.pairs, dtype=int).reshape(-1, 2).T)
        self.forget()

    def forget(self) -> None:
        self.points: Thinned[np.typing.NDArray[np.float32]] = Thinned(self._reporting.kept_draws)

    def log_density(self, position: Floats) -> tuple[float, Floats]:
        point, of_effects, *tapes = to_model(self._whitening, position)
        likelihood, by_latent = self._likelihood(point[: self._latent])
        prior, by_population = self._log_prior(point[self._population])
        gradient = np.zeros(self.size)
        gradient[: self._latent] = by_latent
        gradient[self._population] += by_population
        return likelihood + of_effects + prior, pull_back(
            self._whitening, position, gradient, *tapes
        )

    def gibbs_step(self, position: Floats, rng: np.random.Generator, keep: bool) -> Floats:
        point, _, _, factor = to_model(self._whitening, position)
        if keep:
            self.points.offer(point.astype(np.float32))
        sds = np.exp(point[self._latent :][: len(factor)])
        later, earlier = (factor[rows] / sds[rows, None] for rows in self._pairs)
        correlations = (later * earlier).sum(axis=1)
        return np.concatenate([self._reporting.pick(point[: self._latent]), sds, correlations])


def sample_mixed(
    problem: Problem, priors: MixedPriors, reporting: Reporting, spec: SamplingSpec, report: Report
) -> MixedFit:
    """Samples in coordinates that a Laplace approximation whitens, keeping draws of all effects."""
    report(COMPILING)
    compile_priors(priors)
    report(STARTING)
    whitening, likelihood = Laplace(problem, priors).fit()
    chains = [MixedTarget(priors, whitening, likelihood, reporting) for _ in range(CHAINS)]
    names = [variance.name for variance in priors.variances]
    rows = [*reporting.labels, *(("sd", name) for name in names)]
    rows += [("correlation", f"{names[one]} ~ {names[other]}") for other, one in priors.pairs]
    labels = pd.DataFrame(rows, columns=["parameter", "level"]).assign(free=True)
    rng = np.random.default_rng(spec.seed)
    has_long_tails = bool(names) and priors.size <= _FEW_EFFECTS
    posterior = sample(
        chains, labels, rng, spec.sampling_limit_s, report, has_long_tails=has_long_tails
    )
    points = np.array([point for chain in chains for point in chain.points.kept])
    spreads = np.ascontiguousarray(points[:, priors.size :], float)
    return MixedFit(priors, posterior, points[:, : priors.size], spreads)
