"""The collapsed likelihood of competing Weibull exits.

With mean m and shape k, an exit's cumulative hazard is H(t) = (t Gamma(1 + 1/k) / m)^k. A stay
that takes an exit contributes log(k H(t) / t) for it, and every stay contributes -H(t) for every
exit. So a cell needs only its events' count and summed log times, and S(k) = sum(t^k).

A stay of zero ended within the clock's resolution d. It contributes log H(d) for its exit and
-H(d) / 2 for every exit, which is the log of that event's probability to within H(d)^2 / 24. Where
stays under a minimum m go unrecorded, each of the others gets H(m) back for every exit.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse
import scipy.special

from analysis.core.arrays import Floats, Integers
from analysis.inference.kernels import kernel, vector_exp
from analysis.inference.sparse import Rows, add_transposed, multiply, to_rows
from analysis.models.survival.hazards.parametric.exposures import (
    SERIES_TERMS,
    Exposures,
    expand_series,
    power_sums,
)
from analysis.models.survival.stays.cells import Cells


def log_mean_over_scale(shape: Floats) -> tuple[Floats, Floats]:
    """log Gamma(1 + 1/k), and its derivative by log k."""
    return scipy.special.gammaln(1 + 1 / shape), -scipy.special.digamma(1 + 1 / shape) / shape


class _Packed(NamedTuple):
    """The cells in order of shape class. Their log mean is the sum of two of the `rows`."""

    class_bounds: Integers
    rows: Rows
    exit_row: Integers
    profile_row: Integers
    exposure: Integers
    middle: Floats
    events: Floats


class WeibullLikelihood:
    """The effects, then the shape's coefficients, to the log-likelihood and its gradient.

    It leaves out the constant -sum(log t) over the events.
    """

    def __init__(self, cells: Cells, exposures: Exposures, centre_shapes: Floats) -> None:
        self._effects = cells.predictor.size
        self._sums = (
            exposures,
            centre_shapes,
            expand_series(exposures, centre_shapes, SERIES_TERMS),
        )
        self._shape_matrix = cells.shape_design.matrix.toarray()
        self._timed_events = np.bincount(
            cells.shape_class, cells.timed_events, len(cells.shape_classes)
        )
        middle = exposures.middle[exposures.of_cell]
        self._event_u = np.bincount(
            cells.shape_class,
            cells.event_log_times - cells.events * middle,
            len(cells.shape_classes),
        )

        order = np.argsort(cells.shape_class, kind="stable")
        classes = np.arange(len(cells.shape_classes) + 1)
        self._packed = _Packed(
            np.searchsorted(cells.shape_class[order], classes).astype(np.uint64),
            to_rows(scipy.sparse.vstack([cells.by_exit.rows, cells.by_profile.rows])),
            cells.by_exit.index[order].astype(np.uint32),
            (cells.by_profile.index[order] + cells.by_exit.rows.shape[0]).astype(np.uint32),
            exposures.of_cell[order].astype(np.uint32),
            middle[order],
            cells.events[order],
        )

    def __call__(self, parameters: Floats) -> tuple[float, Floats]:
        log_shapes = self._shape_matrix @ parameters[self._effects :]
        shapes = np.exp(log_shapes)
        offsets, offset_slopes = log_mean_over_scale(shapes)
        value, gradient, by_shape, by_offset = _evaluate(
            parameters, shapes, offsets, self._packed, *self._sums
        )
        by_log_shape = self._timed_events + shapes * (by_shape + self._event_u)
        gradient[self._effects :] = (by_log_shape + offset_slopes * by_offset) @ self._shape_matrix
        return value + float(self._timed_events @ log_shapes + self._event_u @ shapes), gradient


@kernel
def _evaluate(
    effects: Floats,
    shapes: Floats,
    offsets: Floats,
    cells: _Packed,
    exposures: Exposures,
    centres: Floats,
    series: Floats,
) -> tuple[float, Floats, Floats, Floats]:
    """Sum k events r - exp(k r) S(k) over the cells, where r = middle log time - log scale.

    Returns that, and its gradients by the effects, by k, and by the offsets log(mean / scale).
    """
    sums, slopes = power_sums(exposures, centres, series, shapes)
    row_values = multiply(cells.rows, effects, 0, len(cells.rows[0]) - 1)
    value, by_rows = 0.0, np.zeros(len(row_values))
    by_shape, by_offset = np.zeros(len(shapes)), np.zeros(len(shapes))
    rates, hazards = np.empty(len(cells.events)), np.empty(len(cells.events))
    for kind, shape in enumerate(shapes):
        first, end = cells.class_bounds[kind], cells.class_bounds[kind + 1]
        for cell in range(first, end):
            log_mean = row_values[cells.exit_row[cell]] + row_values[cells.profile_row[cell]]
            rates[cell] = cells.middle[cell] + offsets[kind] - log_mean
        for cell in range(first, end):
            hazards[cell] = vector_exp(shape * rates[cell])

        surpluses = slope = 0.0
        for cell in range(first, end):
            exposure = cells.exposure[cell]
            expected = hazards[cell] * sums[exposure]
            surplus = cells.events[cell] - expected
            value += shape * cells.events[cell] * rates[cell] - expected
            surpluses += surplus
            slope += surplus * rates[cell] - hazards[cell] * slopes[exposure]
            by_rows[cells.exit_row[cell]] -= shape * surplus
            by_rows[cells.profile_row[cell]] -= shape * surplus
        by_shape[kind], by_offset[kind] = slope, shape * surpluses

    gradient = np.zeros(len(effects))
    add_transposed(gradient, cells.rows, by_rows, 0)
    return value, gradient, by_shape, by_offset
