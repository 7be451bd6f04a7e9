"""Curves that come from the stays alone, to hold the model against."""

import numpy as np
import pandas as pd
import scipy.stats

from analysis.survival.curves import ANY_EXIT, time_grid
from analysis.survival.stays import Stays

_MOST_POINTS = 250
_HAZARD_BINS = 12
_FEWEST_EVENTS_IN_A_BIN = 3


def observed_curves(stays: Stays) -> pd.DataFrame:
    """`curve` (`kaplan_meier` or `hazard`), `from`, `to`, `time_s` and `value`."""
    parts = []
    for state, own in stays.table.groupby("state"):
        parts.append(kaplan_meier(own).assign(curve="kaplan_meier", to=ANY_EXIT, state=state))
        parts.append(binned_hazards(own).assign(curve="hazard", state=state))
    table = pd.concat(parts, ignore_index=True).rename(columns={"state": "from"})
    return table[["curve", "from", "to", "time_s", "value"]]


def kaplan_meier(stays: pd.DataFrame) -> pd.DataFrame:
    data = scipy.stats.CensoredData.right_censored(stays["duration_s"], stays["next"].isna())
    survival = scipy.stats.ecdf(data).sf
    times = survival.quantiles
    if len(times) > _MOST_POINTS:
        times = np.unique(np.quantile(times, np.linspace(0, 1, _MOST_POINTS), method="nearest"))
    return pd.DataFrame({"time_s": times, "value": survival.evaluate(times)})


def binned_hazards(stays: pd.DataFrame) -> pd.DataFrame:
    """Exits over time at risk, in bins that hold enough exits to mean something."""
    durations = stays["duration_s"].to_numpy()
    grid = time_grid(stays["duration_s"])
    edges = np.geomspace(grid[0], grid[-1], _HAZARD_BINS + 1)
    at_risk_s = np.diff([np.minimum(durations, edge).sum() for edge in edges])
    rows = [
        (target, np.sqrt(edges[position] * edges[position + 1]), count / at_risk_s[position])
        for target, taken in stays.groupby("next")
        for position, count in enumerate(np.histogram(taken["duration_s"], edges)[0])
        if count >= _FEWEST_EVENTS_IN_A_BIN and at_risk_s[position] > 0
    ]
    return pd.DataFrame(rows, columns=["to", "time_s", "value"]).astype(
        {"to": str, "time_s": float, "value": float}
    )
