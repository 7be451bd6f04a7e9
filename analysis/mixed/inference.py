"""Sampling a model with random intercepts."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.arrays import Floats
from analysis.engine.backend import LogDensity
from analysis.engine.sampling import CHAINS, sample
from analysis.engine.thinning import Thinned
from analysis.mixed.laplace import Laplace
from analysis.mixed.model import compile_model
from analysis.mixed.problem import MixedPriors, Problem
from analysis.mixed.whitening import Whitening, pull_back, to_model
from analysis.posterior import Posterior
from analysis.progress import COMPILING, STARTING, Report
from analysis.spec import BaseSpec


class Reporting(NamedTuple):
    """`pick` takes the labelled parameters from the model's vector: the latent one, then log SDs.

    Whole vectors are too large to keep from every draw: a chain keeps `kept_draws` or up to twice.
    """

    labels: pd.DataFrame
    pick: Callable[[Floats], Floats]
    kept_draws: int


class _Chain:
    def __init__(self, density: LogDensity, whitening: Whitening, reporting: Reporting) -> None:
        self.size = len(whitening.mode) + len(whitening.log_sds)
        self._density, self._whitening, self._reporting = density, whitening, reporting
        self.forget()

    def forget(self) -> None:
        self.points: Thinned[Floats] = Thinned(self._reporting.kept_draws)

    def log_density(self, position: Floats) -> tuple[float, Floats]:
        point, log_jacobian, tape = to_model(self._whitening, position)
        value, gradient = self._density(point)
        return value + log_jacobian, pull_back(self._whitening, gradient, tape)

    def settle(self, position: Floats, rng: np.random.Generator, keep: bool) -> Floats:
        point = to_model(self._whitening, position)[0]
        if keep:
            self.points.offer(point)
        return self._reporting.pick(point)


def sample_mixed(
    problem: Problem, priors: MixedPriors, reporting: Reporting, spec: BaseSpec, report: Report
) -> tuple[Posterior, Floats]:
    """The posterior of the reported parameters, and the kept draws of the whole vector."""
    report(COMPILING)
    whitening, likelihood = Laplace(problem, priors).fit()
    density = compile_model(priors, likelihood).log_density(likelihood)
    report(STARTING)
    chains = [_Chain(density, whitening, reporting) for _ in range(CHAINS)]
    rng = np.random.default_rng(spec.seed)
    posterior = sample(chains, reporting.labels, rng, spec.sampling_limit_s, report)
    return posterior, np.concatenate([chain.points.kept for chain in chains])
