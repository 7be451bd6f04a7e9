"""The mode of a model with random effects, and the curvature there."""

import numpy as np
import scipy.sparse
import scipy.special

from analysis.arrays import Floats, LogDensity
from analysis.design import indicators
from analysis.mixed.factorisation import Block, Factorisation
from analysis.mixed.problem import MixedPriors, Problem
from analysis.mixed.whitening import Whitening, whiten

_MAX_ROUNDS = 60
# As multiples of the prior's scale.
_FIRST_SD, _LOG_SDS = 0.3, np.linspace(-7, 3, 41)


class Laplace:
    """Newton steps on the latent vector, alternating with updates of the SDs.

    It takes all effects as uncorrelated, and only guesses at the correlations in the end.
    """

    def __init__(self, problem: Problem, priors: MixedPriors) -> None:
        self._problem, self._priors = problem, priors
        places = indicators(priors.coefficients, priors.size)
        self._means = priors.means @ places
        self._precision = (priors.root @ places).T @ (priors.root @ places)

    def fit(self) -> tuple[Whitening, LogDensity]:
        """The sampler's coordinates, and the likelihood in its form for the mode."""
        start, variances = self._priors.crude, self._priors.variances
        mode = np.concatenate([start, self._means[len(start) :]])
        log_sds = np.log([_FIRST_SD * each.scale for each in variances])
        scales = np.ones(len(log_sds))
        for _ in range(_MAX_ROUNDS):
            likelihood = self._problem.likelihood_near(mode)
            curvature = self._problem.curvature(mode) + self._precision
            factors = Factorisation(curvature.tocsr(), variances, log_sds)
            mode, gain = self._step(mode, likelihood, factors)
            if gain > 1 + len(mode) / 100:
                continue
            ordered, log_sds = mode[factors.order], log_sds.copy()
            for block in factors.blocks:
                if (at := block.grouping) is not None:
                    log_sds[at], scales[at] = self._log_sd(block, ordered[block.span], at)
            if gain < 0.05 + len(mode) / 1e4 and np.all(
                np.abs(log_sds - factors.log_sds) < 0.1 * scales
            ):
                break
        logits, spreads, narrowing = self._correlations(mode, factors)
        centre = np.r_[factors.log_sds, logits]
        return whiten(
            factors, variances, mode, centre, np.r_[scales, spreads], narrowing
        ), likelihood

    def _step(
        self, latent: Floats, likelihood: LogDensity, factors: Factorisation
    ) -> tuple[Floats, float]:
        diagonal = np.zeros(len(latent))
        for variance, log_sd in zip(self._priors.variances, factors.log_sds, strict=True):
            diagonal[variance.span] = np.exp(-2 * log_sd)

        def log_density(point: Floats) -> tuple[float, Floats]:
            with np.errstate(all="ignore"):
                value, gradient = likelihood(point)
            pull = self._precision @ (point - self._means) + diagonal * point
            return value - pull @ (point - self._means) / 2, gradient - pull

        before, gradient = log_density(latent)
        step = factors.solve(gradient)
        for halvings in range(40):
            candidate = latent + step / 2**halvings
            if (gain := log_density(candidate)[0] - before) >= 0:
                return candidate, gain
        return latent, 0.0

    def _log_sd(self, block: Block, effects: Floats, at: int) -> tuple[float, float]:
        """The mean and SD of a log SD, with its effects integrated out."""
        evidence = ((block.values + block.prior_precision) * (block.vectors.T @ effects)) ** 2
        scale, degrees = self._priors.variances[at].scale, self._priors.sd_degrees
        grid = _LOG_SDS + np.log(scale)
        for _ in range(3):
            variances = np.exp(2 * grid)[:, None]
            inflation = 1 + variances * block.values
            fit = (variances * evidence / inflation - np.log(inflation)).sum(axis=1) / 2
            prior = grid - (degrees + 1) / 2 * np.log1p(variances[:, 0] / scale**2 / degrees)
            weights = scipy.special.softmax(fit + prior)
            mean = float(weights @ grid)
            spread = max(float(np.sqrt(weights @ (grid - mean) ** 2)), (grid[1] - grid[0]) / 2)
            grid = mean + spread * np.linspace(-5, 5, 25)
        return mean, spread

    def _correlations(self, mode: Floats, factors: Factorisation) -> tuple[Floats, ...]:
        """The partial correlations' rough logits, SDs and narrowing, by one step of scoring."""
        variances, pairs = self._priors.variances, self._priors.pairs
        reliabilities = {
            block.grouping: block.values / (block.values + block.prior_precision)
            for block in factors.blocks
        }
        guess, spreads, narrowing = np.eye(len(variances)), [], []
        for later, earlier in pairs:
            siblings = sum(each.first == variances[later].first for each in variances)
            own, other = reliabilities[later], reliabilities[earlier]
            information = own @ other
            information += 2 * self._priors.correlation_eta + siblings - 1
            product = mode[variances[later].span] @ mode[variances[earlier].span]
            correlation = product / np.exp(factors.log_sds[[later, earlier]].sum()) / information
            guess[later, earlier] = guess[earlier, later] = correlation
            spreads.append(2 / np.sqrt(information))
            narrowing.append((own * (1 - own)) @ other / information)
        least = np.linalg.eigvalsh(guess).min(initial=1)
        shrunk = np.eye(len(guess)) + (guess - np.eye(len(guess))) * 0.9 / max(1 - least, 0.9)
        root = np.linalg.cholesky(shrunk)
        partial = [root[row, column] / np.linalg.norm(root[row, column:]) for row, column in pairs]
        return 2 * np.arctanh(partial), np.array(spreads), np.array(narrowing)
