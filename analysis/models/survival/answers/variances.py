"""How much animals differ from each other, against how much one differs from day to day."""

import numpy as np
import pandas as pd

from analysis.core.intervals import median_and_interval
from analysis.models.survival.answers.curves import ANY_EXIT
from analysis.models.survival.inference import Fitted
from analysis.models.survival.spec import OUTCOMES
from analysis.models.survival.stays.keys import EXIT, RISK
from analysis.models.survival.stays.table import Stays, with_exits
from analysis.regression.formulas import columns_of
from analysis.regression.mixed.predictor import Groups
from analysis.regression.study.design import FEWEST_LEVELS

_SAMPLE = 200


def variance_table(fitted: Fitted) -> pd.DataFrame:
    """On the scale of the predictor, averaged over the stays' covariates.

    `ratio` is between animals over within. The repeatabilities are the share that lies between
    animals, of all frailties' variance (`of_observations`) and with a single stay's own added.
    They need replicates. Unless the model has each transition's own variances, at both levels,
    there is one row for all.
    """
    stays, predictor = fitted.stays, fitted.cells.predictor
    kinds = {groups: _kind(groups, stays) for groups in predictor.groups}
    if "between" not in kinds.values():
        return pd.DataFrame()
    chosen = stays.table.groupby("risk").sample(_SAMPLE, replace=True, random_state=0)
    profiles = stays.variables(stays.columns.loc[chosen.index]).assign(**{RISK: chosen["risk"]})
    table = with_exits(profiles, stays.transitions)
    averaging = pd.get_dummies(table[EXIT]).to_numpy(float).T / _SAMPLE
    with_own = {kind for it, kind in kinds.items() if "transition" in columns_of(it.grouping.terms)}
    keys, replicated = stays.transitions[["from", "to"]], _replicated(stays)
    if len(keys) > 1 and not with_own.issuperset({*kinds.values()} - {"other"}):
        averaging = np.average(averaging, 0, stays.transitions["count"], keepdims=True)
        keys = pd.DataFrame({"from": [ANY_EXIT], "to": [ANY_EXIT]})
        replicated = np.array([replicated.any()])
    mixed, names = fitted.mixed, [each.name for each in fitted.mixed.priors.variances]
    totals = {
        kind: np.zeros((len(mixed.spreads), len(averaging)))
        for kind in ("between", "within", "other")
    }
    for groups, kind in kinds.items():
        covariances = mixed.covariances(names.index(groups.sd_names[0]), len(groups.slopes))
        slopes = groups.slope_values(table)
        moments = [
            (slopes.T @ (slopes * weights[:, None])).toarray().ravel() for weights in averaging
        ]
        totals[kind] += covariances.reshape(len(covariances), -1) @ np.transpose(moments)
    between_sd = median_and_interval(np.sqrt(totals["between"]))
    parts = [keys.assign(quantity="between_sd", **between_sd)]
    if "within" in kinds.values():
        frailties, terms = sum(totals.values()), mixed.latent[:, predictor.size :].T.astype(float)
        of_stays = frailties + fitted.shape.residual_variance(table, averaging, terms)
        quantities = {
            "within_sd": np.sqrt(totals["within"]),
            "ratio": totals["between"] / totals["within"],
            "repeatability_of_observations": totals["between"] / frailties,
            "repeatability_of_stays": totals["between"] / of_stays,
        }
        for name, draws in quantities.items():
            parts.append(keys.assign(quantity=name, **median_and_interval(draws))[replicated])
    return pd.concat(parts, ignore_index=True)


def _replicated(stays: Stays) -> np.typing.NDArray[np.bool_]:
    """For each transition, whether enough animals made it in more than one observation."""
    table, exits = stays.table, stays.transitions
    repeated = table.groupby(["state", "next", "animal"])["observation"].nunique() > 1
    animals = repeated.groupby(level=[0, 1]).sum()
    keys = pd.MultiIndex.from_frame(exits[["from", "to"]])
    return np.asarray(animals.reindex(keys, fill_value=0) >= FEWEST_LEVELS)


def _kind(groups: Groups, stays: Stays) -> str:
    """Whether its levels are the animals, lie within them, or neither."""
    keys = [name for name in groups.levels.names if name[1:] not in OUTCOMES]
    pairs = stays.columns[keys].assign(animal=stays.table["animal"]).drop_duplicates()
    if not keys or pairs.duplicated(keys).any():
        return "other"
    return "between" if pairs["animal"].is_unique else "within"
