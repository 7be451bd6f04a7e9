"""A logistic mixed model of one state's share.

A unit with share y and size n contributes n (y log p + (1 - y) log(1 - p)): the binomial's log,
with no need for whole numbers. logit p is the formula's predictor plus an effect of the unit
itself.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy.sparse
import scipy.special

from analysis.core.arrays import Floats, LogDensity
from analysis.core.progress import Report
from analysis.models.budget.spec import BudgetSpec
from analysis.models.budget.units import empirical_log_odds
from analysis.regression.formulas import Formula, Grouping, Variable
from analysis.regression.mixed.inference import MixedFit, Reporting, sample_mixed
from analysis.regression.mixed.predictor import Groups, Predictor, build_predictor
from analysis.regression.mixed.problem import MixedPriors, Variance, prior_root
from analysis.regression.own_columns import grouping_key
from analysis.regression.variables import evaluate, typed

RESIDUAL = "residual"
_COEFFICIENT_SD = 2.5
# So few that an SD's prior is about flat on its log, as in a t test.
_SD_DEGREES = 0.25
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(11)


@dataclass(frozen=True)
class ShareDesign:
    """For each unit, `columns` has the formula's typed columns and `table` its variables."""

    columns: pd.DataFrame
    table: pd.DataFrame
    predictor: Predictor
    matrix: scipy.sparse.csr_array

    def evaluate(self, columns: pd.DataFrame) -> pd.DataFrame:
        """The variables that these other rows have columns for."""
        values = {
            str(it): evaluate(it, columns[it.column], self.columns[it.column])
            for it in self.predictor.formula.variables
            if it.column in columns
        }
        return pd.DataFrame(values, columns.index)


def design_for(
    formula: Formula,
    units: pd.DataFrame,
    factors: Collection[str] = (),
    *,
    residual: bool = True,
    residual_by: str | None = None,
) -> ShareDesign:
    """With `residual`, the last grouping has a level for each unit.

    It has an SD for each level of any class that it is `residual_by`.
    """
    groups = {grouping_key(name): units[name].astype(str) for name in formula.group_columns}
    if residual:
        groups[grouping_key(RESIDUAL)] = units.index.astype(str)
        terms = ((Variable(residual_by),),) if residual_by else ((),)
        own = Grouping((Variable(RESIDUAL),), terms, correlated=False)
        formula = replace(formula, groupings=(*formula.groupings, own))
    columns = {it.column: typed(units[it.column], factors) for it in formula.variables}
    values = {str(it): evaluate(it, columns[it.column]) for it in formula.variables}
    table = pd.DataFrame(values | groups, units.index)
    predictor = build_predictor(formula, table, np.ones(len(table)))
    return ShareDesign(
        pd.DataFrame(columns, units.index), table, predictor, predictor.encode(table)
    )


class ShareProblem:
    def __init__(self, matrix: scipy.sparse.csr_array, shares: Floats, sizes: Floats) -> None:
        self._sparse, self._hits, self._sizes = matrix, shares * sizes, sizes
        # SciPy's overhead outweighs the arithmetic of a small product.
        self._matrix = matrix.toarray() if np.prod(matrix.shape) < 100_000 else matrix

    def __call__(self, latent: Floats) -> tuple[float, Floats]:
        logits = self._matrix @ latent
        value = self._hits @ logits - self._sizes @ np.logaddexp(0, logits)
        return float(value), (self._hits - self._sizes * scipy.special.expit(logits)) @ self._matrix

    def likelihood_near(self, latent: Floats) -> LogDensity:
        return self

    def curvature(self, latent: Floats) -> scipy.sparse.csr_array:
        chances = scipy.special.expit(self._matrix @ latent)
        return (
            self._sparse.T
            @ scipy.sparse.diags_array(self._sizes * chances * (1 - chances))
            @ self._sparse
        )


@dataclass(frozen=True)
class ShareFit:
    design: ShareDesign
    mixed: MixedFit


def fit_shares(
    design: ShareDesign, shares: Floats, sizes: Floats, spec: BudgetSpec, report: Report
) -> ShareFit:
    """The `shares` and `sizes` have shape (units,)."""
    priors, fixed = share_priors(design, shares, sizes, spec.sd_scale), design.predictor.fixed
    reporting = Reporting(
        [("coefficient", name) for name in fixed.names],
        lambda latent: latent[: len(priors.means)],
        kept_draws=300 if priors.size < 5000 else 50,
    )
    problem = ShareProblem(design.matrix, shares, sizes)
    return ShareFit(design, sample_mixed(problem, priors, reporting, spec, report))


