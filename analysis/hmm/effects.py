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
def add_offsets(total: Floats, pairs: Floats, steps: slice, effects: Floats, state: int) -> None:
    """Adds each step's sum of effects, which have shape (design's columns, states)."""
    for row in range(0, len(pairs), 2):
        columns, values = pairs[row, steps], pairs[row + 1, steps]
        for step in range(len(total)):
            total[step] += effects[np.uint64(np.int64(columns[step])), state] * values[step]


@kernel
def score_offsets(out: Floats, slopes: Floats, pairs: Floats, steps: slice, state: int) -> None:
    """From the slopes by the offsets to those by the effects. Neighbours mostly share a column."""
    for row in range(0, len(pairs), 2):
        columns, values = pairs[row, steps], pairs[row + 1, steps]
        column, total = columns[0], 0.0
        for step in range(len(slopes)):
            if columns[step] != column:
                out[np.int64(column), state] += total
                column, total = columns[step], 0.0
            total += slopes[step] * values[step]
        out[np.int64(column), state] += total
