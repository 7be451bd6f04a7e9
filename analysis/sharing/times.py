"""Beside times in UTC, the light and a migrant's local hours say where an animal was."""

import numpy as np
import pandas as pd

from analysis.sequences.groups import BY
from tracks.clock import ClockSummary
from tracks.dataset import LIGHT
from tracks.runs import run_starts

_TOUCHING_S = 1e-3


def telling_times(clock: ClockSummary) -> list[str]:
    """The columns whose changes mark a dawn, or the crossing of a meridian."""
    return [name for name in clock["columns"] if name == LIGHT or clock["travels"]]


def without_changes_of(timeline: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Rows that only those columns parted are joined, or their ends would still tell."""
    if not (telling := [BY + name for name in names if BY + name in timeline]):
        return timeline
    rows = timeline.drop(columns=telling)
    ends_s = rows["start_s"] + rows["duration_s"]
    spells = ((rows["start_s"] - ends_s.shift()).abs() > _TOUCHING_S).cumsum()
    firsts = run_starts(rows.drop(columns=["start_s", "duration_s"]), spells)
    durations_s = np.add.reduceat(rows["duration_s"].to_numpy(), firsts).round(6)
    return rows.iloc[firsts].assign(duration_s=durations_s).reset_index(drop=True)
