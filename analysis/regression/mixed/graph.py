"""The priors of coefficients, SDs and correlations, in PyMC."""

from types import SimpleNamespace

import pymc as pm
import pytensor.tensor as pt


def priors(given: SimpleNamespace, heavy_degrees: float) -> list[pt.TensorVariable]:
    pm.Normal("normal", given.normal_means)
    pm.StudentT("heavy", nu=heavy_degrees, mu=given.heavy_means, sigma=1)
    pm.HalfStudentT("sd", nu=given.sd_degrees, sigma=given.sd_scales)
    pm.Beta("partial_correlation", given.alphas, given.alphas)
    return []
