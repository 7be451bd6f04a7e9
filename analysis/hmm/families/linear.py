"""The kernel of every exponential family: log f = sum_k coefficient_k(state) feature_k(value)."""

import numpy as np

from analysis.core.arrays import Floats
from analysis.hmm.terms import Compiled, Kernel


def features(values: Floats, *rows: Floats) -> list[Floats]:
    """A constant and then the rows, all zero where a value is missing."""
    known = ~np.isnan(values)
    return [np.where(known, row, 0.0) for row in [np.ones(len(values)), *rows]]


def _build() -> Compiled:
    from analysis.inference.kernels import kernel

    @kernel
    def add_linear(
        total: Floats, saved: Floats, data: Floats, steps: slice, parameters: Floats
    ) -> None:
        for row in range(len(data)):
            feature = data[row, steps]
            for state in range(len(total)):
                coefficient = parameters[row, state]
                for step in range(len(feature)):
                    total[state, step] += coefficient * feature[step]

    @kernel
    def score_linear(
        out: Floats, weights: Floats, saved: Floats, data: Floats, steps: slice, parameters: Floats
    ) -> None:
        for row in range(len(data)):
            feature = data[row, steps]
            for state in range(len(weights)):
                total = 0.0
                for step in range(len(feature)):
                    total += weights[state, step] * feature[step]
                out[row, state] += total

    return Compiled(add_linear, score_linear)


LINEAR = Kernel(_build)
