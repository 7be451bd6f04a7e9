"""The movement model as the engine sees it."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.hmm.distributions import Distribution
from analysis.hmm.priors import MovementPriors
from analysis.hmm.setup import Link, Measured
from analysis.models.movement.families import Amount, Turn
from tracks.settings import Frozen

if TYPE_CHECKING:
    from analysis.hmm.model import Emissions

_NUDGE = 1e-5


def measurement(steps: pd.DataFrame, name: str) -> pd.Series:
    """A column of the user's is among the steps' own under its name after a bar."""
    if name == "climb_m":
        return steps["altitude_end_m"] - steps["altitude_start_m"]
    return steps[name if name in ("step_m", "turn_rad") else f"|{name}"]


class Movement(Frozen):
    """Its table has the unconstrained parameters of the step, the turn and the others, in turn."""

    model: Literal["movement"] = "movement"
    priors: MovementPriors
    states: tuple[str, ...]
    step: Amount
    turn: Turn
    others: tuple[Amount, ...] = ()

    @cached_property
    def _rows(self) -> list[tuple[Amount | Turn, slice]]:
        measures: list[Amount | Turn] = [self.step, self.turn, *self.others]
        ends = np.cumsum([len(each.names()) for each in measures])
        return [
            (each, slice(end - len(each.names()), end))
            for each, end in zip(measures, ends, strict=True)
        ]

    def _parts(self, table: Floats) -> Iterator[tuple[Amount | Turn, Floats]]:
        return ((measure, table[rows]) for measure, rows in self._rows)

    def measurements(self, steps: pd.DataFrame) -> dict[str, pd.Series]:
        return {each.name: measurement(steps, each.name) for each, _ in self._rows}

    def measured(self, steps: pd.DataFrame) -> Measured:
        values = {name: each.to_numpy(float) for name, each in self.measurements(steps).items()}
        logs = [self.step.standardised(values["step_m"]) + self.step.centre] * (
            self.step.family == "weibull"
        )
        turns = [np.cos(values["turn_rad"]), np.sin(values["turn_rad"])] * (
            self.turn.family == "wrapped_cauchy"
        )
        features = [row for each, _ in self._rows for row in each.features(values[each.name])]
        none = np.empty((0, len(steps)))
        return Measured(
            np.vstack([none, *logs]), np.vstack([none, *turns]), none, np.vstack([none, *features])
        )

    def altimetry(self, steps: pd.DataFrame) -> None:
        """Climbs, if they are modelled, are taken as they were measured."""

    def _priors(self) -> list[tuple[float, float]]:
        return [row for each, _ in self._rows for row in each.prior(self.priors)]

    def emissions(self) -> "Emissions":
        from analysis.models.movement.model import emissions  # Decoding alone needs no PyMC.

        return emissions(self._priors(), len(self.states))

    def draw_start(self, steps: pd.DataFrame, rng: np.random.Generator) -> Floats:
        """Means lie at random quantiles of the data, or anywhere in their range."""
        from analysis.models.movement.model import unconstrain

        count, sample = len(self.states), steps.iloc[:: len(steps) // 5000 + 1]
        table = np.array(self._priors())[:, :1] + rng.normal(
            0, 0.3, (self._rows[-1][1].stop, count)
        )
        for measure, rows in self._rows:
            if isinstance(measure, Amount):
                values = np.append(
                    measure.standardised(measurement(sample, measure.name).to_numpy(float)), 0
                )
                low, high = np.nanquantile(values, [0.05, 0.999])
                anywhere = rng.uniform(low, high, count)
                table[rows.start] = (
                    anywhere if rng.random() < 0.5 else np.nanquantile(values, rng.random(count))
                )
        table[0].sort()
        return unconstrain(table)

    def link(self, table: Floats) -> Link:
        """Each state has only a few parameters, so all their slopes come from one set of nudges."""
        count = self._rows[-1][1].stop
        nudges = np.hstack([np.zeros((count, 1)), np.eye(count), -np.eye(count)]) * _NUDGE
        parts = list(self._parts(table[:count, None] + nudges[..., None]))
        rows = [*self.step.weibull(parts[0][1]), *self.turn.vector(parts[1][1])]
        linked = np.array(rows + [row for each, own in parts for row in each.coefficients(own)])
        slopes = (linked[:, 1 : 1 + count] - linked[:, 1 + count :]) / (2 * _NUDGE)

        def pull_back(gradient: Floats) -> Floats:
            return np.vstack(
                [np.einsum("erk,ek->rk", slopes, gradient[: len(linked)]), gradient[len(linked) :]]
            )

        return np.vstack([linked[:, 0], table[count:]]), pull_back

    def distributions(self, table: Floats) -> dict[str, Distribution]:
        return {each.name: each.distribution(own) for each, own in self._parts(table)}

    def labels(self) -> list[tuple[str, str, bool]]:
        return [
            (name, state, True)
            for each, _ in self._rows
            for name in each.names()
            for state in self.states
        ]

    def report(self, table: Floats, usual: Floats) -> Floats:
        return np.ravel(
            [row for each, rows in self._rows for row in each.report(table[rows], usual[rows])]
        )
