"""Sparse products for use inside kernels, where SciPy's cannot be called."""

import numpy as np
import scipy.sparse

from analysis.core.arrays import Floats, Integers
from analysis.inference.kernels import kernel

Rows = tuple[Integers, Integers, Floats]


def to_rows(matrix: scipy.sparse.sparray) -> Rows:
    """Compressed rows, with unsigned indices to spare Numba the check for negative ones."""
    rows = scipy.sparse.csr_array(matrix)
    return rows.indptr.astype(np.uint64), rows.indices.astype(np.uint32), rows.data.astype(float)


@kernel
def multiply(matrix: Rows, x: Floats, first: int, end: int) -> Floats:
    """matrix[first:end] x."""
    bounds, columns, values = matrix
    product = np.empty(end - first)
    for row in range(first, end):
        total = 0.0
        for entry in range(bounds[row], bounds[row + 1]):
            total += values[entry] * x[columns[entry]]
        product[row - first] = total
    return product


@kernel
def add_transposed(total: Floats, matrix: Rows, y: Floats, first: int) -> None:
    """total += matrix[first:first + len(y)]' y."""
    bounds, columns, values = matrix
    for row in range(len(y)):
        factor = y[row]
        for entry in range(bounds[first + row], bounds[first + row + 1]):
            total[columns[entry]] += values[entry] * factor
