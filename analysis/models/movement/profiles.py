"""What the steps in each state look like, by the data and not by the model, and a name for that."""

import itertools

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from tracks.gps.steps.table import REACH_STEPS

STAYING_PUT = "staying put"
# Scatter leads no further in five steps than in one, where a random walk goes 2.2 times as far.
_SCATTER_GROWTH, _LONGEST_SCATTER_M = 1.6, 20
# Errors that drift do lead somewhere, but not beyond this.
_UNRESOLVED_M = 10
_SPEEDS = {
    1: ["moving"],
    2: ["slow", "fast"],
    3: ["slow", "medium", "fast"],
    4: ["very slow", "slow", "medium", "fast"],
    5: ["very slow", "slow", "medium", "fast", "very fast"],
    6: ["slowest", "very slow", "slow", "medium", "fast", "very fast"],
}
_TURNING_EDGES, _TURNING = [-0.25, 0.35, 0.75], ["doubling back", "winding", "curving", "straight"]
# Two states are unlike if one goes this many times as far, or their mean cosines differ this much.
_UNLIKE_STEPS, _UNLIKE_TURNS = 1.5, 0.25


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
    reach = steps["reach_m"].mask(spans > REACH_STEPS, lengths * np.sqrt(REACH_STEPS))
    is_seen = probabilities @ single.notna() >= 0.1 * (probabilities @ lengths.notna())
    usual_m, usual_reach_m = (
        np.array([weighted_quantile(values, own, 0.5) for own in probabilities])
        for values in (lengths, reach)
    )
    is_scatter = (usual_reach_m <= _SCATTER_GROWTH * usual_m) & (usual_m <= _LONGEST_SCATTER_M)
    return pd.DataFrame(
        {
            "step_m": np.where(
                is_seen, *(weighted_means(it, probabilities) for it in (single, lengths))
            ),
            "straightness": weighted_means(np.cos(steps["turn_rad"]), probabilities),
            "share": _shares_of_time(steps, probabilities),
            "stays_put": is_scatter | (on_earth & (usual_reach_m <= _UNRESOLVED_M)),
        }
    )


def _shares_of_time(steps: pd.DataFrame, probabilities: Floats) -> Floats:
    seconds = (steps["end"] - steps["start"]).dt.total_seconds().to_numpy()
    return np.asarray(probabilities @ seconds / seconds.sum())


def are_unlike(profiles: pd.DataFrame, further: Floats) -> bool:
    """Whether a person could tell every two states apart.

    `further` has the states' means of any further measures in SDs, with shape (measures, states).
    """
    logs, cosines = np.log(profiles["step_m"].clip(1e-9)), profiles["straightness"]
    return all(
        abs(logs[one] - logs[other]) >= np.log(_UNLIKE_STEPS)
        or abs(cosines[one] - cosines[other]) >= _UNLIKE_TURNS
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
