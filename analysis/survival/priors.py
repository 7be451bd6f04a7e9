"""Proper priors, scaled to the data, for every coefficient of a survival model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.sparse

from analysis.arrays import Floats
from analysis.survival.cells import Cells
from analysis.survival.spec import SurvivalPriors
from analysis.survival.stays import Stays

FRAILTY_DEGREES = 3
_LEAST_SPREAD = 2.5


@dataclass(frozen=True)
class ScaledPriors:
    """`crude_coefficients` come from counts and times at risk, as a place to start from."""

    crude_coefficients: Floats
    coefficient_means: Floats
    coefficient_sds: Floats
    shape_sds: Floats
    frailty_scale: float


def scale_priors(stays: Stays, cells: Cells, chosen: SurvivalPriors) -> ScaledPriors:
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
    return ScaledPriors(
        _project(matrix, crude.to_numpy()[cells.transition]),
        means if chosen.coefficient_mean is None else np.full(count, chosen.coefficient_mean),
        sds if chosen.coefficient_sd is None else np.full(count, chosen.coefficient_sd),
        chosen.log_shape_sd * cells.shape_design.leverage,
        chosen.frailty_scale,
    )


def _project(matrix: scipy.sparse.csr_array, target: Floats) -> Floats:
    return np.asarray(np.linalg.solve((matrix.T @ matrix).toarray(), matrix.T @ target), float)
