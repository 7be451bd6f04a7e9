"""From cells and priors to the survival model's posterior."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.arrays import Floats
from analysis.engine.backend import LogDensity
from analysis.engine.sampling import CHAINS, sample
from analysis.posterior import Posterior
from analysis.progress import COMPILING, STARTING, Report
from analysis.spec import BaseSpec
from analysis.survival.cells import Cells
from analysis.survival.laplace import Laplace
from analysis.survival.model import compile_model
from analysis.survival.priors import ScaledPriors
from analysis.survival.whitening import Whitening, pull_back, to_model

# Frailties are too many to keep from every draw: each chain keeps between this and twice this.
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


class _SurvivalChain:
    def __init__(self, density: LogDensity, whitening: Whitening, parameters: _Parameters) -> None:
        self.size = len(whitening.mode) + len(whitening.log_sds)
        self._density, self._whitening, self._parameters = density, whitening, parameters
        self.forget()

    def forget(self) -> None:
        self.kept: list[Floats] = []
        self._seen, self._stride = 0, 1

    def log_density(self, position: Floats) -> tuple[float, Floats]:
        point, log_jacobian, tape = to_model(self._whitening, position)
        value, gradient = self._density(point)
        return value + log_jacobian, pull_back(self._whitening, gradient, tape)

    def settle(self, position: Floats, rng: np.random.Generator, keep: bool) -> Floats:
        point = to_model(self._whitening, position)[0]
        if keep:
            if self._seen % self._stride == 0:
                self.kept.append(point)
            if len(self.kept) == 2 * _KEPT_DRAWS:
                self.kept, self._stride = self.kept[::2], 2 * self._stride
            self._seen += 1
        return self._parameters.pick(point)


def infer(cells: Cells, priors: ScaledPriors, spec: BaseSpec, report: Report) -> SurvivalInference:
    report(COMPILING)
    whitening, likelihood = Laplace(cells, priors).fit()
    density = compile_model(cells, priors, likelihood).log_density(likelihood)
    report(STARTING)
    parameters = _Parameters(cells)
    chains = [_SurvivalChain(density, whitening, parameters) for _ in range(CHAINS)]
    rng = np.random.default_rng(spec.seed)
    posterior = sample(chains, parameters.labels, rng, spec.sampling_limit_s, report)
    kept = np.concatenate([chain.kept for chain in chains])
    shapes = np.exp(kept[:, parameters.shape_span] @ cells.shape_design.matrix.T)
    return SurvivalInference(posterior, kept[:, : cells.effect_count], shapes)
