"""The mode of a survival model and the curvature there, which the sampler's coordinates rest on."""

import numpy as np
import scipy.sparse
import scipy.special

from analysis.arrays import Floats
from analysis.survival.cells import Cells
from analysis.survival.exposures import expand_series, find_exposures
from analysis.survival.factorisation import Block, Factorisation
from analysis.survival.likelihood import WeibullLikelihood, log_mean_over_scale
from analysis.survival.priors import FRAILTY_DEGREES, ScaledPriors
from analysis.survival.whitening import Whitening, whiten

_MAX_ROUNDS = 60
_FIRST_SD = 0.3
_LOG_SDS = np.linspace(-7, 3, 81)


class Laplace:
    """Newton steps on the latent vector, alternating with updates of the frailties' SDs."""

    def __init__(self, cells: Cells, priors: ScaledPriors) -> None:
        self._cells, self._priors, self._exposures = cells, priors, find_exposures(cells)
        self._groupings = list(cells.groupings.values())
        frailties = np.zeros(cells.effect_count - len(priors.coefficient_means))
        self._means = np.concatenate([priors.coefficient_means, frailties, 0 * priors.shape_sds])
        self._fixed_precision = np.concatenate(
            [priors.coefficient_sds**-2.0, frailties, priors.shape_sds**-2.0]
        )
        self._design = scipy.sparse.block_diag(
            [
                cells.by_exit.expand() + cells.by_profile.expand(),
                cells.shape_design.matrix[cells.shape_class],
            ],
            format="csr",
        )

    def fit(self) -> tuple[Whitening, WeibullLikelihood]:
        """The sampler's coordinates, and the likelihood with its series centred at the mode."""
        start = self._priors.crude_coefficients
        mode = np.concatenate([start, np.zeros(len(self._means) - len(start))])
        log_sds = np.full(len(self._groupings), np.log(_FIRST_SD))
        scales = np.ones(len(log_sds))
        for _ in range(_MAX_ROUNDS):
            likelihood = WeibullLikelihood(self._cells, self._exposures, self._shapes(mode))
            factors = Factorisation(self._curvature(mode), self._groupings, log_sds)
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

    def _shapes(self, latent: Floats) -> Floats:
        cells = self._cells
        return np.asarray(np.exp(cells.shape_design.matrix @ latent[cells.effect_count :]))

    def _step(
        self, latent: Floats, likelihood: WeibullLikelihood, factors: Factorisation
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

    def _curvature(self, latent: Floats) -> scipy.sparse.csr_array:
        """Gauss-Newton: sum H (grad log H)(grad log H)' over stays, and one for each event."""
        cells, exposures = self._cells, self._exposures
        class_shapes = self._shapes(latent)
        offsets, slopes = (part[cells.shape_class] for part in log_mean_over_scale(class_shapes))
        shapes = class_shapes[cells.shape_class]
        sums, firsts, half_seconds = expand_series(exposures, class_shapes, 3)[:, exposures.of_cell]
        mean_u = firsts / sums
        variance_u = np.maximum(2 * half_seconds / sums - mean_u**2, 0)
        centre = exposures.middle[exposures.of_cell] + offsets
        centre -= cells.log_means(latent[: cells.effect_count])
        weight = shapes**2 * sums * np.exp(shapes * centre)
        lever = centre + mean_u + slopes
        mixed = -weight * lever
        diagonal = np.concatenate([weight, weight * (lever**2 + variance_u) + cells.timed_events])
        by_cell = scipy.sparse.diags_array(
            [diagonal, mixed, mixed], offsets=[0, len(mixed), -len(mixed)]
        )
        curvature = self._design.T @ by_cell @ self._design
        return (curvature + scipy.sparse.diags_array(self._fixed_precision)).tocsr()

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
        relative = variance / self._priors.frailty_scale**2
        prior = log_sd - (FRAILTY_DEGREES + 1) / 2 * np.log1p(relative / FRAILTY_DEGREES)
        return float(prior + (variance * evidence / inflation - np.log(inflation)).sum() / 2)
