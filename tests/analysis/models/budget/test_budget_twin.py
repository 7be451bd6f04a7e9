"""The density that the sampler sees, against the same model written as ordinary PyMC."""

import numpy as np
import pandas as pd
import pymc as pm
import pytest

from analysis.models.budget.share_model import ShareProblem, design_for, share_priors
from analysis.regression.formulas import parse_formula
from tests.analysis.regression.mixed.plain import assert_same_posterior, declare_latent


@pytest.mark.parametrize("sd_scale", [None, 0.7])
def test_a_states_share_is_a_binomial_mixed_model(sd_scale):
    rng, animal = np.random.default_rng(0), np.repeat(np.arange(6), 5)
    wind, sizes = rng.normal(size=30), rng.integers(10, 60, 30)
    hits = rng.binomial(sizes, rng.beta(4, 6, 30))
    units = pd.DataFrame({"animal": animal.astype(str), "wind": wind.astype(str)})
    design = design_for(parse_formula("wind + (1 + wind|animal)"), units)
    priors = share_priors(design, hits / sizes, sizes, sd_scale)

    with pm.Model() as twin:
        latent = declare_latent(priors)
        intercepts, slopes, residuals = (latent[it.span] for it in priors.variances)
        # Units are levels by their names, so 10 comes before 2.
        own = residuals[pd.factorize(units.index.astype(str), sort=True)[0]]
        logits = latent[0] + intercepts[animal] + (latent[1] + slopes[animal]) * wind + own
        pm.Binomial("hits", n=sizes, logit_p=logits, observed=hits)

    assert_same_posterior(twin, ShareProblem(design.matrix, hits / sizes, sizes), priors)
