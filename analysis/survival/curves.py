"""What the fitted model says about each state: how long stays last, and where they lead.

Curves are the population's: they average over the observed stays, each with its own covariates
and frailties, which makes them comparable with Kaplan-Meier curves.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers
from analysis.intervals import mean_and_interval, median_and_interval
from analysis.survival.cells import Cells
from analysis.survival.inference import SurvivalInference
from analysis.survival.likelihood import log_mean_over_scale
from analysis.survival.stays import Stays

ANY_EXIT = "any"
_POINTS = 60
# Further times on each side of those reported, as multiples of the nearest, for the integrals.
_BEYOND = np.geomspace(1.3, 1e4, 12)
_MOST_PROFILES = 600


@dataclass(frozen=True)
class Predictions:
    curves: pd.DataFrame
    transitions: pd.DataFrame


def time_grid(durations_s: pd.Series) -> Floats:
    """Even on a log scale, over all but the most extreme stays."""
    positive = durations_s[durations_s > 0]
    shortest, longest = positive.quantile([0.002, 0.998]) if len(positive) else (1.0, 1.0)
    return np.geomspace(shortest / 2, longest * 1.05, _POINTS)


def predict(stays: Stays, cells: Cells, inference: SurvivalInference) -> Predictions:
    curves, transitions = [], []
    for state, exits in stays.transitions.groupby("from"):
        times = time_grid(stays.table["duration_s"][stays.table["state"] == state])
        padded = np.concatenate([times[0] / _BEYOND[::-1], times, times[-1] * _BEYOND])
        shown = slice(len(_BEYOND), len(_BEYOND) + len(times))
        own = np.flatnonzero(np.isin(cells.transition, exits.index)).reshape(-1, len(exits))
        members, weights = _represent(cells, own, inference.effects.mean(axis=0))
        design = sum(
            part.rows[part.index[members.ravel()]] for part in (cells.by_exit, cells.by_profile)
        )
        draws = [
            mixture_curves(
                (design @ effects).reshape(members.shape),
                shapes[cells.shape_class[members]],
                weights,
                padded,
            )
            for effects, shapes in zip(inference.effects, inference.shapes, strict=True)
        ]
        survival, hazard, incidence = (np.array(part) for part in zip(*draws, strict=True))
        for curve, targets, values in [
            ("survival", [ANY_EXIT], survival[:, None]),
            ("hazard", exits["to"], hazard),
            ("cumulative_incidence", exits["to"], incidence),
        ]:
            keys = pd.MultiIndex.from_product(
                [[curve], [state], targets, times], names=["curve", "from", "to", "time_s"]
            )
            curves.append(
                keys.to_frame(index=False).assign(**median_and_interval(values[..., shown]))
            )
        probabilities = mean_and_interval(incidence[..., -1], "probability")
        transitions.append(exits[["from", "to"]].assign(**probabilities, count=exits["count"]))
    return Predictions(pd.concat(curves, ignore_index=True), pd.concat(transitions))


def _represent(cells: Cells, members: Integers, effects: Floats) -> tuple[Integers, Floats]:
    """A state's cells (profiles, exits) with their shares of its stays, thinned if very many."""
    counts = np.diff(cells.stay_bounds)[cells.profile[members[:, 0]]]
    if len(members) > _MOST_PROFILES:
        # Evenly through the stays in order of tempo, which errs far less than a random sample.
        order = np.argsort(cells.log_means(effects)[members].mean(axis=1), kind="stable")
        marks = (np.arange(_MOST_PROFILES) + 0.5) / _MOST_PROFILES * counts.sum()
        chosen = order[np.searchsorted(counts[order].cumsum(), marks)]
        members, counts = members[chosen], np.ones(_MOST_PROFILES)
    return members, counts / counts.sum()


def mixture_curves(
    log_means: Floats, shapes: Floats, weights: Floats, times: Floats
) -> tuple[Floats, Floats, Floats]:
    """Survival (times), and hazard and cumulative incidence (exits, times), of a mixture.

    `log_means` and `shapes` have shape (profiles, exits). The stays that end between two times are
    shared among the exits as their cumulative hazards grow, which is exact at equal shapes. Those
    left at the last time are shared likewise, so that the incidences there add up to one.
    """
    log_scales = log_means - log_mean_over_scale(shapes)[0]
    cumulative = np.exp(
        np.minimum(shapes[..., None] * (np.log(times) - log_scales[..., None]), 600)
    )
    survival = np.exp(-cumulative.sum(axis=1))
    at_risk = weights[:, None] * survival + 1e-300
    hazard = np.einsum("pt,pe,pet->et", at_risk / at_risk.sum(axis=0), shapes, cumulative) / times

    growth = np.diff(cumulative, prepend=0) + 1e-300
    ending = -np.diff(survival, prepend=1)
    ending[:, -1] += survival[:, -1]
    shares = np.einsum("pt,pet->et", weights[:, None] * ending / growth.sum(axis=1), growth)
    return weights @ survival, hazard, shares.cumsum(axis=1)
