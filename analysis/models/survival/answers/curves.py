"""Survival, hazard and incidence curves as tables, and ratios of hazards."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
import scipy.interpolate

from analysis.core.intervals import median_and_interval
from analysis.models.survival.answers.prediction import Risk
from analysis.models.survival.hazards.mixtures import Outcome

ANY_EXIT = "any"
Outcomes = Mapping[Risk, Outcome]
_ALL_PAIRS_UP_TO, _MOST_PAIRS, _RATIO_POINTS = 16, 600, 24
_RATIO_COLUMNS = ["transition", "versus", "time_s", "median", "lower", "upper"]


def curve_table(outcomes: Outcomes, competing: bool) -> pd.DataFrame:
    """A row for each curve, state, exit and time, with the median and interval over the draws.

    Only `competing` exits have cumulative incidences. Times below the minimum bout are left out.
    """
    parts = []
    for risk, outcome in outcomes.items():
        shown = np.arange(len(risk.times_s))[risk.shown][risk.times_s[risk.shown] >= risk.floor_s]
        curves = [
            ("survival", [ANY_EXIT] if competing else risk.exits["to"], outcome.survival[:, None]),
            ("hazard", risk.exits["to"], outcome.hazard),
            ("cumulative_incidence", risk.exits["to"], outcome.incidence),
        ]
        for curve, targets, values in curves if competing else curves[:2]:
            keys = {"curve": curve, "from": risk.state, "to": np.repeat(targets, len(shown))}
            times = {"time_s": np.tile(risk.times_s[shown], len(targets))}
            parts.append(pd.DataFrame(keys | times | median_and_interval(values[..., shown])))
    return pd.concat(parts, ignore_index=True)


def hazard_ratios(outcomes: Outcomes, asked: Sequence[tuple[str, str]]) -> pd.DataFrame:
    """For all pairs of a few transitions; of many, those `asked` for and those from one state."""
    splines, spans, states = {}, {}, {}
    for risk, outcome in outcomes.items():
        usable = risk.times_s >= risk.floor_s
        for at, name in enumerate(risk.exits["name"]):
            logs = np.log(outcome.hazard[:, at, usable] + 1e-300)
            splines[name] = scipy.interpolate.make_interp_spline(
                outcome.log_times[usable], logs, 1, axis=1
            )
            spans[name], states[name] = outcome.log_times[risk.shown][[0, -1]], risk.state

    def pairs() -> Iterator[tuple[str, str]]:
        yield from asked
        for one, other in itertools.combinations(splines, 2):
            if len(splines) <= _ALL_PAIRS_UP_TO or states[one] == states[other]:
                yield one, other

    parts = []
    for one, other in itertools.islice(dict.fromkeys(pairs()), _MOST_PAIRS):
        first, last = max(spans[one][0], spans[other][0]), min(spans[one][1], spans[other][1])
        if first < last:
            at_logs = np.linspace(first, last, _RATIO_POINTS)
            ratios = np.exp(splines[one](at_logs) - splines[other](at_logs))
            keys = {"transition": one, "versus": other, "time_s": np.exp(at_logs)}
            parts.append(pd.DataFrame(keys | median_and_interval(ratios)))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=_RATIO_COLUMNS)