def share_priors(
    design: ShareDesign, shares: Floats, sizes: Floats, sd_scale: float | None
) -> MixedPriors:
    """The coefficients are centred on the overall log odds. Without a scale, no SD is favoured."""
    fixed = design.predictor.fixed
    overall = scipy.special.logit((shares @ sizes + 0.5) / (sizes.sum() + 1))
    means = np.linalg.lstsq(fixed.matrix.toarray(), np.full(fixed.matrix.shape[0], overall))[0]
    root = prior_root(fixed, _COEFFICIENT_SD * fixed.leverage)
    variances = design.predictor.variances(None)
    if sd_scale:
        scaled = [it._replace(scale=it.scale * sd_scale) for it in variances]
        return MixedPriors(means, means, root, scaled)
    flat = _flat_on_logs(design, variances, shares, sizes)
    return MixedPriors(means, means, root, flat, _SD_DEGREES)


def _flat_on_logs(
    design: ShareDesign, variances: list[Variance], shares: Floats, sizes: Floats
) -> list[Variance]:
    """Priors about proportional to 1 / sqrt(sd^2 + e^2), where e is the error of a level's mean.

    No size of SD is then favoured among those that the data can tell apart. One that is flat on
    the SD itself takes a degree of freedom from a study that may have only four.
    """
    log_odds, fixed = (
        empirical_log_odds(shares, sizes),
        design.matrix[:, : len(design.predictor.fixed.names)].toarray(),
    )
    residuals = pd.Series(log_odds - fixed @ np.linalg.lstsq(fixed, log_odds)[0])
    noise = np.median(1 / (shares * sizes + 0.5) + 1 / ((1 - shares) * sizes + 0.5))
    errors = []
    for part in design.predictor.parts:
        within = residuals.var()
        if isinstance(part, Groups):
            keys = [design.table[grouping_key(it.column)].to_numpy() for it in part.grouping.by]
            within = residuals.groupby(keys).var().mean()
        variance = np.fmax(within, noise) * min(part.width / len(shares), 1)
        errors += [min(np.sqrt(variance), 1)] * len(part.scales)
    return [
        it._replace(scale=it.scale * error / np.sqrt(_SD_DEGREES))
        for it, error in zip(variances, errors, strict=True)
    ]


def unit_log_likelihoods(fit: ShareFit, shares: Floats, sizes: Floats) -> Floats:
    """With shape (units, draws).

    The unit's own effect is integrated out, or leaving the unit out would move the posterior too
    far for importance sampling.
    """
    residual, count = fit.design.predictor.groups[-1], len(fit.mixed.priors.variances)
    shared = fit.design.predictor.span(residual).start
    sds = np.exp(fit.mixed.spreads[:, count - len(residual.scales) : count])
    sd = sds @ residual.slope_values(fit.design.table).T
    logits = fit.mixed.latent[:, :shared] @ fit.design.matrix[:, :shared].T
    return marginal_log_likelihood(logits, sd, shares, sizes).T


def marginal_log_likelihood(logits: Floats, sd: Floats, shares: Floats, sizes: Floats) -> Floats:
    """Over a normal effect on each logit, by Gauss-Hermite quadrature around the peak."""
    hits = shares * sizes

    def curvature(at: Floats) -> Floats:
        return np.asarray(sizes * scipy.special.expit(at) * scipy.special.expit(-at) + sd**-2)

    peak = logits.copy()
    for _ in range(25):
        slope = hits - sizes * scipy.special.expit(peak) - (peak - logits) / sd**2
        peak += np.clip(slope / curvature(peak), -1, 1)
    width = curvature(peak) ** -0.5
    total = np.full_like(peak, -np.inf)
    for node, weight in zip(_NODES, _WEIGHTS, strict=True):
        at = peak + width * node
        term = hits * at - sizes * np.logaddexp(0, at) - ((at - logits) / sd) ** 2 / 2
        total = np.logaddexp(total, term + node**2 / 2 + np.log(weight))
    return np.asarray(total + np.log(width / sd / np.sqrt(2 * np.pi)))
