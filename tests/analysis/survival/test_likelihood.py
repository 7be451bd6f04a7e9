"""The collapsed likelihood against SciPy's Weibull on a row for each stay and exit."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import scipy.special
import scipy.stats

from analysis import SurvivalSpec
from analysis.mixed.laplace import Laplace
from analysis.mixed.whitening import pull_back, to_model
from analysis.survival.cells import collapse
from analysis.survival.exposures import find_exposures
from analysis.survival.likelihood import WeibullLikelihood
from analysis.survival.priors import scale_priors
from analysis.survival.problem import SurvivalProblem
from analysis.survival.stays import select_stays
from tests.gradients import assert_gradient

SPEC = SurvivalSpec(formula="0 + transition + wind + (1|hen) + (1|hen:date) + (1|pen:transition)")


def build(dataset, seed):
    cells = collapse(select_stays(dataset, SPEC))
    rng = np.random.default_rng(seed)
    point = rng.normal(0, 0.2, cells.effect_count + 5)
    point[: len(cells.design.names)] += [8 * ("transition" in name) for name in cells.design.names]
    return cells, point


def expanded_log_likelihood(dataset, cells, point, resolution_s=None):
    stays = dataset.table.join(dataset.covariates[["wind", "hen", "date", "pen"]])
    exits = stays[["behaviour", "next"]].dropna().drop_duplicates().rename(columns={"next": "exit"})
    rows = stays.reset_index(names="stay").merge(exits)
    rows["transition"] = rows["behaviour"] + ">" + rows["exit"]
    coefficients = pd.Series(point[: len(cells.design.names)], cells.design.names)
    log_mean = ("transition[" + rows["transition"] + "]").map(coefficients)
    log_mean += coefficients["wind"] * rows["wind"].astype(float)
    for name, span in cells.groupings.items():
        log_mean += point[span][rows.groupby(name.split(":")).ngroup()]
    shape = np.exp(point[cells.effect_count :])[rows.groupby("behaviour").ngroup()]
    weibull = scipy.stats.weibull_min(
        shape, scale=np.exp(log_mean) / scipy.special.gamma(1 + 1 / shape)
    )

    times, taken = rows["duration_s"].to_numpy(), (rows["exit"] == rows["next"]).to_numpy()
    with np.errstate(all="ignore"):
        terms = np.where(taken, weibull.logpdf(times) + np.log(times), weibull.logsf(times))
    if resolution_s:
        # The exact chance of leaving by this exit within one tick; a state has one shape.
        hazard = pd.Series(-weibull.logsf(resolution_s))
        total = hazard.groupby(rows["stay"]).transform("sum")
        terms = np.where(times == 0, taken * np.log(hazard / total * -np.expm1(-total)), terms)
        promised_error = (total[taken & (times == 0)] ** 2 / 24).sum()
        return pytest.approx(terms.sum(), abs=promised_error)
    return pytest.approx(terms.sum(), rel=1e-9)


@pytest.mark.parametrize("stray", [1, 1.04, 3], ids=["at the centre", "by series", "stay by stay"])
@pytest.mark.parametrize("seed", range(3))
def test_value_and_gradient_match_the_expanded_rows(few_hens, seed, stray):
    cells, point = build(few_hens, seed)
    likelihood = WeibullLikelihood(cells, find_exposures(cells), np.exp(point[-5:]) * stray)
    expected = expanded_log_likelihood(few_hens, cells, point)
    assert likelihood(point)[0] == expected
    assert_gradient(likelihood, point)


def test_a_stay_of_zero_is_one_shorter_than_the_clocks_tick(few_hens):
    table = few_hens.table.assign(duration_s=few_hens.table["duration_s"] // 10 * 10)
    dataset = replace(few_hens, table=table)
    assert (table["duration_s"] == 0).sum() > 10
    cells, point = build(dataset, 0)
    likelihood = WeibullLikelihood(cells, find_exposures(cells), np.exp(point[-5:]))
    expected = expanded_log_likelihood(dataset, cells, point, resolution_s=10)
    assert likelihood(point)[0] == expected


def test_far_tails_stay_finite(few_hens):
    cells, point = build(few_hens, 0)
    point[: len(cells.design.names)] -= 20
    value, gradient = WeibullLikelihood(cells, find_exposures(cells), np.ones(5))(point)
    assert np.isfinite([value, *gradient]).all()


@pytest.mark.parametrize("dense_levels", [700, 8], ids=["exact blocks", "diagonal blocks"])
def test_whitening_has_the_right_jacobian_and_gradient(few_hens, monkeypatch, dense_levels):
    monkeypatch.setattr("analysis.mixed.factorisation._DENSE_LEVELS", dense_levels)
    stays = select_stays(few_hens, SPEC)
    cells = collapse(stays)
    whitening, _ = Laplace(SurvivalProblem(cells), scale_priors(stays, cells, SPEC.priors)).fit()
    size = len(whitening.mode) + len(whitening.log_sds)
    slope, *positions = np.random.default_rng(0).normal(size=(3, size))

    def excess_over_numerical_jacobian(position):
        columns = [
            to_model(whitening, position + step)[0] - to_model(whitening, position - step)[0]
            for step in np.eye(size) * 1e-5
        ]
        return to_model(whitening, position)[1] - np.linalg.slogdet(columns)[1]

    def linear_density(position):
        point, log_jacobian, tape = to_model(whitening, position)
        return slope @ point + log_jacobian, pull_back(whitening, slope, tape)

    first, second = map(excess_over_numerical_jacobian, positions)
    assert first == pytest.approx(second, abs=1e-5)
    assert_gradient(linear_density, positions[0])
