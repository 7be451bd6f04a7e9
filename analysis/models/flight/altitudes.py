"""True altitudes, given the states and the measured altitudes."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.special

from analysis.core.arrays import Flags, Floats, Integers
from analysis.hmm.families.normal import normal
from analysis.hmm.latent import DrawTrue
from analysis.hmm.terms import Cdf, Link
from analysis.inference.kernels import kernel
from analysis.models.flight.priors import FlightPriors

# In square metres: a flat prior on a segment's first altitude, for all practical purposes.
_UNKNOWN_VARIANCE = 1e12
_LEAST_ERROR_M = 1.0
# An error has the usual SD or, if it is wild, a multiple of it with these chances.
_FACTORS, _WILD_CHANCES = np.array([1.0, 4, 16, 64]), np.array([0.4, 0.4, 0.2])
_ROUNDS = 6


@dataclass(frozen=True)
class Altimetry:
    """A `Latent` measure, in metres. The table has the climb's mean and SD in its `rows`.

    `trusted` lacks the altitudes that look wild by themselves. `variances` are of the usual errors.
    """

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
        return draw_altitudes

    def variances_along(self, path: Integers, table: Floats, bounds: Integers) -> Floats:
        """Errors are a mixture of normals, and EM gives each its expected precision.

        To draw the precisions instead would leave chains stuck on different sides of each long
        excursion. Given them, the Kalman sampler is exact.
        """
        if not self.wild_share:
            return self.variances
        climb, (smooth, no_noise) = table[self.rows], np.zeros((2, len(self.measured)))
        variances = self.variances * np.where(np.isnan(self.trusted), _FACTORS[-1] ** 2, 1)
        chances = np.append(1 - self.wild_share, self.wild_share * _WILD_CHANCES)
        for _ in range(_ROUNDS):
            unused = np.empty(len(path))
            draw_altitudes(smooth, unused, self.measured, variances, no_noise, path, climb, bounds)
            expected, doubt = self._by_neighbours(smooth, *climb[:, path])
            spreads = doubt + _FACTORS[:, None] ** 2 * self.variances
            misses = np.nan_to_num(self.measured - expected)
            logs = np.log(chances)[:, None] - (np.log(spreads) + misses**2 / spreads) / 2
            variances = self.variances / (_FACTORS**-2 @ scipy.special.softmax(logs, axis=0))
        return variances

    def _by_neighbours(self, smooth: Floats, drift: Floats, sd: Floats) -> tuple[Floats, Floats]:
        """What the points on either side say of each one's true altitude: a mean and a variance."""
        first, second = self.ends.T
        precisions, (total, pull) = (
            1 / (sd**2 + self.typical_error_m**2 / 2),
            np.zeros((2, len(smooth))),
        )
        for own, expected in [(first, smooth[second] - drift), (second, smooth[first] + drift)]:
            total[own] += precisions
            pull[own] += precisions * expected
        return pull / total, 1 / total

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
