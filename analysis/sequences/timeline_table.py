"""Who did what when, as a table to draw."""

import numpy as np
import pandas as pd

from analysis.sequences.groups import as_columns
from tracks import Dataset
from tracks.ethograms.budgets import counted
from tracks.ethograms.pieces.uncoded import is_blank
from tracks.runs import run_starts


def bout_timeline(dataset: Dataset, groups: pd.DataFrame) -> pd.DataFrame:
    """A `line` is an animal's or, where all begin at zero, an observation's."""
    bouts = dataset.table
    lines = bouts["animal" if dataset.on_clock else "observation"]
    lasting = bouts["kind"] != "point"
    if bouts["channel"][lasting].nunique() > 1:
        lines = lines + ", channel " + bouts["channel"]
    table = bouts[["animal", "start_s", "duration_s"]].assign(
        line=lines.where(
            lasting, bouts["animal" if dataset.on_clock else "observation"] + ", points"
        ),
        state=bouts["behaviour"],
    )
    return table.join(as_columns(groups))[~is_blank(bouts)].reset_index(drop=True)


def counted_time(dataset: Dataset, groups: pd.DataFrame) -> pd.DataFrame:
    """The bouts or scans that one channel's budget rests on, uncoded ones too.

    A scan's `weight` is its share of its instant, and a bout's is that of each of its seconds.
    """
    bouts, amounts = dataset.table, counted(dataset)
    table = bouts[["animal", "start_s", "duration_s"]].assign(
        state=bouts["behaviour"], weight=amounts if dataset.layout == "scans" else 1.0
    )
    return table.join(as_columns(groups))[amounts > 0].reset_index(drop=True)


def step_timeline(steps: pd.DataFrame, states: pd.Series, groups: pd.DataFrame) -> pd.DataFrame:
    """A row for each run of steps in one state, group and segment, in seconds since 1970."""
    by = as_columns(groups)
    firsts = run_starts(states, by, steps["segment"])
    table = steps[["animal"]].assign(
        start_s=seconds_of(steps["start"]), duration_s=0.0, line=steps["animal"], state=states
    )
    seconds = (steps["end"] - steps["start"]).dt.total_seconds().to_numpy()
    runs = table.join(by).iloc[firsts].reset_index(drop=True)
    return runs.assign(duration_s=np.add.reduceat(seconds, firsts))


def seconds_of(instants: pd.Series) -> pd.Series:
    """Times with a zone, as seconds since 1970 began in UTC."""
    return (instants - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
