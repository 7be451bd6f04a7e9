"""Observations simulated from the fit, beside the real ones that they stand for."""

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.models.survival.inference import Draws, Fitted
from analysis.models.survival.spec import MEMORY
from analysis.regression.own_columns import source_of

_DAYS, _MOST_STAYS = 6, 150
_MOVING = (*MEMORY, "time_of_day", "elapsed")


def simulated_days(fitted: Fitted, seed: int) -> pd.DataFrame:
    """Each has its observation's first state, covariates and frailties, and one posterior draw.

    Other covariates than memory and the time keep their first values.
    """
    rng, stays = np.random.default_rng([seed, 3]), fitted.stays
    firsts = stays.table.drop_duplicates("observation")
    firsts = firsts.iloc[np.unique(np.linspace(0, len(firsts) - 1, _DAYS).astype(int))]
    start = stays.columns.loc[firsts.index].reset_index(drop=True)
    moving = [name for name in start if source_of(name) in _MOVING]
    # Where hazards change with each stay, they take far longer to work out.
    most = _MOST_STAYS // 3 if moving else _MOST_STAYS
    real = stays.table[stays.table["observation"].isin(firsts["observation"])]
    real = real.groupby("observation").head(most)
    real = real.assign(
        start_s=real.groupby("observation")["duration_s"].cumsum() - real["duration_s"]
    )
    spans_s = real.groupby("observation", sort=False)["duration_s"].sum().to_numpy()
    draws = fitted.draws[:, rng.integers(fitted.draws.shape[1], size=len(start))]
    sources, targets = (stays.transitions[name].to_numpy() for name in ("from", "to"))
    now, state, clock_s = start, start["state"].to_numpy(), np.zeros(len(start))
    ahead_s, rows = _waits_s(fitted, now, draws, 1 if moving else 2 * most, rng), []
    for turn in range(2 * most):
        if not (going := (clock_s < spans_s) & np.isin(state, sources)).any():
            break
        waits_s = _waits_s(fitted, now, draws, 1, rng)[0] if moving else ahead_s[turn]
        waits_s[state[:, None] != sources] = np.inf
        duration_s = np.where(going, np.minimum(waits_s.min(axis=1), spans_s - clock_s), 0)
        rows += [(day, state[day], clock_s[day], duration_s[day]) for day in np.flatnonzero(going)]
        clock_s = np.where(going, clock_s + duration_s + 1e-9, np.inf)
        if moving:
            hours = np.minimum(clock_s, spans_s) / 3600
            changes = {
                "previous": pd.array(state, dtype=str),
                "before_previous": now.get("previous", pd.array(state, dtype=str)),
                "previous_duration": np.maximum(duration_s, stays.resolution_s),
                "elapsed": start.get("elapsed", 0) + hours,
                "time_of_day": (start.get("time_of_day", 0) + hours) % 24,
            }
            now = now.assign(**{name: changes[source_of(name)] for name in moving})
        state = targets[waits_s.argmin(axis=1)]
    names = ["observation", "state", "start_s", "duration_s"]
    simulated = pd.DataFrame(sorted(rows, key=lambda row: row[0]), columns=names)
    simulated["observation"] = firsts["observation"].array.take(
        simulated["observation"].to_numpy(int)
    )
    both = {"observed": real[names], "simulated": simulated}
    return pd.concat(both, names=["source"]).reset_index(level=0).reset_index(drop=True)


def _waits_s(
    fitted: Fitted, now: pd.DataFrame, draws: Draws, count: int, rng: np.random.Generator
) -> Floats:
    """Times to every exit of every state, with shape (count, days, transitions)."""
    risks, days = fitted.stays.transitions["risk"].unique(), np.arange(len(now))
    columns = now.iloc[np.tile(days, len(risks))].reset_index(drop=True)
    state = pd.Series(np.repeat(risks, len(now)), dtype=str)
    own = [name for name in columns if source_of(name) in ("state", "behaviour")]
    encoded = fitted.encode(columns.assign(**dict.fromkeys(own, state)), state)
    hazards = (
        encoded.hazards(slice(first, first + len(now)), draws)
        for first in range(0, len(state), len(now))
    )
    return np.concatenate(
        [each.draw_waits_s(count, rng)[:, days, days] for each in hazards], axis=2
    )
