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
from analysis.inference.kernels import kernel

# In square metres: a flat prior on a segment's first altitude, for all practical purposes.
_UNKNOWN_VARIANCE = 1e12
_LEAST_ERROR_M = 1.0


@dataclass(frozen=True)
class Altimetry:
    """A `Latent` measure, in metres. The table has the climb's mean and SD in its `rows`."""

    measured: Floats
    variances: Floats
    ends: Integers
    typical_error_m: float
    rows: slice
    name: str = "climb_m"

    @property
    def draw(self) -> DrawTrue:
        return draw_altitudes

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


def altimetry(steps: pd.DataFrame, error_m: float, use_tags_errors: bool, rows: slice) -> Altimetry:
    """`error_m` serves wherever the tag gives none."""
    ends = (np.arange(len(steps)) + pd.factorize(steps["segment"])[0])[:, None] + [0, 1]
    measured, errors = np.empty(ends[-1, 1] + 1), np.full(ends[-1, 1] + 1, error_m)
    for side, name in [(1, "end"), (0, "start")]:
        measured[ends[:, side]] = steps[f"altitude_{name}_m"]
        if use_tags_errors:
            errors[ends[:, side]] = steps[f"error_{name}_m"].clip(_LEAST_ERROR_M).fillna(error_m)
    return Altimetry(measured, errors**2, ends, error_m, rows)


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
