"""What the fitted model expects of the stays in each state, at a setting of the covariates.

For the *population*, it averages over the observed stays, each with its own frailties and other
covariates, which makes it comparable with Kaplan-Meier curves. For a *typical* animal, the
frailties are zero.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers
from analysis.survival.families import curve_of
from analysis.survival.inference import Fitted
from analysis.survival.mixtures import Outcome, mixture
from analysis.survival.settings import Setting
from analysis.survival.spec import MEMORY
from analysis.survival.stays import with_exits
from analysis.variables import distinct_rows

POPULATION, TYPICAL = "population", "typical"
_POINTS, _PADDING = 48, 14
SHOWN = slice(_PADDING, _PADDING + _POINTS)
_MOST_CELLS, _MOST_CELLS_IN_A_SETTING = 5000, 1000


def time_grid(durations_s: pd.Series) -> Floats:
    """Even on a log scale over all but the extreme stays, and ever coarser beyond those SHOWN."""
    positive = durations_s[durations_s > 0]
    shortest, longest = positive.quantile([0.002, 0.998]) if len(positive) else (1.0, 1.0)
    shown, step = np.linspace(np.log(shortest / 2), np.log(longest * 1.05), _POINTS, retstep=True)
    beyond = step * np.cumsum(1.25 ** np.arange(_PADDING))
    return np.asarray(np.exp(np.r_[shown[0] - beyond[::-1], shown, shown[-1] + beyond]))


class Risk:
    """The stays that share their possible exits: those of one state."""

    def __init__(self, fitted: Fitted, exits: pd.DataFrame) -> None:
        self._fitted, self.exits, self.state = fitted, exits, exits["from"].iloc[0]
        self.stays = fitted.stays.table[fitted.stays.table["risk"] == exits["risk"].iloc[0]]
        self.times_s = time_grid(self.stays["duration_s"])
        self.floor_s = self.stays["floor_s"].max()
        cells = fitted.cells
        self._cells = np.flatnonzero(np.isin(cells.transition, exits.index)).reshape(-1, len(exits))
        self._profile = pd.Series(
            np.searchsorted(cells.profile[self._cells[:, 0]], cells.stay_profile[self.stays.index]),
            self.stays.index,
        )
        usual = cells.design(self._cells.ravel()) @ fitted.effects.mean(axis=1)
        usual = usual.reshape(self._cells.shape)[:, np.argsort(-exits["count"].to_numpy())]
        self._tempo, self._choice = usual[:, 0], usual[:, 0] - usual[:, :2][:, -1]

    def _represent(self, stays: pd.Index, most: int) -> tuple[pd.Index, Floats]:
        """A stay for each profile and its count; or, of very many, some that are evenly spread."""
        _, firsts, counts = np.unique(self._profile[stays], return_index=True, return_counts=True)
        profiles, most = self._profile[stays].to_numpy()[firsts], max(most // len(self.exits), 12)
        if len(profiles) > most:
            # Evenly through choices and tempos, which errs far less than a random sample.
            ranks = self._choice[profiles].round(3).argsort(stable=True).argsort()
            strata = ranks * np.sqrt(most) // len(ranks) * (np.ptp(self._choice) > 0.01)
            order = np.lexsort([self._tempo[profiles], strata])
            marks = (np.arange(most) + 0.5) / most * counts.sum()
            firsts = firsts[order[np.searchsorted(counts[order].cumsum(), marks)]]
            counts = np.ones(most, int)
        return stays[firsts], counts.astype(float)

    def own_cells(self, stays: pd.Index) -> Integers:
        return np.asarray(self._cells[self._profile[stays]])

    def expected(self, stays: pd.Index, times_s: Floats, most: int = _MOST_CELLS) -> Outcome:
        """For some of its stays, just as they were."""
        chosen, weights = self._represent(stays, most)
        linear = self._fitted.at_cells(self.own_cells(chosen).ravel())
        return mixture(curve_of(self._fitted.stays.family), linear, weights, times_s, self.floor_s)

    def predict(self, setting: Setting, animals: str) -> Outcome | None:
        """None where the data say nothing about this state at this setting."""
        fitted, stays = self._fitted, self._fitted.stays
        if not setting.values and animals == POPULATION:
            return self.expected(self.stays.index, self.times_s)
        for name, value in setting.values.items():
            in_doubt = name in MEMORY or fitted.cells.predictor.fixed.aliased
            if in_doubt and isinstance(value, str) and not self.having({name: value}).any():
                return None
        chosen, weights = self._represent(self.stays.index, _MOST_CELLS_IN_A_SETTING)
        profiles = stays.variables(stays.columns.loc[chosen].assign(**setting.values))
        if animals == TYPICAL:
            profiles = profiles.loc[:, [not name.startswith("|") for name in profiles]]
        index, profiles = distinct_rows(profiles.assign(**{"|risk": self.exits["risk"].iloc[0]}))
        linear = fitted.at_rows(with_exits(profiles, self.exits), typical=animals == TYPICAL)
        weights = np.bincount(index, weights).astype(float)
        return mixture(curve_of(stays.family), linear, weights, self.times_s, self.floor_s)

    def having(self, values: dict[str, str | float]) -> pd.Series:
        columns = self._fitted.stays.columns.loc[self.stays.index, list(values)]
        return (columns == pd.Series(values)).all(axis=1)


def risks_of(fitted: Fitted) -> Iterator[Risk]:
    return (
        Risk(fitted, exits) for _, exits in fitted.stays.transitions.groupby("risk", sort=False)
    )
