"""Each stay's predictive density given the others, worked out a block of stays at a time."""

import numpy as np

from analysis.arrays import Floats, Integers
from analysis.engine.kernels import kernel, vector_exp
from analysis.ranking import leave_one_out
from analysis.survival.families import Curve, curve_of, log_cumulative
from analysis.survival.inference import Fitted
from analysis.survival.prediction import Risk, risks_of

_BLOCK_CELLS = 4000


def score_stays(fitted: Fitted) -> Floats:
    scores = np.empty((2, len(fitted.stays.table)))
    for risk in risks_of(fitted):
        size = max(_BLOCK_CELLS // len(risk.exits), 1)
        for first in range(0, len(risk.stays), size):
            block = slice(first, first + size)
            scores[:, risk.stays.index[block]] = leave_one_out(log_likelihoods(fitted, risk, block))
    return scores


def log_likelihoods(fitted: Fitted, risk: Risk, block: slice) -> Floats:
    """With shape (stays, draws)."""
    stays = risk.stays.iloc[block]
    cells = risk.own_cells(stays.index)
    predictor, log_shape = (it.reshape(*cells.shape, -1) for it in fitted.at_cells(cells.ravel()))
    taken = risk.exits.set_index("to").index.get_indexer(stays["next"])
    times = (np.array(stays["duration_s"], float), risk.floor_s, fitted.stays.resolution_s)
    return _evaluate(curve_of(fitted.stays.family), predictor, log_shape, taken, *times)


@kernel
def _evaluate(
    curve: Curve,
    predictor: Floats,
    log_shape: Floats,
    taken: Integers,
    durations_s: Floats,
    floor_s: float,
    resolution_s: float,
) -> Floats:
    stays, exits, draws = predictor.shape
    values = np.zeros((stays, draws))
    for stay in range(stays):
        timed = durations_s[stay] > 0
        log_time = np.log(durations_s[stay] if timed else resolution_s)
        for way in range(exits):
            for draw in range(draws):
                centre, shape = predictor[stay, way, draw], log_shape[stay, way, draw]
                stretch = vector_exp(curve.power * shape)
                log, slope, _ = log_cumulative(curve.spline, stretch * (log_time - centre), shape)
                value = -vector_exp(log) * (1.0 if timed else 0.5)
                if way == taken[stay]:
                    value += log + (np.log(stretch * slope) - log_time if timed else 0.0)
                if floor_s > 0:
                    z = stretch * (np.log(floor_s) - centre)
                    value += vector_exp(log_cumulative(curve.spline, z, shape)[0])
                values[stay, draw] += value
    return values
