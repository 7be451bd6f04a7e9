"""How much of each animal's time the states cover, and on what evidence."""

import pandas as pd

from analysis.sequences.state_sequences import StateSequences
from tracks import Dataset

KINDS = ("measured", "between_fixes", "stayed")


def evidence_of(steps: pd.DataFrame) -> pd.Series:
    """Which of the `KINDS` each step is."""
    kinds = pd.Series("measured", steps.index)
    if "span_m" not in steps:
        return kinds
    return kinds.mask(steps["span_m"].notna(), "between_fixes").mask(steps["stayed"], "stayed")


def coverage_table(dataset: Dataset, sequences: StateSequences) -> pd.DataFrame:
    """Shares of the time from each track's first fix to its last, for every animal in the files."""
    steps, times = sequences.steps, dataset.table.groupby(["animal", "track"])["time"]
    tracked_s = (times.max() - times.min()).dt.total_seconds().groupby("animal").sum()
    seconds = (
        pd.Series(sequences.seconds).groupby([steps["animal"], evidence_of(steps)]).sum().unstack()
    )
    shares = seconds.reindex(index=tracked_s.index, columns=list(KINDS)).div(tracked_s, axis=0)
    shares = shares.fillna(0).rename_axis(columns=None)
    table = shares.assign(covered=shares.sum(axis=1)).clip(upper=1).round(4)
    return table.assign(tracked_s=tracked_s).reset_index()
