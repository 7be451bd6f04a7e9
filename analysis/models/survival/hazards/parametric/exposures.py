"""S(k) = sum(t^k) over a profile's stays: all that a Weibull model needs of its time at risk.

S is kept as a power series in k about a centre. While |k - centre| times half the range of the log
times is within the radius, its relative error is under radius^terms e^(2 radius) / terms!, which is
7.4e-10. Beyond the radius, it is summed stay by stay.
"""

import math
from typing import NamedTuple

import numpy as np

from analysis.core.arrays import Floats, Integers
from analysis.inference.kernels import kernel, vector_exp
from analysis.models.survival.stays.cells import Cells

SERIES_TERMS = 10
SERIES_RADIUS = 0.5


class Exposures(NamedTuple):
    """The distinct pairs of a shape class and a profile, in that order: each has one S(k).

    Sums are of weight exp(k u), where u is a stay's log time less the `middle` of its profile's.
    """

    of_cell: Integers
    class_bounds: Integers
    first_stay: Integers
    end_stay: Integers
    middle: Floats
    half_range: Floats
    log_times: Floats
    weights: Floats


def find_exposures(cells: Cells) -> Exposures:
    """Each distinct pair of shape class and profile, with its stays and their log times' range."""
    profiles = len(cells.stay_bounds) - 1
    pairs, of_cell = np.unique(cells.shape_class * profiles + cells.profile, return_inverse=True)
    shape_class, profile = np.divmod(pairs, profiles)
    shortest = np.minimum.reduceat(cells.log_times, cells.stay_bounds[:-1])[profile]
    longest = np.maximum.reduceat(cells.log_times, cells.stay_bounds[:-1])[profile]
    return Exposures(
        of_cell,
        np.searchsorted(shape_class, np.arange(len(cells.shape_classes) + 1)).astype(np.uint64),
        cells.stay_bounds[profile].astype(np.uint64),
        cells.stay_bounds[profile + 1].astype(np.uint64),
        (longest + shortest) / 2,
        (longest - shortest) / 2,
        cells.log_times,
        cells.weights,
    )


@kernel
def expand_series(exposures: Exposures, centres: Floats, terms: int) -> Floats:
    """Row m is sum(weight exp(k u) u^m) / m!, at each shape class's centre."""
    series = np.zeros((terms, len(exposures.middle)))
    for kind, centre in enumerate(centres):
        for exposure in range(exposures.class_bounds[kind], exposures.class_bounds[kind + 1]):
            for stay in range(exposures.first_stay[exposure], exposures.end_stay[exposure]):
                u = exposures.log_times[stay] - exposures.middle[exposure]
                term = exposures.weights[stay] * math.exp(centre * u)
                for power in range(terms):
                    series[power, exposure] += term
                    term *= u / (power + 1)
    return series


@kernel
def power_sums(
    exposures: Exposures, centres: Floats, series: Floats, shapes: Floats
) -> tuple[Floats, Floats]:
    """Each exposure's sum at its class's shape, and the sum's derivative by the shape."""
    sums, slopes = np.empty(len(exposures.middle)), np.empty(len(exposures.middle))
    for kind, shape in enumerate(shapes):
        first, end = exposures.class_bounds[kind], exposures.class_bounds[kind + 1]
        stray = shape - centres[kind]
        for exposure in range(first, end):
            total = slope = 0.0
            for power in range(SERIES_TERMS):
                slope = slope * stray + total
                total = total * stray + series[SERIES_TERMS - 1 - power, exposure]
            sums[exposure], slopes[exposure] = total, slope
        for exposure in range(first, end):
            if abs(stray) * exposures.half_range[exposure] > SERIES_RADIUS:
                total = slope = 0.0
                for stay in range(exposures.first_stay[exposure], exposures.end_stay[exposure]):
                    u = exposures.log_times[stay] - exposures.middle[exposure]
                    term = exposures.weights[stay] * vector_exp(shape * u)
                    total += term
                    slope += term * u
                sums[exposure], slopes[exposure] = total, slope
    return sums, slopes
