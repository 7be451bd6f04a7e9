"""Coefficients and random intercepts (frailties) in PyMC."""

import numpy as np
import pymc as pm
import pytensor.tensor as pt

from analysis.engine.backend import CompiledModel, LogDensity, constant, new_model, observe
from analysis.mixed.problem import SD_DEGREES, MixedPriors


def compile_model(priors: MixedPriors, likelihood: LogDensity) -> CompiledModel:
    """The vector runs: coefficients, frailties, the shape's coefficients, log frailty SDs."""
    sizes = [levels.stop - levels.start for levels in priors.groupings]
    with new_model() as model:
        coefficient = pm.Normal(
            "coefficient",
            constant("coefficient_mean", priors.coefficient_means),
            constant("coefficient_sd", priors.coefficient_sds),
        )
        scale = constant("frailty_scale", np.full(len(sizes), priors.sd_scale))
        sd = pm.HalfStudentT("sd", nu=SD_DEGREES, sigma=scale)
        grouping = constant("grouping", np.repeat(np.arange(len(sizes)), sizes), int)
        frailty = pm.Normal("frailty", 0, sd[grouping])
        shape = pm.Normal("shape_coefficient", 0, constant("shape_sd", priors.shape_sds))
        observe(likelihood, pt.concatenate([coefficient, frailty, shape]))
    counts = {
        "coefficient": len(priors.coefficient_means),
        "frailty": sum(sizes),
        "shape_coefficient": len(priors.shape_sds),
        "sd": len(sizes),
    }
    return CompiledModel(model, {name: (count,) for name, count in counts.items()})
