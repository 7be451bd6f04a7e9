"""A family's shape, as the survival model uses it.

Kernels are imported only where they are used, so that planning a fit needs no Numba.
"""

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.models.survival.hazards.shapes import Drawing, Frailty, Grid, Listing, padded_grid
from analysis.models.survival.stays.cells import Cells
from analysis.models.survival.stays.keys import PROFILE, RISK
from analysis.models.survival.stays.table import Stays, with_exits
from analysis.regression.matrices import Matrix
from analysis.regression.mixed.problem import Problem, Variance, prior_root

_POINTS = 48
_MOST_SHAPES_LISTED = 500


def time_grid(durations_s: pd.Series) -> Grid:
    """Even on a log scale over all but the extreme stays."""
    positive = durations_s[durations_s > 0]
    shortest, longest = positive.quantile([0.002, 0.998]) if len(positive) else (1.0, 1.0)
    shown, step = np.linspace(np.log(shortest / 2), np.log(longest * 1.05), _POINTS, retstep=True)
    return padded_grid(shown, float(step))


class FamilyShape:
    def __init__(self, stays: Stays, cells: Cells) -> None:
        self._family, self._transitions = stays.family, stays.transitions
        self._design, self._classes = cells.shape_design, cells.shape_classes
        self._floors_s = stays.table.groupby("risk")["floor_s"].max()

    def problem(self, cells: Cells) -> Problem:
        from analysis.models.survival.hazards.parametric.problem import WeibullProblem
        from analysis.models.survival.hazards.parametric.row_likelihood import RowLikelihood

        if self._family in ("weibull", "exponential"):
            return WeibullProblem(cells)
        return RowLikelihood(cells, self._family)

    def variances(self, first: int) -> list[Variance]:
        return []

    def prior_root(self, log_shape_sd: float) -> Matrix:
        return prior_root(self._design, log_shape_sd * self._design.leverage)

    def listing(self) -> Listing:
        matrix, classes = self._design.matrix, self._classes
        listed = len(classes) <= _MOST_SHAPES_LISTED and classes.select_dtypes(float).columns.empty
        if not listed or not matrix.shape[1]:
            return Listing([("shape_coefficient", it) for it in self._design.names], np.asarray)
        shapes = matrix.toarray()
        labels = [("shape", ":".join(row) or "all") for row in classes.to_numpy()]
        # With a coefficient for each class, the shapes say it all.
        if (shapes.sum(axis=1) == 1).all() and matrix.nnz == len(shapes.T):
            return Listing(labels, lambda terms: np.exp(shapes @ terms))
        labels += [("shape_coefficient", name) for name in self._design.names]
        return Listing(labels, lambda terms: np.r_[np.exp(shapes @ terms), terms])

    def frailties(self, profiles: pd.DataFrame) -> list[Frailty]:
        return []

    def grid(self, risk: str, durations_s: pd.Series) -> Grid:
        return time_grid(durations_s)

    def encode(self, profiles: pd.DataFrame) -> Drawing:
        from analysis.models.survival.hazards.parametric.hazards import FamilyHazards

        table, risks = with_exits(profiles, self._transitions), profiles[RISK].to_numpy()
        matrix, owners = self._design.encode(table), table[PROFILE].to_numpy()

        def draw(chosen: slice, predictor: Floats, terms: Floats) -> FamilyHazards:
            first, end = np.searchsorted(owners, [chosen.start, chosen.stop])
            log_shape = np.ascontiguousarray((matrix[first:end] @ terms).T).reshape(predictor.shape)
            floor_s = self._floors_s[risks[chosen.start]]
            return FamilyHazards(self._family, floor_s, predictor, log_shape)

        return draw

    def residual_variance(self, table: pd.DataFrame, averaging: Floats, terms: Floats) -> Floats:
        from analysis.models.survival.hazards.parametric.families import residual_variance

        log_shapes = averaging @ self._design.encode(table) @ terms
        return residual_variance(self._family, np.exp(log_shapes.T))
