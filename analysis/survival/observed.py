"""What comes from the stays alone, to hold the model against."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from analysis.arrays import Floats
from analysis.survival.curves import ANY_EXIT
from analysis.survival.prediction import SHOWN, Risk

_MOST_POINTS = 120
_HAZARD_BINS = 12
_FEWEST_EVENTS_IN_A_BIN = 3


def aalen_johansen(stays: pd.DataFrame, exits: Sequence[str], times_s: Floats) -> Floats:
    """At each time, Kaplan and Meier's survival and then each exit's cumulative incidence."""
    ends, index = np.unique(stays["duration_s"], return_inverse=True)
    way = pd.Index(exits).get_indexer(stays["next"])
    counts = np.zeros((len(exits) + 1, len(ends)))
    np.add.at(counts, (way, index), 1)
    hazards = counts[:-1] / counts.sum(axis=0)[::-1].cumsum()[::-1]
    survival = np.r_[1, np.cumprod(1 - hazards.sum(axis=0))]
    incidence = np.pad((hazards * survival[:-1]).cumsum(axis=1), [(0, 0), (1, 0)])
    return np.vstack([survival, incidence])[:, np.searchsorted(ends, times_s, "right")]


def observed_curves(risks: Iterable[Risk], competing: bool) -> pd.DataFrame:
    """`curve` is `kaplan_meier`, `aalen_johansen` or `hazard`."""
    rows: list[tuple[str, str, str, float, float]] = []
    for risk in risks:
        exits, shares = list(risk.exits["to"]), np.linspace(0, 1, _MOST_POINTS)
        times = np.unique(np.quantile(risk.stays["duration_s"], shares, method="nearest"))
        keys = [("kaplan_meier", ANY_EXIT if competing else exits[0])]
        keys += [("aalen_johansen", to) for to in exits if competing]
        for (curve, to), values in zip(
            keys, aalen_johansen(risk.stays, exits, times), strict=False
        ):
            rows += [(curve, risk.state, to, *point) for point in zip(times, values, strict=True)]
        rows += [("hazard", risk.state, *row) for row in _binned_hazards(risk)]
    return pd.DataFrame(rows, columns=["curve", "from", "to", "time_s", "value"])


def _binned_hazards(risk: Risk) -> list[tuple[str, float, float]]:
    """Exits over time at risk, in bins that hold enough exits to mean something."""
    durations, (first, last) = risk.stays["duration_s"].to_numpy(), risk.times_s[SHOWN][[0, -1]]
    edges = np.geomspace(max(first, risk.floor_s), last, _HAZARD_BINS + 1)
    at_risk_s = np.diff([np.minimum(durations, edge).sum() for edge in edges])
    return [
        (target, np.sqrt(edges[position] * edges[position + 1]), count / at_risk_s[position])
        for target, taken in risk.stays.groupby("next")
        for position, count in enumerate(np.histogram(taken["duration_s"], edges)[0])
        if count >= _FEWEST_EVENTS_IN_A_BIN and at_risk_s[position] > 0
    ]


def observed_answers(state: str, stays: pd.DataFrame) -> dict[tuple[str, str, str], float]:
    """Of the stays that were seen to end, which are the shorter ones."""
    ended = stays[stays["next"].notna()]
    answers = {}
    for to, durations in [(ANY_EXIT, ended["duration_s"]), *ended.groupby("next")["duration_s"]]:
        answers[state, to, "mean_s"] = durations.mean()
        answers[state, to, "median_s"] = durations.median()
        answers[state, to, "probability"] = len(durations) / (len(ended) or np.nan)
    return answers
