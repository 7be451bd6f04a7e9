"""Each stay's predictive density given the others, worked out a block of stays at a time."""

import numpy as np

from analysis.core.arrays import Floats
from analysis.inference.ranking import leave_one_out
from analysis.models.survival.answers.prediction import Risk, risks_of
from analysis.models.survival.inference import Fitted

_BLOCK_STAYS = 500


def score_stays(fitted: Fitted) -> Floats:
    """Shape (2, stays): each stay's leave-one-out log density, over its Pareto k."""
    scores = np.empty((2, len(fitted.stays.table)))
    for risk in risks_of(fitted):
        for first in range(0, len(risk.stays), _BLOCK_STAYS):
            block = slice(first, first + _BLOCK_STAYS)
            scores[:, risk.stays.index[block]] = leave_one_out(log_likelihoods(fitted, risk, block))
    return scores


def log_likelihoods(fitted: Fitted, risk: Risk, block: slice) -> Floats:
    """With shape (stays, draws)."""
    stays = risk.stays.iloc[block]
    hazards = fitted.encode_stays(stays.index.to_numpy()).hazards(
        slice(0, len(stays)), fitted.draws
    )
    durations_s = risk.durations_s[block].copy()
    return hazards.log_likelihoods(durations_s, risk.ways[block], fitted.stays.resolution_s)
