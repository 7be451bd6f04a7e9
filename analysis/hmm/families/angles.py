"""What the families on the circle share.

Their two parameters point along the mean, so that a weak pull leaves no angle to be lost in.
"""

import numpy as np

from analysis.core.arrays import Floats
from analysis.hmm.families.family import Scaling
from analysis.hmm.families.priors import MovementPriors, NormalPrior
from analysis.hmm.terms import Distribution


def pull(parameters: Floats) -> Floats:
    """Along the mean, with length r sqrt(1 + r^2), where r is that of the parameters."""
    return np.asarray(parameters * np.sqrt(1 + (parameters**2).sum(axis=0)))


def angle_priors(priors: MovementPriors, scaling: Scaling) -> list[NormalPrior]:
    """The same normal about zero for both parameters, whatever the data's scaling."""
    return [NormalPrior(0, priors.turn_sd), NormalPrior(0, priors.turn_sd)]


def mean_and_concentration(x: Floats, y: Floats, usual: Floats) -> list[Floats]:
    """The angle of (x, y), on the side of the circle of the `usual` parameters; and its length."""
    towards = usual[0] + 1j * usual[1]
    return [np.angle(towards) + np.angle((x + 1j * y) * towards.conj()), np.hypot(x, y)]


def about(mean: Floats, centred: Distribution) -> Distribution:
    """On the circle from -pi to pi. `centred.cdf` gets a row of angles for each state."""

    def unwound(x: Floats) -> Floats:
        offsets = x - mean[:, None]
        return np.asarray(centred.cdf(_wrapped(offsets)) + np.rint(offsets / (2 * np.pi)))

    return Distribution(
        lambda x: unwound(x) - unwound(np.array([-np.pi])),
        lambda path, rng: _wrapped(mean[path] + centred.draw(path, rng)),
    )


def _wrapped(angles: Floats) -> Floats:
    return np.asarray(angles - 2 * np.pi * np.rint(angles / (2 * np.pi)))
