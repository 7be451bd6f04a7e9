"""Proper priors, scaled to the data, for every coefficient of a survival model."""

import numpy as np
import pandas as pd
import scipy.sparse

from analysis.arrays import Floats
from analysis.mixed.problem import MixedPriors
from analysis.survival.cells import Cells
from analysis.survival.spec import SurvivalPriors
from analysis.survival.stays import Stays

_LEAST_SPREAD = 2.5


def scale_priors(stays: Stays, cells: Cells, chosen: SurvivalPriors) -> MixedPriors:
    """Centre each transition on the others from its state, so that rare ones lean on them."""
    exits = stays.transitions
    time_at_risk_s = exits["from"].map(stays.table.groupby("state")["duration_s"].sum())
    floor_s = stays.table["duration_s"].mean() * 1e-3
    crude = pd.Series(np.log(np.maximum(time_at_risk_s / exits["count"], floor_s)))
    centres = crude.groupby(exits["from"]).transform("mean")
    # Below shape 1, rare exits lie further from common ones than their crude rates suggest.
    spread = max(_LEAST_SPREAD, 2 * float(np.sqrt(((crude - centres) ** 2).mean())))

    count = len(cells.design.names)
    matrix = cells.by_exit.expand()[:, :count]
    means = _project(matrix, centres.to_numpy()[cells.transition])
    sds = spread * cells.design.leverage
    return MixedPriors(
        _project(matrix, crude.to_numpy()[cells.transition]),
        means if chosen.coefficient_mean is None else np.full(count, chosen.coefficient_mean),
        sds if chosen.coefficient_sd is None else np.full(count, chosen.coefficient_sd),
        list(cells.groupings.values()),
        chosen.log_shape_sd * cells.shape_design.leverage,
        chosen.frailty_scale,
    )


def _project(matrix: scipy.sparse.csr_array, target: Floats) -> Floats:
    return np.asarray(np.linalg.solve((matrix.T @ matrix).toarray(), matrix.T @ target), float)
