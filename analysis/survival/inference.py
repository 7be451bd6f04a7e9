"""From cells and priors to the survival model's posterior."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.arrays import Floats
from analysis.mixed.inference import Reporting, sample_mixed
from analysis.mixed.problem import MixedPriors
from analysis.posterior import Posterior
from analysis.progress import Report
from analysis.spec import BaseSpec
from analysis.survival.cells import Cells
from analysis.survival.problem import SurvivalProblem

_KEPT_DRAWS = 100
_MOST_SHAPES_LISTED = 500


@dataclass(frozen=True)
class SurvivalInference:
    """`effects` and `shapes` (one for each shape class) come from a thinned set of draws."""

    posterior: Posterior
    effects: Floats
    shapes: Floats


class _Parameters:
    """The population-level parameters that are reported, out of the model's vector."""

    def __init__(self, cells: Cells) -> None:
        self._coefficients = len(cells.design.names)
        matrix, classes = cells.shape_design.matrix, cells.shape_classes
        self.shape_span = slice(cells.effect_count, cells.effect_count + matrix.shape[1])
        listed = len(classes) <= _MOST_SHAPES_LISTED and classes.select_dtypes(float).columns.empty
        self._shapes = matrix[: len(classes) * listed].toarray()
        # With a coefficient for each class, the shapes say it all.
        self._with_terms = not (listed and np.array_equal(self._shapes, np.eye(len(classes))))
        levels = {
            "coefficient": cells.design.names,
            "shape": [":".join(row) or "all" for row in classes.to_numpy()] if listed else [],
            "shape_coefficient": cells.shape_design.names if self._with_terms else [],
            "sd": list(cells.groupings),
        }
        rows = [(name, level, True) for name in levels for level in levels[name]]
        self.labels = pd.DataFrame(rows, columns=["parameter", "level", "free"])

    def pick(self, point: Floats) -> Floats:
        terms = point[self.shape_span]
        return np.concatenate(
            [
                point[: self._coefficients],
                np.exp(self._shapes @ terms),
                terms if self._with_terms else [],
                np.exp(point[self.shape_span.stop :]),
            ]
        )


def infer(cells: Cells, priors: MixedPriors, spec: BaseSpec, report: Report) -> SurvivalInference:
    parameters = _Parameters(cells)
    reporting = Reporting(parameters.labels, parameters.pick, _KEPT_DRAWS)
    posterior, kept = sample_mixed(SurvivalProblem(cells), priors, reporting, spec, report)
    shapes = np.exp(kept[:, parameters.shape_span] @ cells.shape_design.matrix.T)
    return SurvivalInference(posterior, kept[:, : cells.effect_count], shapes)
