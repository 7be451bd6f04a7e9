"""Each family's log cumulative hazard, as a cubic spline in a standardised time and the log shape.

With z = shape^power (log t - predictor), log H is smooth and nearly straight in both tails, so one
table serves all shapes. It is far faster than the incomplete gamma function, it has the derivatives
that this lacks, and it is within 1e-6 of the truth.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
import scipy.ndimage
import scipy.special

from analysis.core.arrays import Floats
from analysis.inference.kernels import inlined, kernel
from analysis.models.survival.spec import Family

_Z_LIMIT, _Z_STEP = 36.0, 0.025
_LOG_SHAPES, _LOG_SHAPE_STEP = (-3.5, 7.0), 0.0625
# Nodes beyond the range in use, over which the effect of the edges dies away.
_MARGIN = 12


class Curve(NamedTuple):
    """A `straight` one has log H = z + a function of the shape."""

    spline: Floats
    power: float
    straight: bool


@functools.cache
def curve_of(family: Family) -> Curve:
    """The spline's coefficients, of shape (log shapes, z), with the power of the shape in z.

    log H is log(-log Phi(-z)) for the lognormal, log(-log Q(k, k exp(z / sqrt(k)))) for the gamma,
    and else z + k log Gamma(1 + 1/k). Here k is the shape, and Q the regularised upper incomplete
    gamma function.
    """

    def nodes(low: float, high: float, step: float) -> Floats:
        return low + step * np.arange(-_MARGIN, round((high - low) / step) + _MARGIN + 1.0)

    z = nodes(-_Z_LIMIT, _Z_LIMIT, _Z_STEP)
    shape = np.exp(nodes(*_LOG_SHAPES, _LOG_SHAPE_STEP))[:, None]
    if family == "lognormal":
        values, power = np.log(-scipy.special.log_ndtr(-z)) + 0 * shape, -1.0
    elif family == "gamma":
        values, power = _gamma(shape, np.log(shape) + z / np.sqrt(shape)), 0.5
    else:
        values, power = z + shape * scipy.special.gammaln(1 + 1 / shape), 1.0
    return Curve(scipy.ndimage.spline_filter(values), power, power == 1)


def _gamma(shape: Floats, log_x: Floats) -> Floats:
    """Where a tail's probability underflows, the first terms of its series take over."""
    x = np.exp(log_x)
    below, above = scipy.special.gammainc(shape, x), scipy.special.gammaincc(shape, x)
    with np.errstate(all="ignore"):
        log_front = shape * log_x - x - scipy.special.gammaln(shape)
        early = log_front - np.log(shape * (1 - x / (shape + 1)))
        late = np.log(np.log(x - shape + 1) - log_front)
        middle = np.log(np.where(below < 0.5, -np.log1p(-below), -np.log(above)))
    return np.asarray(np.select([below < 1e-290, above < 1e-290], [early, late], middle))


@kernel
def _weights(position: float) -> tuple[int, tuple[float, ...], tuple[float, ...]]:
    """The first of the four nodes in reach, their weights, and the weights' derivatives."""
    node = int(position)
    t = position - node
    s = 1 - t
    values = (s**3 / 6, 2 / 3 - t * t * (1 - t / 2), 2 / 3 - s * s * (1 - s / 2), t**3 / 6)
    return node - 1, values, (-s * s / 2, t * (1.5 * t - 2), s * (2 - 1.5 * s), t * t / 2)


@kernel
def new_section(spline: Floats) -> Floats:
    """Room for the spline along z at one shape, which `log_cumulative` fills in as it needs.

    Each interval has a row: the cubic of log H, that of its slope by the log shape, and the shape.
    """
    section = np.empty((spline.shape[1], 9))
    section[:, -1] = np.nan
    return section


@kernel
def _fill(section: Floats, spline: Floats, interval: int, log_shape: float) -> None:
    held = min(max(log_shape, _LOG_SHAPES[0]), _LOG_SHAPES[1]) if math.isfinite(log_shape) else 0.0
    row, across, slopes = _weights((held - _LOG_SHAPES[0]) / _LOG_SHAPE_STEP + _MARGIN)
    for first, weights, factor in (
        (0, across, 1.0),
        (4, slopes, (held == log_shape) / _LOG_SHAPE_STEP),
    ):
        a = b = c = d = 0.0
        for down in range(4):
            a += factor * weights[down] * spline[row + down, interval - 1]
            b += factor * weights[down] * spline[row + down, interval]
            c += factor * weights[down] * spline[row + down, interval + 1]
            d += factor * weights[down] * spline[row + down, interval + 2]
        section[interval, first] = (a + 4 * b + c) / 6
        section[interval, first + 1] = (c - a) / 2
        section[interval, first + 2] = (a + c) / 2 - b
        section[interval, first + 3] = (d - a) / 6 + (b - c) / 2
    section[interval, -1] = log_shape


@inlined
def log_cumulative(
    spline: Floats, section: Floats, z: float, log_shape: float
) -> tuple[float, float, float]:
    """log H and its derivatives by z and by the log shape. It goes on straight beyond the table."""
    inner = min(max(z, -_Z_LIMIT), _Z_LIMIT) if z == z else 0.0
    position = (inner + _Z_LIMIT) * (1 / _Z_STEP) + _MARGIN
    at = np.uint32(position)
    if section[at, 8] != log_shape:
        _fill(section, spline, int(position), log_shape)
    t = position - at
    value = section[at, 0] + t * (section[at, 1] + t * (section[at, 2] + t * section[at, 3]))
    by_z = (section[at, 1] + t * (2 * section[at, 2] + t * 3 * section[at, 3])) * (1 / _Z_STEP)
    by_shape = section[at, 4] + t * (section[at, 5] + t * (section[at, 6] + t * section[at, 7]))
    return value + by_z * (z - inner), by_z, by_shape


def residual_variance(family: Family, shapes: Floats) -> Floats:
    """Of the log of a time to one exit."""
    if family == "gamma":
        return np.asarray(scipy.special.polygamma(1, shapes))
    return shapes**2 if family == "lognormal" else np.pi**2 / 6 / shapes**2
