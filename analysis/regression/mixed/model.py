"""The priors of coefficients, SDs and correlations, as a function of one vector."""

import numpy as np
import scipy.sparse

from analysis.core.arrays import Floats, LogDensity
from analysis.inference.compiled import CompiledModel
from analysis.inference.parts import Part
from analysis.inference.sparse import add_transposed, multiply, to_rows
from analysis.regression.matrices import Matrix
from analysis.regression.mixed.problem import HEAVY_DEGREES, MixedPriors


def compile_priors(priors: MixedPriors) -> LogDensity:
    """Of a vector that runs: coefficients, log SDs, logits of partial correlations."""
    firsts = [variance.first for variance in priors.variances]
    # Independent betas on a vine's partial correlations make the LKJ distribution.
    alphas = [
        priors.correlation_eta + (firsts.count(firsts[at]) - 2 - (earlier - firsts[at])) / 2
        for at, earlier in priors.pairs
    ]
    rows = _standardising_rows(priors)
    constants = {
        "normal_means": np.zeros(rows["normal"].shape[0]),
        "heavy_means": np.zeros(len(priors.heavy_rows)),
        "sd_scales": np.array([priors.variances[it[0]].scale for it in priors.pools], float),
        "sd_degrees": np.array([priors.degrees_of(it) for it in priors.pools], float),
        "alphas": np.array(alphas, float),
    }
    shapes = {name: it.shape[:1] for name, it in rows.items()}
    graph = "analysis.regression.mixed.graph:priors"
    compiled = CompiledModel([Part(graph, constants, shapes, (HEAVY_DEGREES,))])
    matrix = to_rows(scipy.sparse.vstack(list(rows.values())))
    means = np.r_[priors.means, np.zeros(len(firsts) + len(alphas))]

    def log_density(point: Floats) -> tuple[float, Floats]:
        value, slopes = compiled.log_prior(multiply(matrix, point - means, 0, compiled.size))
        gradient = np.zeros(len(point))
        add_transposed(gradient, matrix, slopes, 0)
        return value, gradient

    return log_density


def _standardising_rows(priors: MixedPriors) -> dict[str, Matrix]:
    """From the vector, less its means, to each of PyMC's variables on its unconstrained scale."""
    ends = np.cumsum([len(priors.means), len(priors.variances), len(priors.pairs)])
    whole = scipy.sparse.eye_array(ends[2], format="csr")
    effects, log_sds = priors.root @ whole[: ends[0]], whole[ends[0] : ends[1]]
    heavy = np.isin(np.arange(effects.shape[0]), priors.heavy_rows)
    means, deviations = [whole[:0]], []
    for pool in priors.pools:
        means.append(Matrix(np.full((1, len(pool)), 1 / len(pool))) @ log_sds[pool])
        if priors.sd_spread and len(pool) > 1:
            centring = Matrix((np.eye(len(pool)) - 1 / len(pool)) / priors.sd_spread)
            deviations.append(centring @ log_sds[pool])
    return {
        "normal": scipy.sparse.vstack([effects[~heavy], *deviations]),
        "heavy": effects[heavy],
        "sd": scipy.sparse.vstack(means),
        "partial_correlation": whole[ends[1] :],
    }
