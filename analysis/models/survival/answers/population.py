"""From draws about these very animals to draws about animals like them, and about a typical one.

The study's own frailties stand for the population's distribution, whatever its form. Their mean
misses the population's by chance, with a variance of SD^2 sum(w^2), where w is each level's share
of the stays. Each draw gets such an error, at its own SD, so that the doubt about both is carried.
"""

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats, Integers
from analysis.models.survival.inference import Draws, Fitted
from analysis.models.survival.spec import OUTCOMES
from analysis.regression.mixed.predictor import Groups
from analysis.regression.mixed.whitening import covariance_factor
from analysis.regression.variables import distinct_rows


def population_draws(fitted: Fitted, seed: int) -> Draws:
    """A copy of the draws, shape (effects, draws), with the error of having sampled these groups.

    In each draw, a stratum's random effects all shift by a normal error whose SD is theirs times
    sqrt(sum(w^2)) / sum(w), where w is the weight of each level's stays. A drift gains one error of
    its own SD.
    """
    rng, draws = np.random.default_rng([seed, 4]), fitted.draws.copy()
    cells, variances = fitted.cells, fitted.mixed.priors.variances
    names, predictor = [each.name for each in variances], cells.predictor
    by_profile = np.bincount(cells.stay_profile, fitted.stays.table["weight"])
    by_effect = by_profile[cells.profile] @ (cells.design() != 0)

    def add_errors(span: slice, weights: Floats, stratum: Integers, errors: Floats) -> None:
        totals, squares = np.bincount(stratum, weights), np.bincount(stratum, weights**2)
        draws[span] += ((np.sqrt(squares) / np.maximum(totals, 1e-300))[:, None] * errors)[stratum]

    def independent(name: str, strata: int) -> Floats:
        sds = np.exp(fitted.spreads[:, names.index(name)])
        return np.asarray(rng.standard_normal((strata, len(sds))) * sds)

    for groups in predictor.groups:
        first, stratum = names.index(groups.sd_names[0]), _strata(groups)
        strata = stratum.max() + 1
        errors = np.array([independent(name, strata) for name in groups.sd_names])
        if groups.correlated and len(errors) > 1:
            own, firsts = (
                slice(first, first + len(errors)),
                np.array([it.first for it in variances]),
            )
            factors = np.array([covariance_factor(it, firsts)[own, own] for it in fitted.spreads])
            errors = np.einsum("dij,jsd->isd", factors, rng.standard_normal(errors.shape))
        for variance, own_errors in zip(variances[first:], errors, strict=False):
            add_errors(variance.span, by_effect[variance.span], stratum, own_errors)
    for frailty in fitted.shape.frailties(cells.profiles):
        errors = independent(frailty.name, frailty.stratum.max() + 1)
        add_errors(frailty.span, by_profile @ frailty.members, frailty.stratum, errors)
    for curves in predictor.curves:
        # A drift's first effect is that of the whole stretch of time, of which a study has one.
        for name in curves.sd_names if curves.smooth.is_drift else []:
            draws[variances[names.index(name)].span.start] += independent(name, 1)[0]
    return draws


def _strata(groups: Groups) -> Integers:
    """Levels such as those of (1|pen:state) act on different hazards in each state."""
    levels: pd.DataFrame = groups.levels.to_frame(index=False)
    return distinct_rows(levels[[name for name in levels if name[1:] in OUTCOMES]])[0]


def typical_draws(fitted: Fitted) -> Draws:
    """With no frailties."""
    draws, predictor = fitted.draws.copy(), fitted.cells.predictor
    spans = [predictor.span(groups) for groups in predictor.groups]
    for span in spans + [each.span for each in fitted.shape.frailties(fitted.cells.profiles)]:
        draws[span] = 0
    return draws
