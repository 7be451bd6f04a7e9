"""The collapsed likelihood of competing Weibull exits.

With mean m and shape k, an exit's cumulative hazard is H(t) = (t Gamma(1 + 1/k) / m)^k. A stay
that takes an exit contributes log(k H(t) / t) for it, and every stay contributes -H(t) for every
exit. So a cell needs only its events' count and summed log times, and S(k) = sum(t^k).

A stay of zero ended within the clock's resolution d. It contributes log H(d) for its exit and
-H(d) / 2 for every exit, which is the log of that event's probability to within H(d)^2 / 24.
"""

import math

import numpy as np
import scipy.special

from analysis.arrays import Floats, Integers
from analysis.engine.kernels import exponentiate, kernel, vector_exp
from analysis.survival.cells import Cells

# S(k) is a power series in k about a centre. While |k - centre| times the half-range of the log
# times is within the radius, its relative error is under radius^terms e^(2 radius) / terms!,
# or 7.4e-10. Beyond the radius, S(k) is summed stay by stay.
SERIES_TERMS = 10
SERIES_RADIUS = 0.5


def log_mean_over_scale(shape: Floats) -> tuple[Floats, Floats]:
    """log Gamma(1 + 1/k), and its derivative by log k."""
    return scipy.special.gammaln(1 + 1 / shape), -scipy.special.digamma(1 + 1 / shape) / shape


class Exposures:
    """The distinct pairs of a profile and a shape class: each has one S(k)."""

    def __init__(self, cells: Cells) -> None:
        classes = len(cells.shape_classes)
        pairs, self.of_cell = np.unique(cells.profile * classes + cells.shape_class, return_inverse=True)
        profile, self.shape_class = np.divmod(pairs, classes)
        self.first, self.end = cells.stay_bounds[profile], cells.stay_bounds[profile + 1]
        shortest = np.minimum.reduceat(cells.log_times, cells.stay_bounds[:-1])[profile]
        longest = np.maximum.reduceat(cells.log_times, cells.stay_bounds[:-1])[profile]
        self.middle, self.half_range = (longest + shortest) / 2, (longest - shortest) / 2
        self.stays = (cells.log_times, cells.weights, self.first, self.end, self.middle)

    def series(self, class_shapes: Floats, terms: int) -> Floats:
        """Row m is sum(weight exp(k u) u^m) / m!, with u the log time less its middle."""
        return _series(class_shapes[self.shape_class], terms, *self.stays)


class WeibullLikelihood:
    """The effects, then the shape's coefficients, to the log-likelihood and its gradient.

    It leaves out the constant -sum(log t) over the events.
    """

    def __init__(self, cells: Cells, exposures: Exposures, centre_shapes: Floats) -> None:
        self._cells, self._exposures = cells, exposures
        self._centres = centre_shapes[exposures.shape_class]
        self._series = exposures.series(centre_shapes, SERIES_TERMS)
        self._parts = [(part.rows, part.rows.T.tocsr()) for part in (cells.by_exit, cells.by_profile)]
        self._shape_matrix = cells.shape_design.matrix.toarray()
        self._timed_events = np.bincount(cells.shape_class, cells.timed_events)
        # Unsigned indices spare Numba the check for negative ones.
        indices = (cells.by_exit.index, cells.by_profile.index, cells.shape_class, exposures.of_cell)
        self._indices = tuple(index.astype(np.uint32) for index in indices)

    def __call__(self, parameters: Floats) -> tuple[float, Floats]:
        cells, exposures = self._cells, self._exposures
        effects, shape_coefficients = np.split(parameters, [cells.effect_count])
        log_shapes = self._shape_matrix @ shape_coefficients
        shapes = np.exp(log_shapes)
        offsets, offset_slopes = log_mean_over_scale(shapes)
        value, by_rows, by_shape, by_offset = _evaluate(
            tuple(rows @ effects for rows, _ in self._parts),
            shapes,
            offsets,
            self._indices,
            cells.events,
            cells.event_log_times,
            exposures.shape_class,
            self._centres,
            exposures.half_range,
            self._series,
            exposures.stays,
        )
        by_effects = self._parts[0][1] @ by_rows[0] + self._parts[1][1] @ by_rows[1]
        by_log_shape = self._timed_events + shapes * by_shape + offset_slopes * by_offset
        gradient = np.concatenate([by_effects, by_log_shape @ self._shape_matrix])
        return value + float(self._timed_events @ log_shapes), gradient


