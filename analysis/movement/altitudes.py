"""True altitudes, given the states and the measured altitudes."""

import math

import numpy as np

from analysis.arrays import Floats, Integers
from analysis.engine.kernels import kernel

# In square metres: a flat prior on a segment's first altitude, for all practical purposes.
_UNKNOWN_VARIANCE = 1e12


@kernel
def draw_altitudes(
    measured: Floats,
    error_sd: float,
    path: Integers,
    climb: Floats,
    bounds: Integers,
    normals: Floats,
) -> Floats:
    """Kalman filter, then sample backwards.

    v_{t+1} = v_t + Normal(climb[0, s_t], climb[1, s_t]), and measured_t = Normal(v_t, error_sd)
    unless it is NaN. A segment has one more altitude than steps, so step t of segment k runs from
    altitude t + k to the next. With `normals` all zero, the result is the posterior mean.
    """
    means, variances = np.empty(len(measured)), np.empty(len(measured))
    for segment in range(len(bounds) - 1):
        first, last = bounds[segment] + segment, bounds[segment + 1] + segment
        mean, variance = 0.0, _UNKNOWN_VARIANCE
        for point in range(first, last + 1):
            if point > first:
                state = path[point - segment - 1]
                mean += climb[0, state]
                variance += climb[1, state] ** 2
            if not np.isnan(measured[point]):
                gain = variance / (variance + error_sd**2)
                mean += gain * (measured[point] - mean)
                variance = gain * error_sd**2
            means[point], variances[point] = mean, variance

        means[last] += math.sqrt(variances[last]) * normals[last]
        for point in range(last - 1, first - 1, -1):
            state = path[point - segment]
            gain = variances[point] / (variances[point] + climb[1, state] ** 2)
            means[point] += gain * (means[point + 1] - climb[0, state] - means[point])
            means[point] += math.sqrt(gain) * climb[1, state] * normals[point]
    return means
