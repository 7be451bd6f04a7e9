"""What the families of amounts share: a mean in the first row, and a log spread in the second."""

import numpy as np

from analysis.core.arrays import Floats
from analysis.hmm.families.family import Scaling
from analysis.hmm.families.priors import MovementPriors, NormalPrior

# A state with no spread could claim all copies of one rounded value.
_LEAST_SPREAD = 0.02
USUAL_LOG_SPREAD = -0.3


def spread(parameters: Floats) -> Floats:
    return np.asarray(_LEAST_SPREAD + np.exp(parameters[1]))


def positive_mean(parameters: Floats, scaling: Scaling) -> Floats:
    return np.asarray(np.exp(scaling.centre + parameters[0]))


def positive_priors(priors: MovementPriors, scaling: Scaling) -> list[NormalPrior]:
    return [
        NormalPrior(0, priors.mean_sd * max(scaling.scale, 1)),
        NormalPrior(USUAL_LOG_SPREAD, priors.log_spread_sd),
    ]


def centred_logs(values: Floats, scaling: Scaling) -> Floats:
    """NaN for a value that is not positive."""
    return np.asarray(np.log(np.where(values > 0, values, np.nan)) - scaling.centre)


def standard_scores(values: Floats, scaling: Scaling) -> Floats:
    return (values - scaling.centre) / scaling.scale