@kernel
def _series(
    shapes: Floats,
    terms: int,
    log_times: Floats,
    weights: Floats,
    first: Integers,
    end: Integers,
    middle: Floats,
) -> Floats:
    series = np.zeros((terms, len(shapes)))
    for exposure in range(len(shapes)):
        for stay in range(first[exposure], end[exposure]):
            u = log_times[stay] - middle[exposure]
            term = weights[stay] * math.exp(shapes[exposure] * u)
            for power in range(terms):
                series[power, exposure] += term
                term *= u / (power + 1)
    return series


@kernel
def _power_sums(
    shapes: Floats,
    shape_class: Integers,
    centres: Floats,
    half_range: Floats,
    series: Floats,
    stays: tuple[Floats, Floats, Integers, Integers, Floats],
) -> tuple[Floats, Floats]:
    """sum(weight exp(k u)) and its derivative by k, for each exposure."""
    log_times, weights, first, end, middle = stays
    count = len(centres)
    strays, sums, slopes = np.empty(count), np.empty(count), np.empty(count)
    for exposure in range(count):
        strays[exposure] = shapes[shape_class[exposure]] - centres[exposure]
    for exposure in range(count):
        total = slope = 0.0
        for power in range(SERIES_TERMS - 1, -1, -1):
            slope = slope * strays[exposure] + total
            total = total * strays[exposure] + series[power, exposure]
        sums[exposure], slopes[exposure] = total, slope
    for exposure in range(count):
        if abs(strays[exposure]) * half_range[exposure] > SERIES_RADIUS:
            shape, total, slope = shapes[shape_class[exposure]], 0.0, 0.0
            for stay in range(np.uint64(first[exposure]), np.uint64(end[exposure])):
                u = log_times[stay] - middle[exposure]
                term = weights[stay] * vector_exp(shape * u)
                total += term
                slope += term * u
            sums[exposure], slopes[exposure] = total, slope
    return sums, slopes


@kernel
def _evaluate(
    log_means: tuple[Floats, ...],
    shapes: Floats,
    offsets: Floats,
    indices: tuple[Integers, ...],
    events: Floats,
    event_log_times: Floats,
    exposure_class: Integers,
    centres: Floats,
    half_range: Floats,
    series: Floats,
    stays: tuple[Floats, Floats, Integers, Integers, Floats],
) -> tuple[float, tuple[Floats, Floats], Floats, Floats]:
    """Sum k (events r + event_log_times) - exp(k r) S(k) over cells, where r = -log(scale).

    Returns that, and its gradients by both parts of the log mean, by k, and by the offsets.
    """
    exit_row, profile_row, shape_class, of_cell = indices
    by_exit, by_profile = log_means
    middle = stays[4]
    sums, slopes = _power_sums(shapes, exposure_class, centres, half_range, series, stays)

    rates, hazards = np.empty(len(events)), np.empty(len(events))
    for cell in range(len(events)):
        kind = shape_class[cell]
        rates[cell] = offsets[kind] - by_exit[exit_row[cell]] - by_profile[profile_row[cell]]
        hazards[cell] = shapes[kind] * (rates[cell] + middle[of_cell[cell]])
    exponentiate(hazards)

    value = 0.0
    by_rows = (np.zeros(len(by_exit)), np.zeros(len(by_profile)))
    by_shape, by_offset = np.zeros(len(shapes)), np.zeros(len(shapes))
    for cell in range(len(events)):
        kind, exposure = shape_class[cell], of_cell[cell]
        expected = hazards[cell] * sums[exposure]
        observed = events[cell] * rates[cell] + event_log_times[cell]
        value += shapes[kind] * observed - expected
        surplus = shapes[kind] * (events[cell] - expected)
        by_rows[0][exit_row[cell]] -= surplus
        by_rows[1][profile_row[cell]] -= surplus
        by_offset[kind] += surplus
        by_shape[kind] += (
            observed - expected * (rates[cell] + middle[exposure]) - hazards[cell] * slopes[exposure]
        )
    return value, by_rows, by_shape, by_offset
