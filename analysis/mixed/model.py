"""The priors of coefficients, SDs and correlations in PyMC."""

import numpy as np
import pymc as pm

from analysis.arrays import Floats, LogDensity
from analysis.engine.backend import CompiledModel, constant, new_model
from analysis.engine.sparse import add_transposed, multiply, to_rows
from analysis.mixed.problem import MixedPriors


def compile_priors(priors: MixedPriors) -> LogDensity:
    """Of a vector that runs: coefficients, log SDs, logits of partial correlations."""
    firsts = [variance.first for variance in priors.variances]
    # Independent betas on a vine's partial correlations make the LKJ distribution.
    alphas = [
        priors.correlation_eta + (firsts.count(firsts[at]) - 2 - (earlier - firsts[at])) / 2
        for at, earlier in priors.pairs
    ]
    with new_model() as model:
        pm.Normal("effect", constant("effect_means", np.zeros(priors.root.shape[0])))
        scales = constant("sd_scales", [variance.scale for variance in priors.variances])
        pm.HalfStudentT("sd", nu=constant("sd_degrees", priors.sd_degrees), sigma=scales)
        alpha = constant("alphas", alphas)
        pm.Beta("partial_correlation", alpha, alpha)
    counts = {"effect": priors.root.shape[0], "sd": len(firsts), "partial_correlation": len(alphas)}
    compiled = CompiledModel(model, {name: (count,) for name, count in counts.items()})
    root, count, effects = to_rows(priors.root), len(priors.means), counts["effect"]

    def log_density(point: Floats) -> tuple[float, Floats]:
        standard = multiply(root, point[:count] - priors.means, 0, effects)
        value, slopes = compiled.log_prior(np.concatenate([standard, point[count:]]))
        gradient = np.concatenate([np.zeros(count), slopes[effects:]])
        add_transposed(gradient, root, slopes[:effects], 0)
        return value, gradient

    return log_density
