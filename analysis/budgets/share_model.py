"""A logistic mixed model of one state's share.

A unit with share y and size n contributes n (y log p + (1 - y) log(1 - p)): the binomial's log,
with no need for whole numbers. logit p is the formula's predictor plus an effect of the unit
itself.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy.sparse
import scipy.special

from analysis.arrays import Floats, LogDensity
from analysis.formulas import Formula, Grouping, Variable
from analysis.mixed.inference import MixedFit, Reporting, sample_mixed
from analysis.mixed.predictor import Predictor, build_predictor, names_in
from analysis.mixed.problem import MixedPriors, prior_root
from analysis.progress import Report
from analysis.spec import BaseSpec
from analysis.variables import evaluate, typed

FACTORS = ("animal", "track", "observation")
RESIDUAL = "residual"
_COEFFICIENT_SD = 2.5
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(11)


@dataclass(frozen=True)
class ShareDesign:
    """`values` has the evaluated variables of the fixed terms."""

    values: pd.DataFrame
    predictor: Predictor
    matrix: scipy.sparse.csr_array


def design_for(formula: Formula, units: pd.DataFrame, *, residual: bool = True) -> ShareDesign:
    """With `residual`, the last grouping has a level for each unit."""
    table = pd.DataFrame(
        {str(it): evaluate(it, typed(units[it.column], FACTORS)) for it in formula.variables}
        | {f"|{name}": units[name].astype(str) for name in formula.group_columns}
        | {f"|{RESIDUAL}": units.index.astype(str)},
        units.index,
    )
    own = (Grouping((Variable(RESIDUAL),)),) * residual
    formula = replace(formula, groupings=formula.groupings + own)
    predictor = build_predictor(formula, table, np.ones(len(table)))
    return ShareDesign(table[names_in(formula.terms)], predictor, predictor.encode(table))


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
    design: ShareDesign, shares: Floats, sizes: Floats, spec: BaseSpec, report: Report
) -> ShareFit:
    fixed = design.predictor.fixed
    overall = scipy.special.logit((shares @ sizes + 0.5) / (sizes.sum() + 1))
    means = np.linalg.lstsq(fixed.matrix.toarray(), np.full(fixed.matrix.shape[0], overall))[0]
    root = prior_root(fixed, _COEFFICIENT_SD * fixed.leverage)
    priors = MixedPriors(means, means, root, design.predictor.variances(None))
    reporting = Reporting(
        [("coefficient", name) for name in fixed.names],
        lambda latent: latent[: len(means)],
        kept_draws=300 if priors.size < 5000 else 50,
    )
    problem = ShareProblem(design.matrix, shares, sizes)
    return ShareFit(design, sample_mixed(problem, priors, reporting, spec, report))


def unit_log_likelihoods(fit: ShareFit, shares: Floats, sizes: Floats) -> Floats:
    """With shape (units, draws).

    The unit's own effect is integrated out, or leaving the unit out would move the posterior too
    far for importance sampling.
    """
    variances = fit.mixed.priors.variances
    shared, sd = variances[-1].span.start, np.exp(fit.mixed.spreads[:, [len(variances) - 1]])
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
