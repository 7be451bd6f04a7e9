"""The free shape's collapsed likelihood and answers, against sums and races stay by stay."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis import SurvivalSpec
from analysis.models.survival.answers.pointwise import log_likelihoods
from analysis.models.survival.answers.prediction import risks_of
from analysis.models.survival.hazards.free.baselines import BINS, find_baseline
from analysis.models.survival.inference import Fitted
from analysis.models.survival.planning import make_plan
from tests.gradients import assert_gradient


def build(dataset):
    dataset = replace(dataset, column_kinds=dataset.column_kinds | {"wind": "category"})
    [model] = make_plan(dataset, SurvivalSpec(treatment=["wind"])).models
    point = np.random.default_rng(0).normal(0, 0.1, model.priors.size)
    point[: len(model.priors.crude)] += model.priors.crude
    fitted = Fitted(model.stays, model.cells, model.shape, None, point[:, None], None)
    return model, point, fitted


def plain_log_likelihood(hazards, at, duration_s, way):
    """Of one stay, by integrating each exit's hazard along a fine grid."""
    baseline, floor_s = hazards.baseline, hazards.floor_s
    by_bin = hazards.rates[0, at, :, None] * hazards.of_exits[0]
    by_bin = by_bin * hazards.of_classes[0, hazards.own_class[at]]
    times_s = np.unique(np.r_[floor_s, duration_s, baseline.edges_s].clip(floor_s, duration_s))
    middles = np.digitize((times_s[1:] + times_s[:-1]) / 2, baseline.edges_s[1:-1])
    value = -by_bin[:, middles].sum(axis=0) @ np.diff(times_s)
    last = np.digitize(duration_s, baseline.edges_s[1:-1], right=True)
    return value + (np.log(by_bin[way, last]) if way >= 0 else 0)


@pytest.mark.parametrize("floor_s", [0, 100])
def test_value_and_gradient_match_the_sum_over_stays(few_hens, floor_s):
    long = few_hens.where(few_hens.table["duration_s"] >= floor_s)
    model, point, fitted = build(replace(long, options={"min_bout": [f"{floor_s}s"]}))
    total = 0
    for risk in risks_of(fitted):
        numbers = risk.stays.index.to_numpy()
        hazards = fitted.encode_stays(numbers).hazards(slice(0, len(numbers)), fitted.draws)
        expected = [
            plain_log_likelihood(hazards, at, *stay)
            for at, stay in enumerate(zip(risk.durations_s, risk.ways, strict=True))
        ]
        np.testing.assert_allclose(log_likelihoods(fitted, risk, slice(None))[:, 0], expected)
        total += sum(expected)
    likelihood = model.shape.problem(model.cells)
    assert likelihood(point)[0] == pytest.approx(total, rel=1e-7)
    assert_gradient(likelihood, point)


def test_the_curvature_is_the_gradients_slope(few_hens):
    model, point, _ = build(few_hens)
    likelihood = model.shape.problem(model.cells)
    step = 1e-5 * np.random.default_rng(1).normal(size=len(point))
    expected = (likelihood(point - step)[1] - likelihood(point + step)[1]) / 2
    np.testing.assert_allclose(likelihood.curvature(point) @ step, expected, atol=1e-8)


def test_answers_match_simulated_races_between_exits(few_hens):
    _, _, fitted = build(few_hens)
    risk = next(risk for risk in risks_of(fitted) if risk.state == "nest")
    hazards = fitted.encode_stays(risk.stays.index.to_numpy()[:2]).hazards(
        slice(0, 2), fitted.draws
    )
    outcome = hazards.outcome(np.ones(2), risk.times_s)
    waits = hazards.draw_waits_s(40_000, np.random.default_rng(0)).reshape(80_000, -1)
    stay, winner = waits.min(axis=1), waits.argmin(axis=1)
    assert outcome.survival[0] == pytest.approx((stay[:, None] > risk.times_s).mean(0), abs=0.006)
    assert outcome.incidence[0, :, -1] == pytest.approx(np.bincount(winner) / 80_000, abs=0.006)
    commonest = np.bincount(winner).argmax()
    for found, summary in [(outcome.mean_s(), np.mean), (outcome.median_s(), np.median)]:
        expected = [summary(stay), summary(stay[winner == commonest])]
        assert [found[0][0], found[1][0, commonest]] == pytest.approx(expected, rel=0.025)


@given(st.lists(st.sampled_from([0.0, 1.0, 2.0]) | st.floats(1, 1e6), min_size=1, max_size=60))
def test_any_stays_give_rising_bins_and_finite_curves(durations_s):
    baseline = find_baseline(pd.Series(durations_s), 0, 1)
    assert len(baseline.edges_s) == BINS + 1
    assert (np.diff(baseline.edges_s) > 0).all()
    assert np.isfinite(baseline.curves).all()
    spent_s = baseline.time_in_bins_s(np.array(durations_s))
    np.testing.assert_allclose(spent_s.sum(axis=1), durations_s)
