"""Budgets and transitions of coded behaviour, with no model."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.regression.matrices import indicators
from analysis.sequences.budget import groups_with, population_budget
from analysis.sequences.population.averages import Average
from analysis.sequences.population.replicates import Replicates
from analysis.sequences.timelines import observed_timeline, of_bouts
from tracks import Dataset
from tracks.ethograms.budgets import counted

_TRANSITIONS = {"from": str, "to": str, "probability": float, "lower": float, "upper": float}


def observed_budget(
    dataset: Dataset,
    also_by: Sequence[str] = (),
    treatments: Sequence[str] = (),
    grouped_by: Sequence[str] = (),
) -> pd.DataFrame:
    """Each state's share of one channel's time, or of its scans, by the dataset's denominator.

    The `treatments` get rows too and, with `grouped_by`, help to find the study's replicates.
    """
    timeline = observed_timeline(dataset)
    groups = groups_with(dataset.where(counted(dataset).notna()), [*also_by, *treatments])
    return population_budget(
        timeline, groups, timeline.circumstances.design(treatments, grouped_by)
    )


def observed_transitions(
    dataset: Dataset, treatments: Sequence[str] = (), grouped_by: Sequence[str] = ()
) -> pd.DataFrame:
    """Each exit's share of its state's, had all animals been watched as long. Scans have none."""
    bouts = dataset.table
    parts = [pd.DataFrame(columns=list(_TRANSITIONS)).astype(_TRANSITIONS)]
    if bouts["next"].isna().all():
        return parts[0]
    watched_s = counted(dataset).groupby(bouts["animal"]).transform("sum").to_numpy()
    ones = np.ones(len(bouts))
    replicates = Replicates(of_bouts(dataset).design(treatments, grouped_by), ones)
    for state, own in bouts[bouts["next"].notna() & (watched_s > 0)].groupby("behaviour"):
        rows, (codes, exits) = own.index.to_numpy(), pd.factorize(own["next"], sort=True)
        average = Average(indicators(codes, len(exits)), ones[rows], 1 / watched_s[rows])
        columns = {"probability": average.shares, **average.interval(replicates.of(rows))}
        parts.append(pd.DataFrame({"from": state, "to": exits, **columns}))
    return pd.concat(parts, ignore_index=True)
