"""Ranking models of the same data by how well they predict what they have not seen."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy.special

from analysis.core.arrays import Floats

_UNRELIABLE_K = 0.7


def leave_one_out(log_likelihoods: Floats) -> Floats:
    """From a row of draws for each unit: its log density given the others, over its Pareto k."""
    from analysis.inference.backend import smoothed_log_weights  # It takes seconds to import.

    log_weights, pareto_k = smoothed_log_weights(log_likelihoods)
    return np.array([scipy.special.logsumexp(log_weights + log_likelihoods, axis=1), pareto_k])


def rank(names: Sequence[str], scores: Sequence[Floats], verdicts: Sequence[str]) -> pd.DataFrame:
    """`scores` has what `leave_one_out` gave for each model."""
    densities, pareto_k = np.moveaxis(np.array(scores), 1, 0)
    return rank_by(
        names, densities, unreliable_units=(pareto_k > _UNRELIABLE_K).sum(axis=1), verdict=verdicts
    )


def rank_by(names: Sequence[str], densities: Floats, **others: object) -> pd.DataFrame:
    """`densities` has a row for each model, with the log density of each held-out unit."""
    behind = densities - densities[densities.sum(axis=1).argmax()]
    columns = {
        "formula": names,
        "elpd": densities.sum(axis=1),
        "difference": behind.sum(axis=1),
        "difference_se": behind.std(axis=1, ddof=1) * np.sqrt(behind.shape[1]),
        **others,
    }
    table = pd.DataFrame(columns).sort_values("elpd", ascending=False, ignore_index=True)
    return table.assign(rank=table.index + 1)
