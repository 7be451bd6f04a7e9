"""The likelihood of competing gamma or lognormal exits, which has no sums to collapse into.

A stay contributes its density for the exit that it took, and -H(t) for each of the others. Stays of
zero and minimum bouts are treated as in the Weibull's.
"""

import numpy as np
import scipy.sparse
import scipy.special

from analysis.core.arrays import Floats, Integers
from analysis.inference.kernels import kernel, vector_exp
from analysis.inference.numba_internals import borrowed
from analysis.inference.sparse import add_transposed, multiply, to_rows
from analysis.models.survival.hazards.parametric.families import (
    Curve,
    curve_of,
    log_cumulative,
    new_section,
)
from analysis.models.survival.spec import Family
from analysis.models.survival.stays.cells import Cells

_NUDGE = 1e-4


class RowLikelihood:
    """The effects, then the shape's coefficients, to the log-likelihood and its gradient.

    It leaves out the constant -sum(log t) over the events.
    """

    def __init__(self, cells: Cells, family: Family) -> None:
        self._cells, self._family, self._curve = cells, family, curve_of(family)
        self._design, self._shapes = cells.design(), cells.shape_design.matrix
        self._rows = to_rows(self._design)
        self._order = np.argsort(cells.shape_class, kind="stable")
        timed = (cells.taken >= 0) & (cells.weights == 1)
        logs = cells.log_times[timed]
        self._logs, self._seconds = (
            np.bincount(cells.taken[timed], values, len(cells.events))
            for values in (logs, np.exp(logs) if family == "gamma" else logs**2)
        )

    def likelihood_near(self, latent: Floats) -> "RowLikelihood":
        return self

    def __call__(self, latent: Floats) -> tuple[float, Floats]:
        value, by_predictor, by_log_shape = self._by_cell(*self._linear(latent))
        gradient = np.zeros(len(latent))
        add_transposed(gradient, self._rows, by_predictor, 0)
        by_class = np.bincount(self._cells.shape_class, by_log_shape, self._shapes.shape[0])
        gradient[self._design.shape[1] :] = by_class @ self._shapes
        return value, gradient

    def _linear(self, latent: Floats) -> tuple[Floats, Floats]:
        cells, effects = self._design.shape
        return multiply(self._rows, latent, 0, cells), self._shapes @ latent[effects:]

    def _by_cell(self, predictor: Floats, class_logs: Floats) -> tuple[float, Floats, Floats]:
        cells, count = self._cells, self._cells.timed_events
        log_shape, shape = class_logs[cells.shape_class], np.exp(class_logs)
        times = (cells.profile, cells.stay_bounds, cells.log_times, cells.weights, cells.taken)
        value, by_predictor, by_log_shape = _unseen_exits(
            self._curve, new_section(self._curve.spline), predictor, log_shape, self._order, *times
        )
        centred = self._logs - count * predictor
        if self._family == "gamma":
            constants = shape * class_logs - scipy.special.gammaln(shape)
            slopes = shape * (class_logs + 1 - scipy.special.digamma(shape))
            shape, relative = shape[cells.shape_class], self._seconds * np.exp(-predictor)
            value += count @ constants[cells.shape_class] + shape @ (centred - relative)
            by_predictor += shape * (relative - count)
            by_log_shape += count * slopes[cells.shape_class] + shape * (centred - relative)
        else:
            precision = (shape**-2)[cells.shape_class]
            squares = precision * (self._seconds - predictor * (self._logs + centred))
            value -= squares.sum() / 2 + count @ (log_shape + np.log(2 * np.pi) / 2)
            by_predictor += precision * centred
            by_log_shape += squares - count
        return value, by_predictor, by_log_shape

    def curvature(self, latent: Floats) -> scipy.sparse.csr_array:
        """Each cell's own, by differences, and raised where it is not positive."""
        predictor, logs = self._linear(latent)
        here = np.array(self._by_cell(predictor, logs)[1:])
        own, mixed = (here - self._by_cell(predictor + _NUDGE, logs)[1:]) / _NUDGE
        shape = (here[1] - self._by_cell(predictor, logs + _NUDGE)[2]) / _NUDGE
        own = np.maximum(own, 1e-12 + 1e-2 * np.abs(mixed))
        shape = np.maximum(shape, mixed**2 / own + self._cells.timed_events / 4)
        by_cell = scipy.sparse.diags_array(
            [np.r_[own, shape], mixed, mixed], offsets=[0, len(own), -len(own)]
        )
        shapes = self._shapes[self._cells.shape_class]
        design = scipy.sparse.block_diag([self._design, shapes], format="csr")
        return design.T @ by_cell @ design


@kernel
def _unseen_exits(
    curve: Curve,
    section: Floats,
    predictor: Floats,
    log_shape: Floats,
    order: Integers,
    profile: Integers,
    bounds: Integers,
    log_times: Floats,
    weights: Floats,
    taken: Integers,
) -> tuple[float, Floats, Floats]:
    """All but the timed events' densities, with each cell's two derivatives.

    In this `order`, cells with one shape come together, and share a section of the spline.
    """
    value, by_predictor, by_log_shape = 0.0, np.empty(len(profile)), np.empty(len(profile))
    spline, section = borrowed(curve.spline), borrowed(section)
    terms = np.empty((3, np.diff(bounds).max()))
    for cell in order:
        shape, first = log_shape[cell], np.uint64(bounds[profile[cell]])
        stretch, count = (
            vector_exp(curve.power * shape),
            np.uint64(bounds[profile[cell] + 1]) - first,
        )
        for at in range(count):
            z = stretch * (log_times[first + at] - predictor[cell])
            log, slope, shape_slope = log_cumulative(spline, section, z, shape)
            terms[0, at], terms[1, at] = log, slope
            terms[2, at] = shape_slope + curve.power * z * slope
        by_z = by_shape = 0.0
        for at in range(count):
            ended, weight = 1.0 * (taken[first + at] == cell), weights[first + at]
            counts = 1 - ended * (weight == 1)
            hazard = weight * vector_exp(terms[0, at])
            value += counts * (ended * terms[0, at] - hazard)
            by_z += counts * (ended - hazard) * terms[1, at]
            by_shape += counts * (ended - hazard) * terms[2, at]
        by_predictor[cell], by_log_shape[cell] = -stretch * by_z, by_shape
    return value, by_predictor, by_log_shape
