"""Each measure of a movement model: its family, scaled to the data, as a saved model holds it.

Parameters have a row each and a column for each state, and may have further axes in between.
"""

from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd
from scipy.special import expit, log_expit, logit

from analysis.core.arrays import Floats
from analysis.hmm.families.amounts import centred_logs, standard_scores
from analysis.hmm.families.angles import mean_and_concentration
from analysis.hmm.families.family import Family, Scaling
from analysis.hmm.families.linear import LINEAR
from analysis.hmm.families.priors import MovementPriors, NormalPrior
from analysis.hmm.families.registry import family_named
from analysis.hmm.terms import Distribution, Kernel
from tracks.settings import Frozen

_UNSCALED = Scaling(0, 1)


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
    """Its parameters are its family's and then, if it has zeros, their log odds.

    It gives the density one term for its family, and another for any zeros.
    """

    name: str
    family: str
    centre: float
    scale: float
    zero_share: float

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

    def _without_zeros(self, parameters: Floats) -> Floats:
        return parameters[:-1] if self.zero_share else parameters

    def priors(self, priors: MovementPriors) -> list[NormalPrior]:
        own = self.record.priors(priors, self._scaling)
        if self.zero_share:
            return [*own, NormalPrior(logit(self.zero_share), priors.zero_sd)]
        return own

    def standardised(self, values: Floats) -> Floats:
        """On the scale of the first parameter; NaN for a zero."""
        if self.record.support == "positive":
            return centred_logs(values, self._scaling)
        return standard_scores(values, self._scaling)

    def kernels(self) -> list[Kernel]:
        """One for each term."""
        if self.zero_share:
            return [self.record.kernel, LINEAR]
        return [self.record.kernel]

    def data(self, values: Floats) -> list[list[Floats]]:
        """Each term's rows of data."""
        own = values
        if self.record.support == "positive":
            own = np.where(values > 0, values, np.nan)
        terms = [self.record.data(own, self._scaling)]
        if self.zero_share:
            terms.append(list(np.array([values == 0, values > 0], float)))
        return terms

    def link(self, parameters: Floats) -> list[list[Floats]]:
        """Each term's rows of the kernels' table."""
        terms = [self.record.link(self._without_zeros(parameters), self._scaling)]
        if self.zero_share:
            terms.append([log_expit(parameters[-1]), log_expit(-parameters[-1])])
        return terms

    def distribution(self, parameters: Floats) -> Distribution:
        others = self.record.distribution(self._without_zeros(parameters), self._scaling)
        if not self.zero_share:
            return others
        share = expit(parameters[-1])
        return Distribution(
            lambda x: share[:, None] + (1 - share[:, None]) * others.cdf(x),
            lambda path, rng: others.draw(path, rng) * (rng.random(len(path)) >= share[path]),
        )

    def names(self) -> list[str]:
        stem, unit = self.name, ""
        if self.name in ("step_m", "climb_m"):
            stem, unit = self.name.removesuffix("_m"), "_m"
        names = [f"{stem}_mean{unit}", f"{stem}_sd{unit}"]
        if self.zero_share:
            names.append(f"{stem}_zero_share")
        return names

    def report(self, parameters: Floats, usual: Floats) -> list[Floats]:
        """Where there are zeros, the mean and SD are those of the other values."""
        moments = self.record.report(self._without_zeros(parameters), self._scaling)
        if self.zero_share:
            return [*moments, expit(parameters[-1])]
        return moments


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

    def data(self, values: Floats) -> list[list[Floats]]:
        return [self.record.data(values, _UNSCALED)]

    def link(self, parameters: Floats) -> list[list[Floats]]:
        return [self.record.link(parameters, _UNSCALED)]

    def distribution(self, parameters: Floats) -> Distribution:
        return self.record.distribution(parameters, _UNSCALED)

    def names(self) -> list[str]:
        return ["turn_mean_rad", "turn_concentration"]

    def report(self, parameters: Floats, usual: Floats) -> list[Floats]:
        x, y = self.record.report(parameters, _UNSCALED)
        return mean_and_concentration(x, y, usual)
