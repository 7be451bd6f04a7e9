"""The von Mises distribution. Its pull is the concentration, kappa."""

import numpy as np
import scipy

from analysis.core.arrays import Floats
from analysis.hmm.families.angles import about, angle_priors, mean_and_concentration, pull
from analysis.hmm.families.family import Family, Scaling
from analysis.hmm.families.linear import LINEAR, features
from analysis.hmm.terms import Distribution

_GRID_POINTS, _WIDEST_SDS = 4001, 10


def _link(parameters: Floats, scaling: Scaling) -> list[Floats]:
    """log f = -log(2 pi I_0(kappa)) + x cos(angle) + y sin(angle), where (x, y) is the pull."""
    x, y = pull(parameters)
    kappa = np.hypot(x, y)
    return [-np.log(2 * np.pi * scipy.special.i0e(kappa)) - kappa, x, y]


def _mean_cosine(parameters: Floats) -> Floats:
    x, y = pull(parameters)
    kappa = np.hypot(x, y) + 1e-12
    return np.asarray(x / kappa * scipy.special.i1e(kappa) / scipy.special.i0e(kappa))


def _centred_cdf(angles: Floats, kappa: float) -> Floats:
    """From a table. SciPy's sums a series for each angle, and takes half a second to import."""
    reach = min(np.pi, _WIDEST_SDS / np.sqrt(kappa + 1e-12))
    grid, step = np.linspace(-reach, reach, _GRID_POINTS, retstep=True)
    angles = np.clip(angles, -reach, reach)
    densities, own = (np.exp(kappa * (np.cos(it) - 1)) for it in (grid, angles))
    below = np.append(0, np.cumsum(densities[1:] + densities[:-1])) * step
    # One more trapezium leads from the grid's last point before each angle.
    last = np.nan_to_num((angles + reach) / step).astype(int)
    return np.asarray((below[last] + (angles - grid[last]) * (densities[last] + own)) / below[-1])


def _distribution(parameters: Floats, scaling: Scaling) -> Distribution:
    x, y = pull(parameters)
    mean, kappa = mean_and_concentration(x, y, parameters)
    centred = Distribution(
        lambda angles: np.array(list(map(_centred_cdf, angles, kappa))),
        lambda path, rng: rng.vonmises(0, kappa[path]),
    )
    return about(mean, centred)


VON_MISES = Family(
    name="von_mises",
    title="von Mises",
    uses=("turn",),
    support="circle",
    priors=angle_priors,
    kernel=LINEAR,
    data=lambda angles, scaling: features(angles, np.cos(angles), np.sin(angles)),
    link=_link,
    distribution=_distribution,
    report=lambda parameters, scaling: list(pull(parameters)),
    mean_cosine=_mean_cosine,
)
