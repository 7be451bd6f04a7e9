"""Curves as sums of basis functions whose coefficients are independent, with one SD.

Each basis is scaled so that the curve's root mean square is about that SD.
"""

from collections.abc import Callable

import numpy as np
import scipy.interpolate

from analysis.core.arrays import Floats

# From values to a matrix with a row for each.
Basis = Callable[[Floats], Floats]
_GRID = 101


def bends(low: float, high: float, size: int) -> Basis:
    """Cubic B-splines with a penalty on second differences (Eilers and Marx), less their line."""
    knots = low + (high - low) * np.arange(-3, size + 1) / (size - 3)
    weights = np.linalg.pinv(np.diff(np.eye(size), 2, axis=0))
    # Take out the straight line that fits best, so that the fixed terms keep their meaning.
    grid, centres = np.linspace(low, high, _GRID), knots[2:-2]
    drawn = scipy.interpolate.BSpline(knots, weights, 3)(grid)
    line = np.polynomial.polynomial.polyfit(grid - low, drawn, 1)
    weights -= line[0] + np.outer(centres - low, line[1])
    drawn = scipy.interpolate.BSpline(knots, weights, 3)(grid)
    basis: Basis = scipy.interpolate.BSpline(knots, weights / np.sqrt((drawn**2).sum() / _GRID), 3)
    return basis


def random_walk(low: float, high: float, size: int) -> Basis:
    """Brownian motion about its own mean is the sum of cos(k pi u) / k, for u from 0 to 1.

    First comes a constant, with the power of the slowest wave: how far this whole stretch of time
    lies from others like it.
    """
    waves = np.arange(size)
    heights = np.r_[np.sqrt(0.5), 1 / waves[1:]] / np.sqrt((waves[1:] ** -2.0).sum() / 2)

    def basis(values: Floats) -> Floats:
        return np.asarray(heights * np.cos(np.outer((values - low) / (high - low), np.pi * waves)))

    return basis
