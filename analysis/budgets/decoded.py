"""Budgets of hidden states, which carry the doubt about each step's state."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers
from analysis.budgets.groups import each_level
from analysis.intervals import TAIL


def count_states(cells: Integers, paths: Integers, states: int) -> Integers:
    """Steps in each state, with shape (draws, cells, states)."""
    size, offsets = (cells.max() + 1) * states, cells * states
    counts = [np.bincount(offsets + path, minlength=size) for path in paths]
    return np.array(counts, dtype=np.int32).reshape(len(paths), -1, states)


def decoded_budget(
    groups: pd.DataFrame, paths: Integers, probabilities: Floats, states: Sequence[str]
) -> pd.DataFrame:
    """`groups` gives each step's levels, and `paths` has shape (draws, steps)."""
    parts = []
    for group, levels, cells in each_level(groups):
        counts = count_states(cells, paths, len(states))
        # Of few draws, the plain quantiles would hold less than they claim.
        lower, upper = np.quantile(
            counts / counts.sum(axis=2, keepdims=True), [TAIL, 1 - TAIL], axis=0, method="weibull"
        )
        share = pd.DataFrame(probabilities).groupby(cells).mean().to_numpy()
        keys = pd.MultiIndex.from_product(
            [[group], levels, states], names=["group", "level", "state"]
        )
        columns = {
            "share": share,
            "lower": np.minimum(lower, share),
            "upper": np.maximum(upper, share),
        }
        parts.append(
            keys.to_frame(index=False).assign(**{name: it.ravel() for name, it in columns.items()})
        )
    return pd.concat(parts, ignore_index=True)
