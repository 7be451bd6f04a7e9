"""True altitudes, given the states and the measured altitudes."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.core.arrays import Flags, Floats, Integers
from analysis.hmm.families.normal import normal
from analysis.hmm.latent import DrawTrue
from analysis.hmm.terms import Cdf, Link
from analysis.inference.kernels import kernel, vector_exp
from analysis.models.flight.priors import FlightPriors

# In square metres: a flat prior on a segment's first altitude, for all practical purposes.
_UNKNOWN_VARIANCE = 1e12
_LEAST_ERROR_M = 1.0
# A wild altitude's error is one of these times the usual one, with these chances.
_WILD_FACTORS, _WILD_CHANCES = (4.0, 16.0, 64.0), (0.4, 0.4, 0.2)


@dataclass(frozen=True)
class Altimetry:
    """A `Latent` measure, in metres. The table has the climb's mean and SD in its `rows`."""

    measured: Floats
    trusted: Floats
    variances: Floats
    wild_share: float
    ends: Integers
    typical_error_m: float
    rows: slice
    name: str = "climb_m"

    @property
    def draw(self) -> DrawTrue:
        return draw_robustly

    def approximate(self, table: Floats) -> Link:
        """A measured climb carries two errors, so its variance is sd^2 + 2 error^2."""
        widened, sd = table.copy(), self.rows.start + 1
        widened[sd] = np.sqrt(table[sd] ** 2 + 2 * self.typical_error_m**2)

        def pull_back(gradient: Floats) -> Floats:
            gradient[sd] *= table[sd] / widened[sd]
            return gradient

        return widened, pull_back

    def measured_cdf(self, table: Floats) -> Cdf:
        """A mixture of normals, over ten quantiles of the variance of a climb's two errors."""
        variances = self.variances[self.ends].sum(axis=1)
        climb, sd = table[self.rows]
        noisy = [
            normal(climb, np.sqrt(sd**2 + variance))
            for variance in np.percentile(variances, np.arange(5, 100, 10))
        ]
        return lambda x: np.mean([each.cdf(x) for each in noisy], axis=0)

    def error_simulator(self, steps: Flags) -> Callable[[np.random.Generator], Floats]:
        points, ends = np.unique(self.ends[steps], return_inverse=True)

        def simulate(rng: np.random.Generator) -> Floats:
            errors = rng.standard_normal(len(points)) * np.sqrt(self.variances[points])
            return np.asarray(errors[ends[:, 1]] - errors[ends[:, 0]])

        return simulate


def altimetry(steps: pd.DataFrame, priors: FlightPriors, rows: slice) -> Altimetry:
    """The priors' error serves wherever the tag gives none. With wild ones, steps need doubts."""
    error_m = priors.altitude_error_m
    ends = (np.arange(len(steps)) + pd.factorize(steps["segment"])[0])[:, None] + [0, 1]
    measured, trusted, errors = np.full((3, ends[-1, 1] + 1), error_m, float)
    for side, name in [(1, "end"), (0, "start")]:
        altitudes, own = steps[f"altitude_{name}_m"], ends[:, side]
        measured[own] = trusted[own] = altitudes
        if priors.wild_share and f"buried_{name}" in steps:
            measured[own] = altitudes.mask(steps[f"buried_{name}"])
            trusted[own] = altitudes.mask(steps[f"doubted_{name}"])
        if priors.use_tags_errors:
            errors[own] = steps[f"error_{name}_m"].clip(_LEAST_ERROR_M).fillna(error_m)
    return Altimetry(measured, trusted, errors**2, priors.wild_share, ends, error_m, rows)


@kernel
def _draw_factor(miss: float, doubt: float, variance: float, wild: float, uniform: float) -> float:
    """The square of an error's factor, if the truth is expected to within the variance `doubt`."""
    first, second, third = _WILD_FACTORS
    factors = (1.0, first**2, second**2, third**2)
    chances = (1 - wild, wild * _WILD_CHANCES[0], wild * _WILD_CHANCES[1], wild * _WILD_CHANCES[2])
    # Each density is over its value for the widest, so that none underflows with all the others.
    widest, total, chosen = miss**2 / (doubt + factors[3] * variance), 0.0, 1.0
    for kind in range(len(factors)):
        spread = doubt + factors[kind] * variance
        weight = chances[kind] * vector_exp((widest - miss**2 / spread) / 2) / math.sqrt(spread)
        total += weight
        # One uniform serves all four choices, by stretching what is left of it each time.
        share = weight / total
        if uniform < share:
            chosen, uniform = factors[kind], uniform / share
        else:
            uniform = (uniform - share) / (1 - share)
    return chosen


