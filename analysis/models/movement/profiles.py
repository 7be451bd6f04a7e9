"""What the steps in each state look like, by the data and not by the model, and a name for that."""

import itertools

import numpy as np
import pandas as pd
import scipy.ndimage

from analysis.core.arrays import Floats
from analysis.sequences.naming import STAYING_PUT
from tracks.gps.steps.table import REACH_STEPS

# Scatter leads no further in five steps than in one, where a random walk goes 2.2 times as far.
_SCATTER_GROWTH, _LONGEST_SCATTER_M = 1.6, 25
# Errors that drift do lead somewhere, but not beyond this.
_UNRESOLVED_M = 12
_SPEEDS = {
    1: ["moving"],
    2: ["slow", "fast"],
    3: ["slow", "medium", "fast"],
    4: ["very slow", "slow", "medium", "fast"],
    5: ["very slow", "slow", "medium", "fast", "very fast"],
    6: ["slowest", "very slow", "slow", "medium", "fast", "very fast"],
}
_TURNING_EDGES, _TURNING = [-0.25, 0.35, 0.75], ["doubling back", "winding", "curving", "straight"]
# Two states are unlike if one goes this many times as far, or its turns spread this many times as
# wide, or if their mean cosines differ this much.
_UNLIKE_STEPS, _UNLIKE_SPREADS, _UNLIKE_COSINES = 1.5, 2, 0.25


def weighted_means(values: pd.Series | Floats, probabilities: Floats) -> Floats:
    """For each state, over the steps that have a value; NaN if none has."""
    values = np.asarray(values, float)
    known = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        return np.asarray(
            probabilities[:, known] @ values[known] / probabilities[:, known].sum(axis=1)
        )


def weighted_quantile(values: pd.Series, weights: Floats, share: float) -> float:
    """Of those that are known."""
    known = values.notna().to_numpy()
    if not weights[known].sum() > 0:
        return np.nan
    return float(np.quantile(values[known], share, weights=weights[known], method="inverted_cdf"))


def state_profiles(steps: pd.DataFrame, probabilities: Floats, on_earth: bool) -> pd.DataFrame:
    """For each state: `step_m`, `straightness` (the mean cosine), `share` and if it `stays_put`.

    Where a state is seen mostly in long intervals, those count as random walks.
    """
    single, spans = steps["step_m"], steps["span_steps"]
    lengths = single.fillna((steps["span_m"] / np.sqrt(spans)).mask(steps["stayed"]))
    is_seen = probabilities @ single.notna() >= 0.1 * (probabilities @ lengths.notna())
    means_m = (weighted_means(it, probabilities) for it in (single, lengths))
    return pd.DataFrame(
        {
            "step_m": np.where(is_seen, *means_m),
            "straightness": weighted_means(np.cos(steps["turn_rad"]), probabilities),
            "share": _shares_of_time(steps, probabilities),
            "stays_put": [_stays_put(steps, own, on_earth) for own in probabilities],
        }
    )


def _stays_put(steps: pd.DataFrame, weights: Floats, on_earth: bool) -> bool:
    """By how far several steps in a row lead, beside how far one does."""
    throughout = scipy.ndimage.minimum_filter1d(weights, REACH_STEPS) + 1e-9 * weights
    single, is_long = steps["step_m"], steps["span_steps"] >= REACH_STEPS
    step_m = weighted_quantile(single, throughout, 0.5)
    reach_m = weighted_quantile(steps["reach_m"].where(single.notna()), throughout, 0.5)
    usual_m = weighted_quantile(steps["reach_m"].mask(is_long, steps["span_m"]), throughout, 0.5)
    is_scatter = reach_m <= _SCATTER_GROWTH * step_m and step_m <= _LONGEST_SCATTER_M
    return is_scatter or (on_earth and usual_m <= _UNRESOLVED_M)


def _shares_of_time(steps: pd.DataFrame, probabilities: Floats) -> Floats:
    seconds = (steps["end"] - steps["start"]).dt.total_seconds().to_numpy()
    return np.asarray(probabilities @ seconds / seconds.sum())


def are_unlike(profiles: pd.DataFrame, further: Floats) -> bool:
    """Whether a person could tell every two states apart.

    `further` has the states' means of any further measures in SDs, with shape (measures, states).
    """
    logs, cosines = np.log(profiles["step_m"].clip(1e-9)), profiles["straightness"]
    spreads = np.log((1 - cosines).clip(1e-9)) / 2
    return all(
        abs(logs[one] - logs[other]) >= np.log(_UNLIKE_STEPS)
        or abs(spreads[one] - spreads[other]) >= np.log(_UNLIKE_SPREADS)
        or abs(cosines[one] - cosines[other]) >= _UNLIKE_COSINES
        or (np.abs(further[:, one] - further[:, other]) >= 1).any()
        for one, other in itertools.combinations(profiles.index, 2)
    )


def suggested_names(profiles: pd.DataFrame) -> list[str]:
    """Speeds are relative to the animal's other states. No name claims a purpose."""
    names = pd.Series(STAYING_PUT, profiles.index)
    still = profiles.index[profiles["stays_put"]]
    moving = profiles.drop(still[:1]).sort_values("step_m")
    for speed, (state, cosine) in zip(
        _SPEEDS.get(len(moving), []), moving["straightness"].items(), strict=True
    ):
        turning = _TURNING[np.searchsorted(_TURNING_EDGES, cosine)]
        names[state] = speed if np.isnan(cosine) else f"{speed} and {turning}"
    return list(names)
