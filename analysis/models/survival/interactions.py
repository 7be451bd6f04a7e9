"""The prior of effects that differ between transitions.

A treatment changes a state's exits alike, and then each by a little more or less. Both changes are
Student t, so that most may be small and a few large. Where there are few stays for each level, the
scale is smaller: near-empty cells would otherwise drift off, and pull every sum contrast with them.
"""

import numpy as np
import pandas as pd
import scipy.sparse

from analysis.core.arrays import Floats
from analysis.regression.matrices import Design, Matrix, indicators
from analysis.regression.mixed.problem import prior_root

# The stays for each level from which the scale is whole, and the least share of it.
_AMPLE_STAYS, _LEAST_SHARE = 15, 0.15


def shrinking_root(
    design: Design, sds: Floats, transitions: pd.DataFrame, scale: float
) -> tuple[Matrix, list[int]]:
    """As `prior_root`, and which of its rows are the interactions' with the transition."""
    normal, in_own_units = prior_root(design, sds), prior_root(design, scale * design.leverage)
    is_normal, heavy = np.ones(normal.shape[0], dtype=bool), []
    for names, rows in design.interactions_with("transition"):
        exits, others = transitions.set_index("name").loc[names], rows.shape[1]
        counts = exits["count"].to_numpy() + 0.5
        states = indicators(pd.factorize(exits["from"])[0], exits["from"].nunique()).toarray()
        totals = counts @ states
        averaging = states.T * counts / totals[:, None]
        parts = np.vstack([averaging, np.eye(len(counts)) - states @ averaging])
        shares = np.clip(np.r_[totals, counts] / max(others, 2) / _AMPLE_STAYS, _LEAST_SHARE, 1)
        by_level = scipy.sparse.kron(
            Matrix(parts / shares[:, None]), scipy.sparse.eye_array(others)
        )
        heavy.append(by_level @ in_own_units[rows.ravel()])
        is_normal[rows.ravel()] = False
    root = scipy.sparse.vstack([normal[is_normal], *heavy], format="csr")
    return root, list(range(is_normal.sum(), root.shape[0]))
