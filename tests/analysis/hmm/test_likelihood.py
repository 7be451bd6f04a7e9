"""The compiled likelihoods against SciPy's densities and a sum over all paths."""

import functools

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.hmm.chain.varying import simulate_states
from analysis.hmm.decoder import decode
from analysis.hmm.likelihood import Likelihood
from analysis.hmm.setup import Setup
from tests.analysis.hmm.cases import (
    flight_case,
    movement_case,
    path_chances,
    plain_densities,
    step_distribution,
)
from tests.gradients import assert_gradient

CASES = {
    "flight": flight_case,
    "flight with covariates": functools.partial(flight_case, driven=True),
    "flight with stays": functools.partial(flight_case, ages=(3, 2, 2, 4, 2)),
    "movement": movement_case,
    "covariates": functools.partial(movement_case, driven=True),
    "stays": functools.partial(movement_case, ages=(3, 2, 5)),
    "both": functools.partial(movement_case, ages=(2, 4, 3), driven=True),
}


@pytest.mark.parametrize("case", CASES)
@settings(max_examples=12)
@given(seed=st.integers(0, 10_000))
def test_likelihood_probabilities_and_viterbi_match_all_paths_enumerated(case, seed):
    setup, parameters = CASES[case](seed)
    likelihood, densities, expected = Likelihood(setup), plain_densities(setup, parameters), 0
    smoothed, forecasts = likelihood.probabilities(parameters), likelihood.forecasts(parameters)
    for rows in setup.steps.groupby("segment").indices.values():
        paths, chances, best_ages = path_chances(setup, parameters, rows)
        emitted = densities[paths, rows]
        weights = chances * emitted.prod(axis=1)
        before_last = chances * emitted[:, :-1].prod(axis=1)
        expected += np.log(weights.sum())
        marginals = [np.bincount(states, weights) / weights.sum() for states in paths.T]
        np.testing.assert_allclose(smoothed[:, rows].T, marginals, atol=1e-8)
        np.testing.assert_allclose(
            forecasts[:, rows[-1]],
            np.bincount(paths[:, -1], before_last) / before_last.sum(),
            atol=1e-8,
        )
        best = paths[(best_ages * emitted.prod(axis=1)).argmax()]
        assert likelihood.likeliest_path(parameters)[rows].tolist() == best.tolist()
    assert likelihood(parameters)[0] == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize("case", CASES)
@settings(max_examples=12)
@given(seed=st.integers(0, 10_000))
def test_the_gradient_matches_finite_differences(case, seed):
    setup, parameters = CASES[case](seed)
    assert_gradient(Likelihood(setup), parameters)


@pytest.mark.parametrize("case", CASES)
def test_a_long_segment_with_wild_values_does_not_underflow(case):
    setup, parameters = CASES[case](1, segments=(50_000,))
    setup.steps.loc[100, ["step_m", "altitude_end_m"]] = 1e5, 1e4
    value, gradient = Likelihood(setup)(parameters)
    assert np.isfinite([value, *gradient]).all()
    np.testing.assert_allclose(Likelihood(setup).probabilities(parameters).sum(axis=0), 1)


@pytest.mark.parametrize("case", [name for name in CASES if "flight" not in name])
def test_drawn_and_simulated_paths_follow_the_enumerated_ones(case):
    one, parameters = CASES[case](2, segments=(4,))
    copies, rng = 40_000, np.random.default_rng(0)
    steps = pd.concat([one.steps] * copies, ignore_index=True).assign(
        segment=np.arange(4 * copies) // 4
    )
    many = Setup(
        one.preset,
        one.rules,
        steps,
        one.switching,
        np.tile(one.streams.profiles, copies),
        np.tile(one.hints, copies),
    )
    paths, chances, _ = path_chances(one, parameters, np.arange(4))
    chain, streams = many.switching.chain(parameters), many.streams
    for drawn, weights in [
        (
            decode(many, parameters[None], rng).paths[0],
            chances * plain_densities(one, parameters)[paths, range(4)].prod(axis=1),
        ),
        (simulate_states(chain, streams.profiles, streams.bounds, rng.random(len(steps))), chances),
    ]:
        counts = np.bincount(drawn.reshape(-1, 4) @ [27, 9, 3, 1], minlength=81)
        expected = copies * weights / weights.sum()
        assert (np.abs(counts - expected) < 4.5 * np.sqrt(expected) + 2).all()


def test_the_long_run_matrix_is_what_a_long_simulation_shows():
    setup, parameters = CASES["both"](3)
    switching, count = setup.switching, 400_000
    path = simulate_states(
        switching.chain(parameters),
        np.full(count, 2),
        np.array([0, count]),
        np.random.default_rng(0).random(count),
    )
    seen = pd.crosstab(path[:-1], path[1:], normalize="index")
    np.testing.assert_allclose(
        seen,
        switching.average_transitions(
            parameters, switching.design @ switching.extras(parameters).effects
        )[2],
        atol=0.01,
    )


@pytest.mark.parametrize("seed", range(6))
def test_each_distribution_draws_what_its_cdf_says(seed):
    setup, parameters = movement_case(seed)
    table, rng = setup.switching.table(parameters), np.random.default_rng(seed)
    distributions = setup.preset.distributions(table)
    for distribution in distributions.values():
        values = distribution.draw(np.ones(20_000, int), rng)
        chances = distribution.cdf(values)[1] * np.where(values == 0, rng.random(len(values)), 1)
        assert scipy.stats.kstest(chances, "uniform").pvalue > 1e-4
    mean, sd, zero = setup.preset.report(table, table).reshape(7, -1, 1)[:3]
    expected = zero + (1 - zero) * step_distribution(setup.preset.step.family, mean, sd).cdf(
        [30, 90]
    )
    np.testing.assert_allclose(distributions["step_m"].cdf(np.array([30.0, 90])), expected)
