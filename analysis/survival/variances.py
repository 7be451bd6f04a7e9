"""How much animals differ from each other, against how much one differs from day to day."""

import numpy as np
import pandas as pd

from analysis.intervals import median_and_interval
from analysis.mixed.predictor import Groups
from analysis.survival.families import residual_variance
from analysis.survival.inference import Fitted
from analysis.survival.stays import with_exits

_OF_THE_EXIT = ("|transition", "|state", "|behaviour")
_SAMPLE = 200


def variance_table(fitted: Fitted) -> pd.DataFrame:
    """On the log of the time to each exit, averaged over its stays' covariates.

    `ratio` is between animals over within. The repeatabilities are the share that lies between
    animals, of all frailties' variance (`of_observations`) and with a single stay's own added.
    """
    stays, predictor = fitted.stays, fitted.cells.predictor
    kinds = {groups: _kind(groups, fitted) for groups in predictor.groups}
    if "between" not in kinds.values():
        return pd.DataFrame()
    chosen = stays.table.groupby("risk").sample(_SAMPLE, replace=True, random_state=0)
    profiles = stays.variables(stays.columns.loc[chosen.index]).assign(**{"|risk": chosen["risk"]})
    table = with_exits(profiles, stays.transitions)
    averaging = pd.get_dummies(table["|exit"]).to_numpy(float).T / _SAMPLE
    mixed, names = fitted.mixed, [each.name for each in fitted.mixed.priors.variances]
    totals = {
        kind: np.zeros((len(mixed.spreads), len(averaging)))
        for kind in ("between", "within", "other")
    }
    for groups, kind in kinds.items():
        covariances = mixed.covariances(names.index(groups.sd_names[0]), len(groups.slopes))
        slopes = groups.slope_values(table)
        for at, weights in enumerate(averaging):
            own = slopes[np.flatnonzero(weights)]
            totals[kind][:, at] += (covariances * (own.T @ own).toarray()).sum(
                axis=(1, 2)
            ) / _SAMPLE
    shapes = (
        averaging @ fitted.cells.shape_design.encode(table) @ mixed.latent[:, predictor.size :].T
    )
    frailties = sum(totals.values())
    quantities = {"between_sd": np.sqrt(totals["between"])}
    if "within" in kinds.values():
        quantities["within_sd"] = np.sqrt(totals["within"])
        quantities["ratio"] = totals["between"] / totals["within"]
        quantities["repeatability_of_observations"] = totals["between"] / frailties
    of_stays = frailties + residual_variance(stays.family, np.exp(shapes.T))
    quantities["repeatability_of_stays"] = totals["between"] / of_stays
    return pd.concat(
        [
            stays.transitions[["from", "to"]].assign(quantity=name, **median_and_interval(draws))
            for name, draws in quantities.items()
        ],
        ignore_index=True,
    )


def _kind(groups: Groups, fitted: Fitted) -> str:
    """Whether its levels are the animals, lie within them, or neither."""
    keys = [name for name in groups.levels.names if name not in _OF_THE_EXIT]
    pairs = fitted.stays.columns[keys].assign(animal=fitted.stays.table["animal"]).drop_duplicates()
    if not keys or pairs.duplicated(keys).any():
        return "other"
    return "between" if pairs["animal"].is_unique else "within"
