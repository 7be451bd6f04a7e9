"""Sentences about how shares of time differ between groups."""

from collections.abc import Iterator

import pandas as pd

from analysis.core.results import Contents
from analysis.core.wording import AS_OBSERVED, estimate, levels_compared, plain, where
from analysis.models.budget.checks import never_seen


def effects(clear: pd.DataFrame) -> Iterator[str]:
    """A sentence for each clear contrast, with the observed difference where the model misfits."""
    for row in clear.to_dict("records"):
        size = f"{estimate(row, 'difference', factor=100)} percentage points"
        if row["misfit"] and pd.notna(row["observed"]):
            size = f"{plain(100 * row['observed'], 2)} percentage points {AS_OBSERVED}"
        yield (
            f"The share of {row['state']} is {'higher' if row['difference'] > 0 else 'lower'} "
            f"{levels_compared(row)}: it differs by {size}, on {row['replicates']}."
        )


def advise(contents: Contents) -> Iterator[str]:
    """The model gives every share some size, and so may hide that a group never showed a state."""
    estimates = contents.table("estimates")
    for state, groups in never_seen(estimates).groupby("state", sort=False)["group"]:
        most = estimates.loc[estimates["observed"][estimates["state"] == state].idxmax()]
        yield (
            f"No animal was seen in {state} {' or '.join(map(where, groups))}, but it took "
            f"{most['observed']:.1%} of the time {where(most['group'])}. The model cannot give a "
            "share of zero, and understates that difference. To test it on the animals' own "
            "shares, compare the treatments."
        )
