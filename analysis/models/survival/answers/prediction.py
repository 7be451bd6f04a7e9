"""What the fitted model expects of the stays in each state, at chosen values of the covariates.

It averages over the observed stays, each with its own frailties and other covariates, which makes
it comparable with Kaplan-Meier curves.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats, Integers
from analysis.core.cores import in_threads
from analysis.models.survival.hazards.mixtures import Outcome
from analysis.models.survival.inference import Draws, Fitted

POPULATION, TYPICAL = "population", "typical"
Values = Mapping[str, str | float]


class Sample(NamedTuple):
    """Stays of one risk, by their numbers, that stand for others with these weights."""

    risk: "Risk"
    stays: Integers
    weights: Floats


class Risk:
    """The stays that share their possible exits: those of one state."""

    def __init__(self, fitted: Fitted, exits: pd.DataFrame) -> None:
        table, cells, name = fitted.stays.table, fitted.cells, exits["risk"].iloc[0]
        self.exits, self.state = exits, exits["from"].iloc[0]
        self.stays = table[table["risk"] == name]
        self.columns = fitted.stays.columns.loc[self.stays.index]
        self.times_s, self.shown = fitted.shape.grid(name, self.stays["duration_s"])
        self.floor_s = self.stays["floor_s"].max()
        self.durations_s = self.stays["duration_s"].to_numpy()
        # Which exit each took, or -1.
        self.ways = pd.Index(exits["to"]).get_indexer(self.stays["next"])
        own = np.flatnonzero(np.isin(cells.transition, exits.index)).reshape(-1, len(exits))
        self._numbers, self.weights = self.stays.index.to_numpy(), self.stays["weight"].to_numpy()
        self._profile = np.searchsorted(cells.profile[own[:, 0]], cells.stay_profile[self._numbers])
        usual = cells.design(own.ravel()) @ fitted.draws[: cells.predictor.size].mean(axis=1)
        usual = usual.reshape(own.shape)[:, np.argsort(-exits["count"].to_numpy())]
        self._tempo, self._choice = usual[:, 0], usual[:, 0] - usual[:, :2][:, -1]

    def sample(self, most_cells: int, places: Integers | slice = slice(None)) -> Sample:
        """Of its stays at these places: one for each profile or, of very many, an even spread."""
        profiles, firsts, index = np.unique(
            self._profile[places], return_index=True, return_inverse=True
        )
        weights = np.bincount(index, self.weights[places]).astype(float)
        most = max(most_cells // len(self.exits), 12)
        if len(profiles) > most:
            # Evenly through choices and tempos, which errs far less than a random sample.
            ranks = self._choice[profiles].round(3).argsort(stable=True).argsort()
            strata = ranks * np.sqrt(most) // len(ranks) * (np.ptp(self._choice) > 0.01)
            order = np.lexsort([self._tempo[profiles], strata])
            marks = (np.arange(most) + 0.5) / most * weights.sum()
            chosen = order[np.searchsorted(weights[order].cumsum(), marks)]
            firsts, counts = np.unique(firsts[chosen], return_counts=True)
            weights = counts.astype(float)
        return Sample(self, self._numbers[places][firsts], weights)

    def having(self, values: Values) -> Integers:
        """The places of its stays that had these values."""
        alike = np.ones(len(self.stays), dtype=bool)
        for name, value in values.items():
            alike &= (self.columns[name] == value).to_numpy()
        return np.flatnonzero(alike)


def risks_of(fitted: Fitted) -> Iterator[Risk]:
    """A `Risk` for each set of stays that share their exits, in the order of the transitions."""
    return (
        Risk(fitted, exits) for _, exits in fitted.stays.transitions.groupby("risk", sort=False)
    )


class Prediction:
    """For each of some samples, as they were or as if they had these `values`."""

    def __init__(
        self, fitted: Fitted, samples: Sequence[Sample], values: Values | None = None
    ) -> None:
        self._samples, stays = samples, np.concatenate([each.stays for each in samples])
        if values:
            columns = fitted.stays.columns.loc[stays].assign(**values)
            self._encoded = fitted.encode(columns, fitted.stays.table["risk"][stays])
        else:
            self._encoded = fitted.encode_stays(stays)

    def outcomes(self, draws: Draws) -> list[Outcome]:
        bounds = np.cumsum([0, *(len(sample.stays) for sample in self._samples)])

        def outcome(at: int) -> Outcome:
            hazards = self._encoded.hazards(slice(bounds[at], bounds[at + 1]), draws)
            return hazards.outcome(self._samples[at].weights, self._samples[at].risk.times_s)

        return in_threads(outcome, range(len(self._samples)))