@kernel
def draw_variances(
    altitudes: Floats,
    measured: Floats,
    variances: Floats,
    wild_share: float,
    uniforms: Floats,
    path: Integers,
    climb: Floats,
    bounds: Integers,
) -> Floats:
    """Each error's variance, given the true `altitudes` as they were last drawn.

    A true altitude that has followed a spike would hold its error small. So every other point is
    judged by its two neighbours alone, with its own altitude summed out.
    """
    drawn, parity = variances.copy(), int(uniforms[0] * 1e6) % 2
    for segment in range(len(bounds) - 1):
        first, end = bounds[segment], bounds[segment + 1]
        for step in range(first, end + 1):
            point = step + segment
            if np.isnan(measured[point]):
                continue
            expected, doubt = altitudes[point], 0.0
            if point % 2 == parity:
                pull = precision = 0.0
                if step > first:
                    drift, sd = climb[0, path[step - 1]], climb[1, path[step - 1]]
                    pull, precision = (altitudes[point - 1] + drift) / sd**2, 1 / sd**2
                if step < end:
                    drift, sd = climb[0, path[step]], climb[1, path[step]]
                    pull += (altitudes[point + 1] - drift) / sd**2
                    precision += 1 / sd**2
                expected, doubt = pull / precision, 1 / precision
            miss = measured[point] - expected
            drawn[point] *= _draw_factor(miss, doubt, variances[point], wild_share, uniforms[point])
    return drawn


@kernel
def draw_robustly(
    altitudes: Floats,
    climbs: Floats,
    measured: Floats,
    variances: Floats,
    wild_share: float,
    uniforms: Floats,
    normals: Floats,
    path: Integers,
    climb: Floats,
    bounds: Integers,
) -> None:
    """Errors are a mixture of normals, so that given their variances the Kalman sampler is exact."""
    if wild_share:
        variances = draw_variances(
            altitudes, measured, variances, wild_share, uniforms, path, climb, bounds
        )
    draw_altitudes(altitudes, climbs, measured, variances, normals, path, climb, bounds)


@kernel
def draw_altitudes(
    altitudes: Floats,
    climbs: Floats,
    measured: Floats,
    error_variances: Floats,
    normals: Floats,
    path: Integers,
    climb: Floats,
    bounds: Integers,
) -> None:
    """Kalman filter, then sample backwards. Writes `altitudes` and their differences, `climbs`.

    v_{t+1} = v_t + Normal(climb[0, s_t], climb[1, s_t]), and measured_t is normal about v_t unless
    it is NaN. With `normals` all zero, the result is the posterior mean. `climbs` and `path` are by
    step, `climb` has shape (2, states), and the other arrays but `bounds` are by point.
    """
    variances = np.empty(len(measured))
    one = np.uint64(1)  # Unsigned indices spare the check for negative ones.
    for segment in range(len(bounds) - 1):
        shift = np.uint64(segment)
        first, end = np.uint64(bounds[segment]), np.uint64(bounds[segment + 1])
        mean, variance = 0.0, _UNKNOWN_VARIANCE
        for step in range(first, end + one):
            point = step + shift
            if not np.isnan(measured[point]):
                gain = variance / (variance + error_variances[point])
                mean += gain * (measured[point] - mean)
                variance = gain * error_variances[point]
            altitudes[point], variances[point] = mean, variance
            if step < end:
                mean += climb[0, np.uint8(path[step])]
                variance += climb[1, np.uint8(path[step])] ** 2

        altitudes[end + shift] = later = mean + math.sqrt(variance) * normals[end + shift]
        for back in range(end - first):
            at = end - one - np.uint64(back)
            point, state = at + shift, np.uint8(path[at])
            drift, sd = climb[0, state], climb[1, state]
            gain = variances[point] / (variances[point] + sd * sd)
            rest = (
                (1 - gain) * altitudes[point] - gain * drift + math.sqrt(gain) * sd * normals[point]
            )
            altitudes[point] = earlier = rest + gain * later
            climbs[at], later = later - earlier, earlier
