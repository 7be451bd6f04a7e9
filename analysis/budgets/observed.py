"""Budgets of coded behaviour, with intervals from the variation between replicates."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import betaincinv, ndtri, stdtrit

from analysis.arrays import Floats
from analysis.budgets.groups import budget_groups, each_level
from analysis.intervals import TAIL
from tracks import Dataset
from tracks.ethograms.budgets import counted

_FEWEST_REPLICATES = 3
_BLOCKS = 10


def observed_budget(dataset: Dataset, also_by: Sequence[str] = ()) -> pd.DataFrame:
    """Each state's share of one channel's time, or of its scans, by the dataset's denominator."""
    amounts = counted(dataset)
    dataset, durations = dataset.where(amounts.notna()), amounts.dropna().to_numpy()
    codes, states = pd.factorize(dataset.table["behaviour"], sort=True)
    units = [pd.factorize(dataset.table[name])[0] for name in ("animal", "observation")]
    parts = []
    groups = each_level(budget_groups(dataset, "observation", also_by))
    for group, level, rows in (
        (group, level, np.flatnonzero(cells == at))
        for group, levels, cells in groups
        for at, level in enumerate(levels)
    ):
        if durations[rows].sum() == 0:
            continue
        # Replicates are animals, or else observations, or else stretches of consecutive bouts.
        for unit in [*(unit[rows] for unit in units), np.arange(len(rows)) * _BLOCKS // len(rows)]:
            levels, replicate = np.unique(unit, return_inverse=True)
            if len(levels) >= _FEWEST_REPLICATES:
                break
        seconds = np.zeros((len(levels), len(states)))
        np.add.at(seconds, (replicate, codes[rows]), durations[rows])
        shares = shares_with_intervals(seconds)
        parts.append(pd.DataFrame({"group": group, "level": level, "state": states, **shares}))
    return pd.concat(parts, ignore_index=True)


def observed_transitions(dataset: Dataset) -> pd.DataFrame:
    """Each exit's share of its state's, with the animals as replicates. Scans have none."""
    parts = [
        pd.DataFrame({"from": [], "to": [], "probability": [], "lower": [], "upper": []}).astype(
            {"from": str, "to": str}
        )
    ]
    for state, bouts in dataset.table[dataset.table["next"].notna()].groupby("behaviour"):
        replicates = (
            bouts["animal"] if bouts["animal"].nunique() >= _FEWEST_REPLICATES else bouts.index
        )
        counts = bouts.groupby([replicates, "next"]).size().unstack(fill_value=0)
        shares = pd.DataFrame(
            {"from": state, "to": counts.columns, **shares_with_intervals(counts.to_numpy())}
        )
        parts.append(shares.rename(columns={"share": "probability"}))
    return pd.concat(parts, ignore_index=True)


def shares_with_intervals(seconds: Floats) -> dict[str, Floats]:
    """Korn and Graubard's interval for a ratio, from `seconds` of shape (replicates, states).

    It is Clopper and Pearson's, at the binomial sample size that would give the variance seen
    between replicates, shrunk for having few of them.
    """
    replicates, totals = len(seconds), seconds.sum(axis=1, keepdims=True)
    share = np.minimum(seconds.sum(axis=0) / totals.sum(), 1)
    freedom = max(replicates - 1, 1)
    variance = ((seconds - share * totals) ** 2).sum(axis=0) / totals.sum() ** 2
    variance *= replicates / freedom
    shrink = (ndtri(TAIL) / stdtrit(freedom, TAIL)) ** 2
    varies = variance > 1e-20
    size = np.where(
        varies, shrink * share * (1 - share) / np.where(varies, variance, 1), replicates
    )
    hits, misses = size * share, size * (1 - share)
    lower = np.nan_to_num(betaincinv(hits, misses + 1, TAIL), nan=0)
    upper = np.nan_to_num(betaincinv(hits + 1, misses, 1 - TAIL), nan=1)
    return {"share": share, "lower": lower, "upper": upper}
