"""The mode of a model with random intercepts and the curvature there."""

import numpy as np
import scipy.sparse
import scipy.special

from analysis.arrays import Floats
from analysis.engine.backend import LogDensity
from analysis.mixed.factorisation import Block, Factorisation
from analysis.mixed.problem import SD_DEGREES, MixedPriors, Problem
from analysis.mixed.whitening import Whitening, whiten

_MAX_ROUNDS = 60
_FIRST_SD = 0.3
_LOG_SDS = np.linspace(-7, 3, 81)


class Laplace:
    """Newton steps on the latent vector, alternating with updates of the frailties' SDs."""

    def __init__(self, problem: Problem, priors: MixedPriors) -> None:
        self._problem, self._priors, self._groupings = problem, priors, priors.groupings
        frailties = np.zeros(priors.intercepts)
        self._means = np.concatenate([priors.coefficient_means, frailties, 0 * priors.shape_sds])
        self._fixed_precision = np.concatenate(
            [priors.coefficient_sds**-2.0, frailties, priors.shape_sds**-2.0]
        )

    def fit(self) -> tuple[Whitening, LogDensity]:
        """The sampler's coordinates, and the likelihood in its form for the mode."""
        start = self._priors.crude_coefficients
        mode = np.concatenate([start, np.zeros(len(self._means) - len(start))])
        log_sds = np.full(len(self._groupings), np.log(_FIRST_SD))
        scales = np.ones(len(log_sds))
        for _ in range(_MAX_ROUNDS):
            likelihood = self._problem.likelihood_near(mode)
            curvature = self._problem.curvature(mode) + scipy.sparse.diags_array(
                self._fixed_precision
            )
            factors = Factorisation(curvature.tocsr(), self._groupings, log_sds)
            mode, gain = self._step(mode, likelihood, factors)
            if gain > 1 + len(mode) / 100:
                continue
            ordered, log_sds = mode[factors.order], log_sds.copy()
            for block in factors.blocks:
                if block.grouping is not None:
                    log_sds[block.grouping], scales[block.grouping] = self._log_sd(
                        block, ordered[block.span]
                    )
            if gain < 0.05 and np.all(np.abs(log_sds - factors.log_sds) < 0.1 * scales):
                break
        return whiten(factors, mode, scales), likelihood

    def _step(
        self, latent: Floats, likelihood: LogDensity, factors: Factorisation
    ) -> tuple[Floats, float]:
        precision = self._fixed_precision.copy()
        for levels, log_sd in zip(self._groupings, factors.log_sds, strict=True):
            precision[levels] = np.exp(-2 * log_sd)

        def log_density(point: Floats) -> tuple[float, Floats]:
            with np.errstate(all="ignore"):
                value, gradient = likelihood(point)
            pull = precision * (point - self._means)
            return value - pull @ (point - self._means) / 2, gradient - pull

        before, gradient = log_density(latent)
        step = factors.solve(gradient)
        for halvings in range(40):
            candidate = latent + step / 2**halvings
            if (gain := log_density(candidate)[0] - before) >= 0:
                return candidate, gain
        return latent, 0.0

    def _log_sd(self, block: Block, frailties: Floats) -> tuple[float, float]:
        """The mean and SD of a grouping's log SD, with its frailties integrated out."""
        evidence = ((block.values + block.prior_precision) * (block.vectors.T @ frailties)) ** 2
        grid = _LOG_SDS
        for _ in range(2):
            log_weights = np.array([self._log_marginal(block, evidence, each) for each in grid])
            weights = scipy.special.softmax(log_weights)
            mean = float(weights @ grid)
            spread = max(float(np.sqrt(weights @ (grid - mean) ** 2)), (grid[1] - grid[0]) / 2)
            grid = mean + spread * np.linspace(-5, 5, len(grid))
        return mean, spread

    def _log_marginal(self, block: Block, evidence: Floats, log_sd: float) -> float:
        variance = np.exp(2 * log_sd)
        inflation = 1 + variance * block.values
        relative = variance / self._priors.sd_scale**2
        prior = log_sd - (SD_DEGREES + 1) / 2 * np.log1p(relative / SD_DEGREES)
        return float(prior + (variance * evidence / inflation - np.log(inflation)).sum() / 2)
