"""Modes of a log density, and the scales around them."""

from typing import NamedTuple

import numpy as np
import scipy.optimize

from analysis.core.arrays import Floats, LogDensity

_NUDGE = 1e-4
# No direction is taken as wider than a parameter's whole prior, on the unconstrained scale.
_LEAST_CURVATURE = 0.25


class Mode(NamedTuple):
    point: Floats
    log_density: float


def maximise(log_density: LogDensity, start: Floats, observations: int, tolerance: float) -> Mode:
    """Go uphill until a step gains less than `tolerance` for each observation."""

    def cost(point: Floats) -> tuple[float, Floats]:
        value, gradient = log_density(point)
        if not (np.isfinite(value) and np.isfinite(gradient).all()):
            return 1e10, np.zeros_like(point)
        return -value / observations, -gradient / observations

    options = {"maxcor": 40, "maxiter": 1500, "ftol": tolerance, "gtol": 0}
    with np.errstate(all="ignore"):
        found = scipy.optimize.minimize(cost, start, jac=True, method="L-BFGS-B", options=options)
    return Mode(found.x, -found.fun * observations)


def covariance_root(log_density: LogDensity, point: Floats) -> Floats:
    """R such that point + R z, with z standard normal, is the Laplace approximation."""
    nudges = np.eye(len(point)) * _NUDGE
    slopes = [log_density(point - nudge)[1] - log_density(point + nudge)[1] for nudge in nudges]
    curvature = np.array(slopes) / (2 * _NUDGE)
    values, vectors = np.linalg.eigh((curvature + curvature.T) / 2)
    # The symmetric root keeps each coordinate close to one parameter, for the sampler to rescale.
    root: Floats = vectors / np.sqrt(np.maximum(values, _LEAST_CURVATURE)) @ vectors.T
    return root
