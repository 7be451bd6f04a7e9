"""Observations simulated from the fit, beside the real ones that they stand for."""

import numpy as np
import pandas as pd

from analysis.arrays import Floats
from analysis.survival.inference import Fitted
from analysis.survival.simulation import draw_waits_s
from analysis.survival.spec import MEMORY
from analysis.survival.stays import with_exits

_DAYS, _MOST_STAYS = 6, 150
_MOVING = (*MEMORY, "time_of_day", "elapsed")


def simulated_days(fitted: Fitted, seed: int) -> pd.DataFrame:
    """Each has its observation's first state, covariates and frailties, and one posterior draw.

    Other covariates than memory and the time keep their first values.
    """
    rng, stays = np.random.default_rng([seed, 3]), fitted.stays
    firsts = stays.table.drop_duplicates("observation")
    firsts = firsts.iloc[np.unique(np.linspace(0, len(firsts) - 1, _DAYS).astype(int))]
    real = stays.table[stays.table["observation"].isin(firsts["observation"])]
    real = real.groupby("observation").head(_MOST_STAYS)
    real = real.assign(
        start_s=real.groupby("observation")["duration_s"].cumsum() - real["duration_s"]
    )
    spans_s = real.groupby("observation", sort=False)["duration_s"].sum().to_numpy()
    start = stays.columns.loc[firsts.index].reset_index(drop=True)
    now, draws = start.copy(), rng.integers(fitted.effects.shape[1], size=len(start))
    exits, floors_s = stays.transitions, stays.table.groupby("state")["floor_s"].first()
    clock_s, parts = np.zeros(len(now)), []
    linear, remembers = _all_exits(fitted, now, draws), any(name in now for name in _MOVING)
    for _ in range(2 * _MOST_STAYS):
        state = now["state"]
        if not (going := (clock_s < spans_s) & state.isin(floors_s.index).to_numpy()).any():
            break
        if remembers:
            linear = _all_exits(fitted, now, draws)
        floor_s = state.map(floors_s).fillna(0).to_numpy()[:, None]
        waits_s = draw_waits_s(stays.family, linear[0], np.exp(linear[1]), rng, floor_s)
        waits_s[state.to_numpy()[:, None] != exits["from"].to_numpy()] = np.inf
        duration_s = np.where(going, np.minimum(waits_s.min(axis=1), spans_s - clock_s), 0)
        columns = {"state": state, "start_s": clock_s, "duration_s": duration_s}
        parts.append(pd.DataFrame({"observation": firsts["observation"].array, **columns})[going])
        clock_s = np.where(going, clock_s + duration_s + 1e-9, np.inf)
        hours = np.minimum(clock_s, spans_s) / 3600
        changes = {
            "state": exits["to"].array.take(waits_s.argmin(axis=1)),
            "previous": state,
            "before_previous": now.get("previous", state),
            "previous_duration": np.maximum(duration_s, stays.resolution_s),
            "elapsed": start.get("elapsed", 0) + hours,
            "time_of_day": (start.get("time_of_day", 0) + hours) % 24,
        }
        now = now.assign(**{name: it for name, it in changes.items() if name in now})
    simulated = pd.concat(parts).sort_index(kind="stable")
    both = {"observed": real[simulated.columns], "simulated": simulated}
    return pd.concat(both, names=["source"]).reset_index(level=0).reset_index(drop=True)


def _all_exits(fitted: Fitted, now: pd.DataFrame, draws: np.ndarray) -> list[Floats]:
    """The predictor and the log shape, with shape (days, transitions)."""
    stays, risks = fitted.stays, fitted.stays.transitions["risk"].unique()
    columns = now.loc[now.index.repeat(len(risks))].reset_index(drop=True)
    state = pd.Series(np.tile(risks, len(now)), dtype=str)
    own = [name for name in columns if name.lstrip("|") in ("state", "behaviour")]
    profiles = stays.variables(columns.assign(**dict.fromkeys(own, state)))
    table = with_exits(profiles.assign(**{"|risk": state}), stays.transitions)
    which = np.arange(len(table)), np.repeat(draws, len(stays.transitions))
    return [part[which].reshape(len(now), -1) for part in fitted.at_rows(table, typical=False)]
