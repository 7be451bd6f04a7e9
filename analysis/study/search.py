"""Which contrasts survive the search through all of them."""

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats
from analysis.intervals import TAIL


def survive_search(draws: Floats, searched: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Those of the `searched` contrasts whose simultaneous 95% interval leaves out zero.

    `draws` has shape (draws, contrasts), on a scale where they are about symmetric, such as logs
    of ratios. The intervals are as many SDs wide as the largest standardised deviation of any
    contrast needs. Once some are clear, the others are judged again without them, as in Holm's
    method.
    """
    clear = np.zeros(draws.shape[1], dtype=bool)
    with np.errstate(all="ignore"):
        means, sds = draws.mean(axis=0), draws.std(axis=0, ddof=1)
        deviations, sizes = np.abs(draws - means) / sds, np.abs(means) / sds
    searched = searched & np.isfinite(sizes) & (sds > 1e-9)
    # A skewed contrast must not be clear where its own interval holds zero.
    one_sided = np.abs(np.sign(draws).mean(axis=0)) > 1 - 2 * TAIL
    while (left := searched & ~clear).any():
        limit = np.quantile(deviations[:, left].max(axis=1), 1 - 2 * TAIL)
        if not (new := left & one_sided & (sizes > limit)).any():
            break
        clear |= new
    return clear
