"""The states' distributions of one measure, for plots, residuals and simulations."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy  # Its `stats` is slow to import, and loads on first use.
import scipy.special

from analysis.core.arrays import Floats, Integers


class Distribution(NamedTuple):
    """`below` gives the CDF with shape (states, values). `draw` gives values along a path."""

    below: Callable[[Floats], Floats]
    draw: Callable[[Integers, np.random.Generator], Floats]


def normal(mean: Floats, sd: Floats) -> Distribution:
    return Distribution(
        lambda x: scipy.special.ndtr((x - mean[:, None]) / sd[:, None]),
        lambda path, rng: mean[path] + sd[path] * rng.standard_normal(len(path)),
    )


def lognormal(mean: Floats, sd: Floats) -> Distribution:
    logs = normal(mean, sd)
    return Distribution(
        lambda x: logs.below(np.log(np.maximum(x, 1e-300))),
        lambda path, rng: np.exp(logs.draw(path, rng)),
    )


def gamma(shape: Floats, scale: Floats) -> Distribution:
    return Distribution(
        lambda x: scipy.special.gammainc(shape[:, None], x / scale[:, None]),
        lambda path, rng: rng.gamma(shape[path], scale[path]),
    )


def weibull(log_scale: Floats, shape: Floats) -> Distribution:
    def below(x: Floats) -> Floats:
        logs = shape[:, None] * (np.log(np.maximum(x, 1e-300)) - log_scale[:, None])
        return np.asarray(-np.expm1(-np.exp(np.minimum(logs, 50))))

    return Distribution(
        below,
        lambda path, rng: np.exp(
            log_scale[path] + np.log(rng.standard_exponential(len(path))) / shape[path]
        ),
    )


def with_zeros(positive: Distribution, share: Floats) -> Distribution:
    return Distribution(
        lambda x: share[:, None] + (1 - share[:, None]) * positive.below(x),
        lambda path, rng: positive.draw(path, rng) * (rng.random(len(path)) >= share[path]),
    )


def _wrapped(angles: Floats) -> Floats:
    return np.asarray(angles - 2 * np.pi * np.rint(angles / (2 * np.pi)))


def _about(mean: Floats, centred: Distribution) -> Distribution:
    """On the circle from -pi to pi. `centred.below` gets a row of angles for each state."""

    def unwound(x: Floats) -> Floats:
        offsets = x - mean[:, None]
        return np.asarray(centred.below(_wrapped(offsets)) + np.rint(offsets / (2 * np.pi)))

    return Distribution(
        lambda x: unwound(x) - unwound(np.array([-np.pi])),
        lambda path, rng: _wrapped(mean[path] + centred.draw(path, rng)),
    )


def wrapped_cauchy(mean: Floats, rho: Floats) -> Distribution:
    width = (1 - rho) / (1 + rho)
    centred = Distribution(
        lambda x: np.arctan(np.tan(x / 2) / width[:, None]) / np.pi,
        lambda path, rng: (
            2 * np.arctan(width[path] * np.tan(np.pi * (rng.random(len(path)) - 0.5)))
        ),
    )
    return _about(mean, centred)


def von_mises(mean: Floats, concentration: Floats) -> Distribution:
    centred = Distribution(
        lambda x: scipy.stats.vonmises.cdf(x, concentration[:, None]),
        lambda path, rng: rng.vonmises(0, concentration[path]),
    )
    return _about(mean, centred)
