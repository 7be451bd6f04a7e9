"""The density that the sampler sees, against the same model written as ordinary PyMC."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pymc as pm
import pytensor.tensor as pt
import pytest

from analysis import SurvivalSpec
from analysis.models.survival.planning import make_plan
from tests.analysis.models.survival.plain import FORMULA, log_means, stays_by_exits
from tests.analysis.regression.mixed.plain import assert_same_posterior, declare_latent

# As the table of log cumulative hazards states it.
SPLINE_ERROR = 1e-6


def test_the_weibull_is_a_censored_regression_for_each_exit(few_hens):
    [model] = make_plan(few_hens, SurvivalSpec(formula=FORMULA, family="weibull")).models
    rows, predictor = stays_by_exits(few_hens), model.cells.predictor
    times_s = rows["duration_s"].to_numpy()

    with pm.Model() as twin:
        latent = declare_latent(model.priors)
        shape = pt.exp(latent[predictor.size :])[rows.groupby("behaviour").ngroup().to_numpy()]
        scale = pt.exp(log_means(rows, predictor, latent) - pt.gammaln(1 + 1 / shape))
        cut_off_s = np.where(rows["taken"], np.inf, times_s)
        pm.Censored("stays", pm.Weibull.dist(shape, scale), None, cut_off_s, observed=times_s)

    assert_same_posterior(twin, model.shape.problem(model.cells), model.priors)


@pytest.mark.parametrize("family", ["gamma", "lognormal"])
def test_a_tabulated_family_is_a_censored_regression_for_each_exit(few_hens, family):
    [model] = make_plan(few_hens, SurvivalSpec(formula=FORMULA, family=family)).models
    rows, predictor = stays_by_exits(few_hens), model.cells.predictor
    times_s, taken = rows["duration_s"].to_numpy(), rows["taken"].to_numpy()

    with pm.Model() as twin:
        latent = declare_latent(model.priors)
        shape = pt.exp(latent[predictor.size :])[rows.groupby("behaviour").ngroup().to_numpy()]
        centre = log_means(rows, predictor, latent)
        if family == "gamma":
            law = pm.Gamma.dist(shape, shape / pt.exp(centre))
        else:
            law = pm.LogNormal.dist(centre, shape)
        stays = pm.Censored("stays", law, None, np.where(taken, np.inf, times_s), observed=times_s)

    # Only an exit not taken reads the table. Its term is -H, and e in log H is e H in that.
    error = -SPLINE_ERROR * twin.logp(stays, sum=False)[0][~taken].sum()
    assert_same_posterior(twin, model.shape.problem(model.cells), model.priors, error)


def test_the_free_shape_is_a_poisson_regression_for_each_exit_and_bin(few_hens):
    dataset = replace(few_hens, column_kinds=few_hens.column_kinds | {"wind": "category"})
    [model] = make_plan(dataset, SurvivalSpec(treatment=["wind"])).models
    rows, cells, terms = stays_by_exits(few_hens), model.cells, model.shape.terms
    assert {"bends", "curves", "tilts"} <= {it.name.split()[0] for it, _ in terms.spans(0)}
    keys = cells.profiles.iloc[cells.stay_profile[rows["stay"]]].reset_index(drop=True)
    keys["transition"] = rows["transition"]
    own_exit = pd.Index(terms.exits["transition"]).get_indexer(rows["transition"])
    own_cell = pd.MultiIndex.from_arrays([cells.profile, cells.transition]).get_indexer(
        pd.MultiIndex.from_arrays([cells.stay_profile[rows["stay"]], own_exit])
    )
    design = cells.design(own_cell).toarray()

    baselines = [model.shape.baselines[risk] for risk in keys["|risk"]]
    curves = np.array([it.curves for it in baselines])
    edges_s = np.array([np.r_[0, it.edges_s[1:-1], np.inf] for it in baselines])
    times_s = rows[["duration_s"]].to_numpy()
    at_risk_s = np.diff(np.minimum(edges_s, times_s))
    events = rows[["taken"]].to_numpy() & (edges_s[:, :-1] < times_s) & (times_s <= edges_s[:, 1:])

    with pm.Model() as twin:
        latent = declare_latent(model.priors)
        trends = latent[-len(terms.exits) :]
        log_hazard = trends[own_exit, None] * curves[:, 0]
        log_hazard -= pt.dot(design, latent[: cells.predictor.size])[:, None]
        for term, span in terms.spans(cells.predictor.size):
            applies = term.level_of(keys)[:, None] == term.level
            basis = curves[:, term.curve] * applies[..., None]
            log_hazard += (latent[span][:, None] * basis).sum(axis=1)
        seen = at_risk_s > 0
        expected = (at_risk_s * pt.exp(log_hazard))[seen]
        pm.Poisson("exits", expected, observed=events[seen].astype(int))

    assert_same_posterior(twin, model.shape.problem(cells), model.priors)
