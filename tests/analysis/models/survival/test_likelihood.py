"""The compiled likelihoods against SciPy's distributions on a row for each stay and exit."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis import SurvivalSpec
from analysis.models.survival.answers.pointwise import log_likelihoods
from analysis.models.survival.answers.prediction import risks_of
from analysis.models.survival.hazards.parametric.exposures import find_exposures
from analysis.models.survival.hazards.parametric.families import (
    curve_of,
    log_cumulative,
    new_section,
)
from analysis.models.survival.hazards.parametric.likelihood import WeibullLikelihood
from analysis.models.survival.inference import Fitted
from analysis.models.survival.planning import make_plan
from tests.analysis.models.survival.plain import FAMILIES, FORMULA, distribution, expanded_rows
from tests.gradients import assert_gradient


def build(dataset, family="weibull", seed=0):
    [model] = make_plan(dataset, SurvivalSpec(formula=FORMULA, family=family)).models
    cells, names = model.cells, model.cells.predictor.fixed.names
    point = np.random.default_rng(seed).normal(0, 0.2, model.priors.size)
    point[: len(names)] += [8 * ("transition" in name) for name in names]
    likelihood = model.shape.problem(cells).likelihood_near(point)
    return SimpleNamespace(model=model, cells=cells, point=point, likelihood=likelihood)


def plain_terms(dataset, built, family="weibull"):
    rows, law = expanded_rows(dataset, built.cells, built.point, family)
    times = rows["duration_s"].to_numpy()
    with np.errstate(all="ignore"):
        return (
            rows,
            law,
            np.where(rows["taken"], law.logpdf(times) + np.log(times), law.logsf(times)),
        )


@given(st.sampled_from(FAMILIES[:3]), st.floats(-12, 4), st.floats(-1.5, 2))
def test_the_table_holds_each_familys_cumulative_hazard(family, log_time, log_shape):
    curve = curve_of(family)
    expected = -distribution(family, 0, np.exp(log_shape)).logsf(np.exp(log_time))
    found = log_cumulative(
        curve.spline,
        new_section(curve.spline),
        np.exp(curve.power * log_shape) * log_time,
        log_shape,
    )[0]
    assert np.exp(found) == pytest.approx(expected, rel=1e-6, abs=1e-12) or expected > 600


@pytest.mark.parametrize("family", FAMILIES)
def test_value_and_gradient_match_the_expanded_rows(few_hens, family):
    built = build(few_hens, family)
    expected = plain_terms(few_hens, built, family)[2].sum()
    assert built.likelihood(built.point)[0] == pytest.approx(expected, rel=1e-8)
    assert_gradient(built.likelihood, built.point)


@pytest.mark.parametrize("stray", [1.04, 3], ids=["by series", "stay by stay"])
@pytest.mark.parametrize("seed", range(3))
def test_the_weibull_is_exact_away_from_its_centre(few_hens, seed, stray):
    built = build(few_hens, seed=seed)
    cells, point = built.cells, built.point
    likelihood = WeibullLikelihood(cells, find_exposures(cells), np.exp(point[-5:]) * stray)
    assert likelihood(point)[0] == pytest.approx(plain_terms(few_hens, built)[2].sum(), rel=1e-9)
    assert_gradient(likelihood, point)


@pytest.mark.parametrize("family", FAMILIES)
def test_stays_are_conditional_on_lasting_their_minimum(few_hens, family):
    long = few_hens.where(few_hens.table["duration_s"] >= 100)
    built = build(replace(long, options={"min_bout": ["100s"]}), family)
    rows, law, terms = plain_terms(long, built, family)
    terms -= law.logsf(100)
    assert built.likelihood(built.point)[0] == pytest.approx(terms.sum(), rel=1e-8)
    assert_gradient(built.likelihood, built.point)

    fitted = Fitted(
        built.model.stays, built.cells, built.model.shape, None, built.point[:, None], None
    )
    expected = (
        pd.Series(terms - rows["taken"] * np.log(rows["duration_s"])).groupby(rows["stay"]).sum()
    )
    for risk in risks_of(fitted):
        found = log_likelihoods(fitted, risk, slice(None))[:, 0]
        np.testing.assert_allclose(found, expected[risk.stays.index], atol=1e-4)


@pytest.mark.parametrize("family", ["weibull", "gamma"])
def test_a_stay_of_zero_is_one_shorter_than_the_clocks_tick(few_hens, family):
    table = few_hens.table.assign(duration_s=few_hens.table["duration_s"] // 10 * 10)
    dataset = few_hens.with_frames(table=table).where(
        (table["duration_s"] > 0) | table["next"].notna()
    )
    assert (dataset.table["duration_s"] == 0).sum() > 10
    built = build(dataset, family)
    rows, law, terms = plain_terms(dataset, built, family)
    # The chance of leaving by this exit within one tick, exact for proportional hazards.
    hazard, zero = pd.Series(-law.logsf(10)), rows["duration_s"] == 0
    total = hazard.groupby(rows["stay"]).transform("sum")
    terms = np.where(zero, rows["taken"] * np.log(hazard / total * -np.expm1(-total)), terms)
    promised_error = (total[rows["taken"] & zero] ** 2 / 24).sum() + 1e-5
    assert built.likelihood(built.point)[0] == pytest.approx(terms.sum(), abs=promised_error)
    assert_gradient(built.likelihood, built.point)


@pytest.mark.parametrize("family", FAMILIES)
def test_far_tails_stay_finite(few_hens, family):
    built = build(few_hens, family)
    built.point[:11] -= 20
    value, gradient = built.likelihood(built.point)
    assert np.isfinite([value, *gradient]).all()
