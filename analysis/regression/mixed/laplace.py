"""The mode of a model with random effects, and the curvature there."""

from collections.abc import Mapping

import numpy as np
import scipy.sparse

from analysis.core.arrays import Floats, LogDensity
from analysis.regression.matrices import indicators
from analysis.regression.mixed.factorisation import Factorisation
from analysis.regression.mixed.problem import HEAVY_DEGREES, MixedPriors, Problem
from analysis.regression.mixed.sds import Evidence, guess_sds
from analysis.regression.mixed.whitening import Whitening, whiten

_MAX_ROUNDS, _MAX_UPDATES, _STEPS_OF_A_ROUND = 60, 8, 3
# As a multiple of the prior's scale.
_FIRST_SD = 0.3
_DAMPING = 0.5


class Laplace:
    """Newton steps on the latent vector, alternating with updates of the SDs.

    It takes all effects as uncorrelated, and only guesses at the correlations in the end.
    """

    def __init__(self, problem: Problem, priors: MixedPriors) -> None:
        self._problem, self._priors = problem, priors
        places = indicators(priors.coefficients, priors.size)
        self._means, self._root = priors.means @ places, priors.root @ places
        self._precision = self._root.T @ self._root

    def fit(self) -> tuple[Whitening, LogDensity]:
        """The sampler's coordinates, and the likelihood in its form for the mode."""
        start, variances = self._priors.crude, self._priors.variances
        mode = np.concatenate([start, self._means[len(start) :]])
        log_sds, updates = np.log([_FIRST_SD * each.scale for each in variances]), 0
        far, gained = 1 + len(mode) / 100, np.inf
        for _ in range(_MAX_ROUNDS):
            if gained > far:
                likelihood, of_data = (
                    self._problem.likelihood_near(mode),
                    self._problem.curvature(mode),
                )
                gained = 0.0
            self._reweigh(mode)
            factors = Factorisation((of_data + self._precision).tocsr(), variances, log_sds)
            # A step costs far less than its factors.
            for _ in range(_STEPS_OF_A_ROUND):
                mode, gain = self._step(mode, likelihood, factors)
                gained += gain
            if gained > 30 * far:
                continue
            sds = guess_sds(_evidence(mode, factors), self._priors)
            converged = np.all(np.abs(sds.logs - log_sds) < 0.3 * sds.errors)
            if not converged and updates < _MAX_UPDATES:
                # SDs that compete for the same variation would overshoot if each went all the way.
                log_sds, updates = log_sds + _DAMPING * (sds.logs - log_sds), updates + 1
            elif gain < 0.05 + len(mode) / 1e4 and gained < far:
                break
        sds = guess_sds(_evidence(mode, factors), self._priors)._replace(logs=factors.log_sds)
        return whiten(factors, variances, mode, sds, *self._correlations(mode, factors)), likelihood

    def _reweigh(self, latent: Floats) -> None:
        """A Student t is a normal whose precision falls as its value grows."""
        if rows := list(self._priors.heavy_rows):
            weights = np.ones(self._root.shape[0])
            standard = self._root[rows] @ (latent - self._means)
            weights[rows] = (HEAVY_DEGREES + 1) / (HEAVY_DEGREES + standard**2)
            self._precision = self._root.T @ scipy.sparse.diags_array(weights) @ self._root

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


def _evidence(mode: Floats, factors: Factorisation) -> Mapping[int, Evidence]:
    """What the data say of each effect, given that the earlier blocks are in doubt too."""
    ordered, added, evidence = mode[factors.order], factors.simulated[1], {}
    for block in factors.blocks:
        if block.grouping is not None:
            precision = 1 / (1 / (block.values + block.prior_precision) + added[block.span])
            information = np.maximum(precision - block.prior_precision, 0.05 * block.values)
            pull = (information + block.prior_precision) * block.rotate(ordered[block.span])
            evidence[block.grouping] = Evidence(information, pull)
    return evidence
