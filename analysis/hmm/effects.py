"""A regression's share of each step's mean, inside a kernel.

The design is sparse, so it comes as pairs of rows of data: a column's number, and its value.
"""

import numpy as np

from analysis.core.arrays import Floats
from analysis.inference.kernels import kernel
from analysis.regression.matrices import Matrix


def as_pairs(design: Matrix) -> list[Floats]:
    """As many pairs as the fullest row of the design has entries."""
    counts = np.diff(design.indptr)
    pairs = np.zeros((counts.max(initial=0), 2, len(counts)))
    step = np.repeat(np.arange(len(counts)), counts)
    place = np.arange(len(step)) - design.indptr[step]
    pairs[place, 0, step], pairs[place, 1, step] = design.indices, design.data
    return list(pairs.reshape(-1, len(counts)))


@kernel
def offset_at(pairs: Floats, step: int, effects: Floats, state: int) -> float:
    """`effects` has shape (design's columns, states)."""
    total = 0.0
    for row in range(0, len(pairs), 2):
        total += effects[np.uint64(pairs[row, step]), state] * pairs[row + 1, step]
    return total


@kernel
def add_to_effects(out: Floats, pairs: Floats, step: int, state: int, slope: float) -> None:
    """From the `slope` by one step's offset to the gradient by the effects."""
    for row in range(0, len(pairs), 2):
        out[np.uint64(pairs[row, step]), state] += slope * pairs[row + 1, step]
