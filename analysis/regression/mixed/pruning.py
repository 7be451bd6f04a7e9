"""Leaving out the couplings between blocks that are too weak to be worth their arithmetic."""

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from analysis.core.arrays import Floats, Integers
from analysis.regression.mixed.factorisation import Factorisation

# What is left out of any row or column adds at most this to a whitened coordinate's variance of 1.
# That is at the usual SDs. It grows with the square of one from few levels, which strays far.
_NEGLIGIBLE = 0.003


def prune_couplings(factors: Factorisation) -> scipy.sparse.csr_array:
    """All blocks' couplings, stacked. The sampler is exact with any, so this only affects speed."""
    size = len(factors.order)
    parts = [scipy.sparse.csr_array(block.coupling) for block in factors.blocks]
    for part in parts:
        part.resize((part.shape[0], size))
    whole = scipy.sparse.vstack(parts, format="coo")
    precisions = np.concatenate([it.values + it.prior_precision for it in factors.blocks])
    lost = whole.data**2 * factors.simulated[0][whole.col] / precisions[whole.row]
    kept = ~(_least_of_each(whole.row, lost) & _least_of_each(whole.col, lost))
    return scipy.sparse.csr_array(
        (whole.data[kept], (whole.row[kept], whole.col[kept])), whole.shape
    )


def _least_of_each(lines: Integers, lost: Floats) -> NDArray[np.bool_]:
    """In each row or column, the smallest entries that together are negligible."""
    capped = np.minimum(lost, 2 * _NEGLIGIBLE)
    order = np.argsort(lines + capped)
    totals = np.cumsum(capped[order])
    before = np.r_[0, totals][np.searchsorted(lines[order], lines[order])]
    least = np.empty(len(lost), dtype=bool)
    least[order] = totals - before <= _NEGLIGIBLE
    return least
