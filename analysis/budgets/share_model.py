"""A logistic mixed model of one state's share.

A unit with share y and size n contributes n (y log p + (1 - y) log(1 - p)): the binomial's log,
with no need for whole numbers. logit p is the formula's predictor plus an effect of the unit
itself.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.sparse
import scipy.special

from analysis.arrays import Floats
from analysis.design import Design, build_design, distinct_rows, evaluate, indicators
from analysis.engine.backend import LogDensity, smoothed_log_weights
from analysis.formulas import Formula, term_name
from analysis.mixed.inference import Reporting, sample_mixed
from analysis.mixed.problem import MixedPriors
from analysis.posterior import Posterior
from analysis.progress import Report
from analysis.spec import BaseSpec
from tracks import InputError

FACTORS = ("animal", "track", "observation")
RESIDUAL = "residual"
_COEFFICIENT_SD, _SD_SCALE = 2.5, 1.0
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(11)


@dataclass(frozen=True)
class ShareDesign:
    """`values` has the evaluated fixed variables; `levels` names each grouping's columns."""

    values: pd.DataFrame
    fixed: Design
    matrix: scipy.sparse.csr_array
    levels: dict[str, list[str]]

    def spans(self) -> dict[str, slice]:
        ends = len(self.fixed.names) + np.cumsum([0, *map(len, self.levels.values())])
        return {
            name: slice(int(ends[at]), int(ends[at + 1])) for at, name in enumerate(self.levels)
        }


def design_for(formula: Formula, units: pd.DataFrame, *, residual: bool = True) -> ShareDesign:
    variables = dict.fromkeys(variable for term in formula.terms for variable in term)
    values = pd.DataFrame(
        {str(each): evaluate(each, units[each.column], FACTORS) for each in variables}, units.index
    )
    fixed = build_design(formula.terms, values)
    blocks, levels = [fixed.matrix], {}
    for grouping in formula.groupings:
        index, distinct = distinct_rows(units[[variable.column for variable in grouping]])
        if len(distinct) < 2:
            name = term_name(grouping)
            raise InputError(f"'{name}' has only one level. Take (1|{name}) out of the formula.")
        blocks.append(indicators(index, len(distinct)))
        levels[term_name(grouping)] = [":".join(row) for row in distinct.astype(str).to_numpy()]
    if residual:
        blocks.append(indicators(np.arange(len(units)), len(units)))
        levels[RESIDUAL] = list(map(str, units.index))
    return ShareDesign(values, fixed, scipy.sparse.hstack(blocks, format="csr"), levels)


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
    """`points` are draws of the whole vector: coefficients, random intercepts, log SDs."""

    design: ShareDesign
    posterior: Posterior
    points: Floats


def fit_shares(
    design: ShareDesign, shares: Floats, sizes: Floats, spec: BaseSpec, report: Report
) -> ShareFit:
    count, fixed = len(design.fixed.names), design.fixed.matrix
    overall = scipy.special.logit((shares @ sizes + 0.5) / (sizes.sum() + 1))
    means = np.linalg.solve((fixed.T @ fixed).toarray(), fixed.T @ np.full(len(shares), overall))
    sds = _COEFFICIENT_SD * design.fixed.leverage
    priors = MixedPriors(means, means, sds, list(design.spans().values()), np.empty(0), _SD_SCALE)
    rows = [("coefficient", name, True) for name in design.fixed.names]
    rows += [("sd", name, True) for name in design.levels]
    size = design.matrix.shape[1]
    reporting = Reporting(
        pd.DataFrame(rows, columns=["parameter", "level", "free"]),
        lambda point: np.concatenate([point[:count], np.exp(point[size:])]),
        kept_draws=300 if size < 5000 else 50,
    )
    problem = ShareProblem(design.matrix, shares, sizes)
    return ShareFit(design, *sample_mixed(problem, priors, reporting, spec, report))


def leave_one_out(fit: ShareFit, shares: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """Each unit's log predictive density given the others, and its Pareto k.

    The unit's own effect is integrated out, or leaving it out would move the posterior too far
    for importance sampling.
    """
    shared = fit.design.spans()[RESIDUAL].start
    logits = fit.points[:, :shared] @ fit.design.matrix[:, :shared].T
    log_likelihoods = marginal_log_likelihood(logits, np.exp(fit.points[:, -1:]), shares, sizes).T
    log_weights, pareto_k = smoothed_log_weights(log_likelihoods)
    return scipy.special.logsumexp(log_weights + log_likelihoods, axis=1), pareto_k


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
