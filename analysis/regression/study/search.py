"""Which contrasts survive the search through all of them."""

import numpy as np
from numpy.typing import NDArray

from analysis.core.arrays import Floats
from analysis.core.intervals import TAIL


def survive_search(draws: Floats, searched: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Those of the `searched` contrasts whose simultaneous 95% interval leaves out zero.

    `draws` has shape (draws, contrasts), on a scale where they are about symmetric, such as logs
    of ratios. The intervals are as many SDs wide as the largest standardised deviation of any
    contrast needs, with an SD for each side of the median, since a tail that points away from
    zero casts no doubt on an effect.
    Once some are clear, the others are judged again without them, as in Holm's method.
    """
    clear = np.zeros(draws.shape[1], dtype=bool)
    with np.errstate(all="ignore"):
        medians = np.median(draws, axis=0)
        gaps = draws - medians
        below, above = (
            np.sqrt(2 * (it(gaps, 0) ** 2).mean(axis=0)) for it in (np.minimum, np.maximum)
        )
        deviations = np.where(gaps < 0, -gaps / below, gaps / above)
        sizes = np.where(medians > 0, medians / below, -medians / above)
    searched = searched & np.isfinite(sizes) & (np.minimum(below, above) > 1e-9)
    # A skewed contrast must not be clear where its own interval holds zero.
    one_sided = np.abs(np.sign(draws).mean(axis=0)) > 1 - 2 * TAIL
    while (left := searched & ~clear).any():
        limit = np.quantile(deviations[:, left].max(axis=1), 1 - 2 * TAIL)
        if not (new := left & one_sided & (sizes > limit)).any():
            break
        clear |= new
    return clear
