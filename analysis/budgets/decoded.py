"""Budgets of hidden states, which carry the doubt about each step's state."""

from collections.abc import Sequence

import pandas as pd

from analysis.arrays import Integers
from analysis.budgets.groups import each_level
from analysis.intervals import mean_and_interval


def decoded_budget(cells: pd.DataFrame, counts: Integers, states: Sequence[str]) -> pd.DataFrame:
    """`counts` has shape (draws, cells, states), and `cells` gives each cell's groups."""
    parts = []
    for group, level, chosen in each_level(cells):
        steps = counts[:, chosen.to_numpy()].sum(axis=1)
        shares = mean_and_interval(steps / steps.sum(axis=1, keepdims=True), "share")
        parts.append(pd.DataFrame({"group": group, "level": level, "state": states, **shares}))
    return pd.concat(parts, ignore_index=True)
