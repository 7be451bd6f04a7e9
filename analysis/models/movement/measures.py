"""Each measure of a movement model: its family, scaled to the data, as a saved model holds it.

Parameters have a row each and a column for each state, and may have further axes in between.
"""

from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd
from scipy.special import expit, log_expit, logit

from analysis.core.arrays import Floats
from analysis.hmm.effects import as_pairs
from analysis.hmm.families.amounts import centred_logs, standard_scores
from analysis.hmm.families.angles import mean_and_concentration
from analysis.hmm.families.family import Family, Scaling
from analysis.hmm.families.linear import LINEAR
from analysis.hmm.families.priors import MovementPriors, NormalPrior
from analysis.hmm.families.registry import family_named
from analysis.hmm.shifted import SHIFTED, shifted_data
from analysis.hmm.terms import Distribution, Kernel
from analysis.models.movement.means import Means
from tracks.runs import begins_run
from tracks.settings import Frozen

_UNSCALED = Scaling(0, 1)
# With a lean of 1, a state could wander to any speed.
_MOST_LEAN = 0.95


def further_column(name: str) -> str:
    """Where the table of steps keeps a column of the user's, whose name may be one of its own."""
    return f"further measure: {name}"


def measurement(steps: pd.DataFrame, name: str) -> pd.Series:
    """A measure's value at each step. The climb is the last altitude less the first."""
    if name == "climb_m":
        return steps["altitude_end_m"] - steps["altitude_start_m"]
    if name in ("step_m", "turn_rad"):
        return steps[name]
    return steps[further_column(name)]


