"""Each measure of a movement model, from its unconstrained parameters to its density.

Parameters have a row each and a column for each state, and may have further axes in between. Most
log densities are sums of *features* of the data, times coefficients that depend on the state.
"""

from typing import Literal, Self

import numpy as np
import pandas as pd
from scipy.special import expit, gammaln, i0e, log_expit, logit

from analysis.core.arrays import Floats
from analysis.hmm import distributions
from analysis.hmm.distributions import Distribution
from analysis.hmm.priors import MovementPriors
from tracks.settings import Frozen

# A state with no spread could claim all copies of one rounded value.
_LEAST_SPREAD = 0.02
_USUAL_LOG_SPREAD = -0.3


def _known(rows: list[Floats], known: Floats) -> list[Floats]:
    return [np.where(known, row, 0.0) for row in [np.ones(len(known)), *rows]]


class Amount(Frozen):
    """Its parameters are the (log) mean from `centre`, a log spread, and any zeros' log odds.

    `centre` and `scale` are the mean and SD of the data or, but for the normal, of their logs. The
    spread is the gamma's coefficient of variation, one over the Weibull's shape, the lognormal's
    sigma, or the normal's SD in units of `scale`.
    """

    name: str
    family: Literal["gamma", "weibull", "lognormal", "normal"]
    centre: float
    scale: float
    zero_share: float

    @classmethod
    def of(cls, name: str, family: str, values: pd.Series) -> Self:
        values = values.dropna()
        zeros = 0 if family == "normal" else (values == 0).mean()
        own = values if family == "normal" else np.log(values[values > 0])
        return cls.model_validate(
            {
                "name": name,
                "family": family,
                "centre": own.mean(),
                "scale": own.std(),
                "zero_share": zeros,
            }
        )

    def prior(self, priors: MovementPriors) -> list[tuple[float, float]]:
        """The mean and SD of each parameter's normal."""
        width = 1 if self.family == "normal" else max(self.scale, 1)
        zeros = [(logit(self.zero_share), priors.zero_sd)] * bool(self.zero_share)
        return [(0, priors.mean_sd * width), (_USUAL_LOG_SPREAD, priors.log_spread_sd), *zeros]

    def standardised(self, values: Floats) -> Floats:
        """On the scale of the first parameter; NaN for a zero."""
        if self.family == "normal":
            return (values - self.centre) / self.scale
        return np.asarray(np.log(np.where(values > 0, values, np.nan)) - self.centre)

    def features(self, values: Floats) -> list[Floats]:
        own = self.standardised(values)
        zeros = list(np.array([values == 0, values > 0], float)) if self.zero_share else []
        if self.family == "weibull":
            return zeros
        return (
            _known([own, np.exp(own) if self.family == "gamma" else own**2], ~np.isnan(own)) + zeros
        )

    def coefficients(self, parameters: Floats) -> list[Floats]:
        mean, spread = parameters[0], _LEAST_SPREAD + np.exp(parameters[1])
        zeros = [log_expit(parameters[2]), log_expit(-parameters[2])] if self.zero_share else []
        if self.family == "weibull":
            return zeros
        precision = spread**-2
        if self.family == "gamma":
            constant = precision * (np.log(precision) - mean) - gammaln(precision) - self.centre
            return [constant, precision - 1, -precision * np.exp(-mean), *zeros]
        logged = self.family == "lognormal"
        mean = mean - logged * spread**2 / 2
        constant = -np.log(2 * np.pi * spread**2) / 2 - precision * mean**2 / 2
        return [
            constant - (self.centre if logged else np.log(self.scale)),
            precision * mean - logged,
            -precision / 2,
            *zeros,
        ]

    def weibull(self, parameters: Floats) -> list[Floats]:
        """The log scale and the shape."""
        spread = _LEAST_SPREAD + np.exp(parameters[1])
        return [self.centre + parameters[0] - gammaln(1 + spread), 1 / spread]

    def distribution(self, parameters: Floats) -> Distribution:
        mean, spread = self._mean(parameters), _LEAST_SPREAD + np.exp(parameters[1])
        if self.family == "normal":
            return distributions.normal(mean, self.scale * spread)
        positive = {
            "gamma": distributions.gamma(spread**-2, mean * spread**2),
            "weibull": distributions.weibull(*self.weibull(parameters)),
            "lognormal": distributions.lognormal(np.log(mean) - spread**2 / 2, spread),
        }[self.family]
        return (
            distributions.with_zeros(positive, expit(parameters[2]))
            if self.zero_share
            else positive
        )

    def _mean(self, parameters: Floats) -> Floats:
        if self.family == "normal":
            return np.asarray(self.centre + self.scale * parameters[0])
        return np.asarray(np.exp(self.centre + parameters[0]))

    def names(self) -> list[str]:
        stem, unit = (
            (self.name[:-2], "_m") if self.name in ("step_m", "climb_m") else (self.name, "")
        )
        return [f"{stem}_mean{unit}", f"{stem}_sd{unit}"] + [f"{stem}_zero_share"] * bool(
            self.zero_share
        )

    def report(self, parameters: Floats, usual: Floats) -> list[Floats]:
        """Where there are zeros, the mean and SD are those of the other values."""
        mean, spread = self._mean(parameters), _LEAST_SPREAD + np.exp(parameters[1])
        if self.family == "weibull":
            spread = np.sqrt(np.expm1(gammaln(1 + 2 * spread) - 2 * gammaln(1 + spread)))
        elif self.family == "lognormal":
            spread = np.sqrt(np.expm1(spread**2))
        return [
            mean,
            spread * (self.scale if self.family == "normal" else mean),
            *expit(parameters[2:]),
        ]


class Turn(Frozen):
    """Its two parameters point along the mean, so that a weak pull leaves no angle to be lost in.

    Their length r gives a pull of r sqrt(1 + r^2): the von Mises' kappa, or the wrapped Cauchy's
    2 rho / (1 - rho^2).
    """

    name: Literal["turn_rad"] = "turn_rad"
    family: Literal["von_mises", "wrapped_cauchy"]

    def prior(self, priors: MovementPriors) -> list[tuple[float, float]]:
        return [(0, priors.turn_sd)] * 2

    def features(self, values: Floats) -> list[Floats]:
        return _known([np.cos(values), np.sin(values)], ~np.isnan(values)) * (
            self.family == "von_mises"
        )

    def vector(self, parameters: Floats) -> Floats:
        """Along the mean, with the concentration as its length."""
        pull = parameters * np.sqrt(1 + (parameters**2).sum(axis=0))
        return np.asarray(
            pull if self.family == "von_mises" else pull / (1 + np.sqrt(1 + (pull**2).sum(axis=0)))
        )

    def coefficients(self, parameters: Floats) -> list[Floats]:
        x, y = self.vector(parameters)
        kappa = np.hypot(x, y)
        return [-np.log(2 * np.pi * i0e(kappa)) - kappa, x, y] * (self.family == "von_mises")

    def distribution(self, parameters: Floats) -> Distribution:
        family = (
            distributions.von_mises if self.family == "von_mises" else distributions.wrapped_cauchy
        )
        return family(*self.report(parameters, parameters))

    def names(self) -> list[str]:
        return ["turn_mean_rad", "turn_concentration"]

    def report(self, parameters: Floats, usual: Floats) -> list[Floats]:
        x, y = self.vector(parameters)
        towards = usual[0] + 1j * usual[1]
        return [np.angle(towards) + np.angle((x + 1j * y) * towards.conj()), np.hypot(x, y)]
