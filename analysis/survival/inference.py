"""From cells and priors to the survival model's posterior."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers
from analysis.design import Matrix
from analysis.mixed.inference import MixedFit, Reporting, sample_mixed
from analysis.mixed.problem import MixedPriors, Problem
from analysis.posterior import pool_posteriors
from analysis.progress import Report
from analysis.spec import BaseSpec
from analysis.survival.cells import Cells
from analysis.survival.problem import WeibullProblem
from analysis.survival.row_likelihood import RowLikelihood
from analysis.survival.stays import Stays

_KEPT_DRAWS = 100
_MOST_SHAPES_LISTED = 500


@dataclass(frozen=True)
class Fitted:
    """`effects` and `shape_terms` have a column for each of some evenly chosen draws."""

    stays: Stays
    cells: Cells
    mixed: MixedFit
    effects: np.typing.NDArray[np.float32]
    shape_terms: Floats

    def at_cells(self, cells: Integers) -> tuple[Floats, Floats]:
        """Draws of the predictor and of the log shape, each with shape (cells, draws)."""
        shapes = self.cells.shape_design.matrix[self.cells.shape_class[cells]]
        return self._times_draws(self.cells.design(cells), shapes)

    def at_rows(self, table: pd.DataFrame, *, typical: bool) -> tuple[Floats, Floats]:
        """The same for any values of the variables. A `typical` animal has no frailties."""
        design = self.cells.predictor.encode(table, [] if typical else None)
        return self._times_draws(design, self.cells.shape_design.encode(table))

    def _times_draws(self, design: Matrix, shapes: Matrix) -> tuple[Floats, Floats]:
        return (design.astype(np.float32) @ self.effects).astype(float), shapes @ self.shape_terms


def infer(
    stays: Stays, cells: Cells, priors: MixedPriors, spec: BaseSpec, report: Report
) -> Fitted:
    collapses = stays.family in ("weibull", "exponential")
    problem: Problem = WeibullProblem(cells) if collapses else RowLikelihood(cells, stays.family)
    mixed = sample_mixed(problem, priors, _reporting(cells), spec, report)
    return _with_draws(stays, cells, mixed)


def pool(fits: list[Fitted]) -> Fitted:
    """Fits to several drawn sequences as one, whose own stays are those of the first."""
    each = [fit.mixed for fit in fits]
    latent, spreads = np.vstack([it.latent for it in each]), np.vstack([it.spreads for it in each])
    mixed = MixedFit(
        each[0].priors, pool_posteriors([it.posterior for it in each]), latent, spreads
    )
    return _with_draws(fits[0].stays, fits[0].cells, mixed)


def _with_draws(stays: Stays, cells: Cells, mixed: MixedFit) -> Fitted:
    count = min(400 if len(cells.events) < 3000 else 200, len(mixed.latent))
    chosen = mixed.latent[np.linspace(0, len(mixed.latent) - 1, count).astype(int)].T
    effects, shape_terms = map(np.ascontiguousarray, np.split(chosen, [cells.predictor.size]))
    return Fitted(stays, cells, mixed, effects, shape_terms.astype(float))


def _reporting(cells: Cells) -> Reporting:
    names = cells.predictor.fixed.names
    matrix = cells.shape_design.matrix
    classes = cells.shape_classes
    listed = len(classes) <= _MOST_SHAPES_LISTED and classes.select_dtypes(float).columns.empty
    listed &= matrix.shape[1] > 0
    shapes = matrix[: len(classes) * listed].toarray()
    # With a coefficient for each class, the shapes say it all.
    with_terms = not (listed and (shapes.sum(axis=1) == 1).all() and matrix.nnz == len(shapes.T))
    levels = {
        "coefficient": names,
        "shape": [":".join(row) or "all" for row in classes.to_numpy()] if listed else [],
        "shape_coefficient": cells.shape_design.names if with_terms else [],
    }
    effects = cells.predictor.size

    def pick(latent: Floats) -> Floats:
        terms = latent[effects:]
        return np.concatenate(
            [latent[: len(names)], np.exp(shapes @ terms), terms if with_terms else []]
        )

    return Reporting([(name, it) for name in levels for it in levels[name]], pick, _KEPT_DRAWS)