class Amount(Frozen):
    """Its parameters are its family's, the log odds of any zeros, and that of any lean.

    It gives the density one term for its family, and another for any zeros.

    Attributes
    ----------
    leans_from
        If a value leans on the last: each state's usual one, on the standard scale.
    usual_shifts
        For each state, the mean of exp(shift) over its steps and that of its square; or, for a
        family that is not positive, of the shift itself. Then the share of its steps that lean on
        another of its own.
    """

    name: str
    family: str
    centre: float
    scale: float
    zero_share: float
    leans_from: tuple[float, ...] = ()
    means: Means | None = None
    usual_shifts: tuple[tuple[float, float, float], ...] = ()

    @classmethod
    def of(cls, name: str, family: str, values: pd.Series) -> Self:
        values, zero_share = values.dropna(), 0.0
        if family_named(family).support == "positive":
            values, zero_share = np.log(values[values > 0]), (values == 0).mean()
        centre, scale = values.mean(), values.std()
        return cls(name=name, family=family, centre=centre, scale=scale, zero_share=zero_share)

    @cached_property
    def record(self) -> Family:
        return family_named(self.family)

    @cached_property
    def _scaling(self) -> Scaling:
        return Scaling(self.centre, self.scale)

    @property
    def is_shifted(self) -> bool:
        return bool(self.leans_from or self.means)

    @property
    def is_positive(self) -> bool:
        return self.record.support == "positive"

    @property
    def stem(self) -> str:
        """Of its parameters' names."""
        return self.name.removesuffix("_m") if self.name in ("step_m", "climb_m") else self.name

    @cached_property
    def _family_rows(self) -> int:
        return len(self.record.priors(MovementPriors(), self._scaling))

    def _own(self, parameters: Floats) -> Floats:
        return parameters[: self._family_rows]

    def lean(self, parameters: Floats) -> Floats:
        """The share of the last value's deviation that carries over."""
        return np.asarray(_MOST_LEAN * np.tanh(parameters[-1]) * bool(self.leans_from))

    def build_up(self, parameters: Floats) -> Floats:
        """A change in each step's mean is handed on to the next, and so grows by this factor."""
        leaning = np.transpose(self.usual_shifts)[2] if self.usual_shifts else 0
        return np.asarray(1 / (1 - self.lean(parameters) * leaning))

    def priors(self, priors: MovementPriors) -> list[NormalPrior]:
        rows = self.record.priors(priors, self._scaling)
        if self.zero_share:
            rows = [*rows, NormalPrior(logit(self.zero_share), priors.zero_sd)]
        return [*rows, NormalPrior(0, priors.lean_sd)] if self.leans_from else rows

    def standardised(self, values: Floats) -> Floats:
        """On the scale of the first parameter; NaN for a zero."""
        if self.is_positive:
            return centred_logs(values, self._scaling)
        return standard_scores(values, self._scaling)

    def moved(self, values: Floats, shifts: Floats) -> Floats:
        """By shifts on that scale."""
        return values * np.exp(shifts) if self.is_positive else values + self.scale * shifts

    def pairs(self, steps: pd.DataFrame) -> list[Floats]:
        """The design of its means, as the kernels take it."""
        return as_pairs(self.means.design(self.name, steps)) if self.means else []

    def kernels(self) -> list[Kernel]:
        """One for each term."""
        own = SHIFTED if self.is_shifted else self.record.kernel
        return [own, LINEAR] if self.zero_share else [own]

    def data(self, steps: pd.DataFrame) -> list[list[Floats]]:
        """Each term's rows of data."""
        values = measurement(steps, self.name).to_numpy(float)
        own = np.where(values > 0, values, np.nan) if self.is_positive else values
        if self.is_shifted:
            scores = self.standardised(own)
            last = np.where(begins_run(steps["segment"]), np.nan, np.roll(scores, 1))
            terms = [shifted_data(scores, last, self.pairs(steps))]
        else:
            terms = [self.record.data(own, self._scaling)]
        if self.zero_share:
            terms.append(list(np.array([values == 0, values > 0], float)))
        return terms

    def link(self, parameters: Floats) -> list[list[Floats]]:
        """Each term's rows of the kernels' table, but for any effects."""
        if self.record.shifted and self.is_shifted:
            zeros = np.zeros_like(parameters[0])
            moving = [
                zeros + self.is_positive,
                self.lean(parameters),
                zeros + (self.leans_from or 0),
            ]
            terms = [self.record.shifted(self._own(parameters), self._scaling) + moving]
        else:
            terms = [self.record.link(self._own(parameters), self._scaling)]
        if self.zero_share:
            odds = parameters[self._family_rows]
            terms.append([log_expit(odds), log_expit(-odds)])
        return terms

    def log_mean(self, parameters: Floats) -> Floats:
        """Of a positive measure, zeros included."""
        positive = log_expit(-parameters[self._family_rows]) if self.zero_share else 0
        return np.asarray(self.centre + parameters[0] + positive)

    def distribution(self, parameters: Floats) -> Distribution:
        others = self.record.distribution(self._own(parameters), self._scaling)
        if not self.zero_share:
            return others
        share = expit(parameters[self._family_rows])
        return Distribution(
            lambda x: share[:, None] + (1 - share[:, None]) * others.cdf(x),
            lambda path, rng: others.draw(path, rng) * (rng.random(len(path)) >= share[path]),
        )

    def names(self) -> list[str]:
        unit = self.name.removeprefix(self.stem)
        names = [f"{self.stem}_mean{unit}", f"{self.stem}_sd{unit}"]
        if self.zero_share:
            names.append(f"{self.stem}_zero_share")
        return [*names, f"{self.stem}_lean"] if self.leans_from else names

    def report(self, parameters: Floats, usual: Floats) -> list[Floats]:
        """The mean and SD are over all of a state's steps, but for any zeros."""
        rows = self.record.report(self._own(parameters), self._scaling)
        if self.usual_shifts:
            mean, sd = self._over_shifts(*rows)
            more = (self.build_up(parameters) - 1) * (parameters[0] - usual[0])
            rows = [self.moved(mean, more), self.moved(sd, more) if self.is_positive else sd]
        if self.zero_share:
            rows = [*rows, expit(parameters[self._family_rows])]
        return [*rows, self.lean(parameters)] if self.leans_from else rows

    def _over_shifts(self, mean: Floats, sd: Floats) -> tuple[Floats, Floats]:
        first, second, _ = np.transpose(self.usual_shifts)
        if self.is_positive:
            return mean * first, np.sqrt((mean**2 + sd**2) * second - (mean * first) ** 2)
        return mean + self.scale * first, np.sqrt(sd**2 + self.scale**2 * (second - first**2))


class Turn(Frozen):
    """Its methods are as those of an `Amount`."""

    name: Literal["turn_rad"] = "turn_rad"
    family: str

    @cached_property
    def record(self) -> Family:
        return family_named(self.family)

    def priors(self, priors: MovementPriors) -> list[NormalPrior]:
        return self.record.priors(priors, _UNSCALED)

    def kernels(self) -> list[Kernel]:
        return [self.record.kernel]

    def data(self, steps: pd.DataFrame) -> list[list[Floats]]:
        return [self.record.data(steps[self.name].to_numpy(float), _UNSCALED)]

    def link(self, parameters: Floats) -> list[list[Floats]]:
        return [self.record.link(parameters, _UNSCALED)]

    def distribution(self, parameters: Floats) -> Distribution:
        return self.record.distribution(parameters, _UNSCALED)

    def names(self) -> list[str]:
        return ["turn_mean_rad", "turn_concentration"]

    def report(self, parameters: Floats, usual: Floats) -> list[Floats]:
        x, y = self.record.report(parameters, _UNSCALED)
        return mean_and_concentration(x, y, usual)
