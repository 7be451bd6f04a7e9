"""The Weibull model as a problem with random effects. With no shape, it is the exponential."""

import numpy as np
import scipy.sparse

from analysis.core.arrays import Floats
from analysis.models.survival.hazards.parametric.exposures import expand_series, find_exposures
from analysis.models.survival.hazards.parametric.likelihood import (
    WeibullLikelihood,
    log_mean_over_scale,
)
from analysis.models.survival.stays.cells import Cells


class WeibullProblem:
    def __init__(self, cells: Cells) -> None:
        self._cells, self._exposures = cells, find_exposures(cells)
        self._effects = cells.design()
        shapes = cells.shape_design.matrix[cells.shape_class]
        self._design = scipy.sparse.block_diag([self._effects, shapes], format="csr")

    def likelihood_near(self, latent: Floats) -> WeibullLikelihood:
        return WeibullLikelihood(self._cells, self._exposures, self._shapes(latent))

    def _shapes(self, latent: Floats) -> Floats:
        cells = self._cells
        return np.asarray(np.exp(cells.shape_design.matrix @ latent[cells.predictor.size :]))

    def curvature(self, latent: Floats) -> scipy.sparse.csr_array:
        """Gauss-Newton: sum H (grad log H)(grad log H)' over stays, and one for each event."""
        cells, exposures = self._cells, self._exposures
        class_shapes = self._shapes(latent)
        offsets, slopes = (part[cells.shape_class] for part in log_mean_over_scale(class_shapes))
        shapes = class_shapes[cells.shape_class]
        sums, firsts, half_seconds = expand_series(exposures, class_shapes, 3)[:, exposures.of_cell]
        # Stays that all last just their minimum leave no time at risk.
        sums = np.maximum(sums, 1e-9)
        mean_u = firsts / sums
        variance_u = np.maximum(2 * half_seconds / sums - mean_u**2, 0)
        centre = exposures.middle[exposures.of_cell] + offsets
        centre -= self._effects @ latent[: cells.predictor.size]
        weight = shapes**2 * sums * np.exp(shapes * centre)
        lever = centre + mean_u + slopes
        mixed = -weight * lever
        diagonal = np.concatenate([weight, weight * (lever**2 + variance_u) + cells.timed_events])
        by_cell = scipy.sparse.diags_array(
            [diagonal, mixed, mixed], offsets=[0, len(mixed), -len(mixed)]
        )
        return self._design.T @ by_cell @ self._design
