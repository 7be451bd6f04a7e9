"""What the families of amounts share: a mean in the first row, and a log spread in the second."""

import numpy as np

from analysis.core.arrays import Floats
from analysis.hmm.families.family import Scaling
from analysis.hmm.families.priors import MovementPriors, NormalPrior

# A state with no spread could claim all copies of one rounded value.
_LEAST_SPREAD = 0.02
USUAL_LOG_SPREAD = -0.3


def spread(parameters: Floats) -> Floats:
    """0.02 + exp(second row), for each state. The floor keeps a state from collapsing."""
    return np.asarray(_LEAST_SPREAD + np.exp(parameters[1]))


def positive_mean(parameters: Floats, scaling: Scaling) -> Floats:
    """exp(centre + first row), for each state, where the centre is the mean of the data's logs."""
    return np.asarray(np.exp(scaling.centre + parameters[0]))


def positive_priors(priors: MovementPriors, scaling: Scaling) -> list[NormalPrior]:
    """One for each row. The mean's widens with the SD of the data's logs, if that is over 1."""
    return [
        NormalPrior(0, priors.mean_sd * max(scaling.scale, 1)),
        NormalPrior(USUAL_LOG_SPREAD, priors.log_spread_sd),
    ]


def centred_logs(values: Floats, scaling: Scaling) -> Floats:
    """NaN for a value that is not positive."""
    return np.asarray(np.log(np.where(values > 0, values, np.nan)) - scaling.centre)


def standard_scores(values: Floats, scaling: Scaling) -> Floats:
    """(value - centre) / scale, in the shape of the values."""
    return (values - scaling.centre) / scaling.scale
