"""What comes from the stays alone, to hold the model against."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats, Integers
from analysis.models.survival.answers.curves import ANY_EXIT
from analysis.models.survival.answers.prediction import Risk

_MOST_POINTS = 120
_HAZARD_BINS = 12
_FEWEST_EVENTS_IN_A_BIN = 3
Key = tuple[str, str, str]


class Observed:
    """Kaplan and Meier's survival and then each exit's cumulative incidence, as rows of `steps`.

    `ways` numbers each stay's exit, and is -1 where it was cut off.
    """

    def __init__(self, durations_s: Floats, ways: Integers, weights: Floats, exits: int) -> None:
        self.ends_s, index = np.unique(durations_s, return_inverse=True)
        counts = np.zeros((exits + 1, len(self.ends_s)))
        np.add.at(counts, (ways, index), weights)
        hazards = counts[:-1] / counts.sum(axis=0)[::-1].cumsum()[::-1]
        survival = np.r_[1, np.cumprod(np.maximum(1 - hazards.sum(axis=0), 0))]
        incidence = np.c_[np.zeros(exits), (hazards * survival[:-1]).cumsum(axis=1)]
        self.steps = np.vstack([survival, incidence])
        # The number of stays of equal weight that would tell as much.
        self.size = weights.sum() ** 2 / (weights**2).sum()

    def at(self, times_s: Floats) -> Floats:
        return self.steps[:, np.searchsorted(self.ends_s, times_s, "right")]

    def answers(self, state: str, exits: Iterable[str]) -> dict[Key, float]:
        """Stays that outlast the longest one seen count only towards the median of all."""
        ended, answers = np.vstack([1 - self.steps[0], self.steps[1:]])[:, 1:], {}
        for to, shares in zip([ANY_EXIT, *exits], ended, strict=True):
            if ended[0, -1] > 0:
                answers[state, to, "probability"] = shares[-1] / ended[0, -1]
            if shares[-1] > 0:
                answers[state, to, "mean_s"] = np.diff(shares, prepend=0) @ self.ends_s / shares[-1]
                half = 0.5 if to == ANY_EXIT else shares[-1] / 2
                if shares[-1] > half:
                    middle = np.searchsorted(shares, [half - 1e-9, half + 1e-9])
                    answers[state, to, "median_s"] = self.ends_s.take(middle, mode="clip").mean()
        return answers


def observe(risk: Risk, places: Integers | slice = slice(None)) -> Observed:
    """Its stays at these places, weighted as in the population's answers."""
    ways = risk.ways[places]
    return Observed(risk.durations_s[places], ways, risk.weights[places], len(risk.exits))


def observed_curves(risks: Iterable[Risk], competing: bool) -> pd.DataFrame:
    """`curve` is `kaplan_meier`, `aalen_johansen` or `hazard`."""
    rows: list[tuple[str, str, str, float, float]] = []
    for risk in risks:
        exits, shares = list(risk.exits["to"]), np.linspace(0, 1, _MOST_POINTS)
        times = np.unique(np.quantile(risk.durations_s, shares, method="nearest"))
        keys = [("kaplan_meier", ANY_EXIT if competing else exits[0])]
        keys += [("aalen_johansen", to) for to in exits if competing]
        for (curve, to), values in zip(keys, observe(risk).at(times), strict=False):
            rows += [(curve, risk.state, to, *point) for point in zip(times, values, strict=True)]
        rows += [("hazard", risk.state, *row) for row in _binned_hazards(risk)]
    return pd.DataFrame(rows, columns=["curve", "from", "to", "time_s", "value"])


def _binned_hazards(risk: Risk) -> list[tuple[str, float, float]]:
    """Exits over time at risk, in bins that hold enough exits to mean something."""
    first, last = risk.times_s[risk.shown][[0, -1]]
    edges = np.geomspace(max(first, risk.floor_s), last, _HAZARD_BINS + 1)
    at_risk_s = np.diff([np.minimum(risk.durations_s, edge) @ risk.weights for edge in edges])
    rows = []
    for way, target in enumerate(risk.exits["to"]):
        taken = risk.ways == way
        counts = np.histogram(risk.durations_s[taken], edges, weights=risk.weights[taken])[0]
        for at in np.flatnonzero((counts >= _FEWEST_EVENTS_IN_A_BIN) & (at_risk_s > 0)):
            rows.append((target, np.sqrt(edges[at] * edges[at + 1]), counts[at] / at_risk_s[at]))
    return rows
