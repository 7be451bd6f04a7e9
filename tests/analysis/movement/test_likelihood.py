"""The compiled flight likelihood against SciPy's densities and a sum over all paths."""

import itertools

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from analysis.movement.likelihood import FlightLikelihood
from analysis.movement.parameters import INITIAL, TRANSITION
from analysis.movement.recursions import draw_states, forward
from tests.gradients import assert_gradient

ERROR_M = 5


def random_case(seed, segments=(4, 1, 3)):
    rng = np.random.default_rng(seed)
    count = sum(segments)
    steps = pd.DataFrame(
        {
            "step_m": rng.choice([0, 1, 1, 1], count) * rng.uniform(2, 300, count),
            "turn_rad": rng.uniform(-np.pi, np.pi, count),
            "terrain": rng.normal(size=count),
            "altitude_start_m": rng.normal(500, 40, count),
            "altitude_end_m": rng.normal(500, 40, count),
        }
    )
    steps = steps.mask(rng.random(steps.shape) < 0.15)
    lows, highs = [-50, 20, 0.05, 4, 0.7, -1, 0.5], [50, 80, 0.9, 6, 3, 1, 2]
    table = np.vstack([rng.uniform(lows, highs, (5, 7)).T, rng.dirichlet(np.full(5, 3), 6)])
    return steps.assign(segment=np.repeat(range(len(segments)), segments)), table


def plain_densities(steps, table):
    climb, sd, rho, log_scale, shape, terrain_mean, terrain_sd = table[:7, :, None]
    lengths = steps["step_m"].to_numpy()
    weibull = scipy.stats.weibull_min(shape, scale=np.exp(log_scale))
    limit = np.fmax(1, steps["step_m"][lengths > 0].min())
    climbs = (steps["altitude_end_m"] - steps["altitude_start_m"]).to_numpy()
    streams = [
        scipy.stats.norm.pdf(climbs, climb, np.sqrt(sd**2 + 2 * ERROR_M**2)),
        scipy.stats.wrapcauchy.pdf(steps["turn_rad"].to_numpy() % (2 * np.pi), rho),
        np.where(lengths == 0, weibull.cdf(limit), weibull.pdf(np.maximum(lengths, 1e-9))),
        scipy.stats.norm.pdf(steps["terrain"].to_numpy(), terrain_mean, terrain_sd),
    ]
    return np.nanprod(streams, axis=0)


def enumerate_paths(densities, table):
    paths = np.array(list(itertools.product(range(5), repeat=densities.shape[1])))
    switches = table[TRANSITION][paths[:, :-1], paths[:, 1:]].prod(axis=1)
    emitted = densities[paths, np.arange(paths.shape[1])].prod(axis=1)
    return paths, table[INITIAL][paths[:, 0]] * switches * emitted


@given(st.integers(0, 10_000))
def test_likelihood_probabilities_and_viterbi_match_all_paths_enumerated(seed):
    steps, table = random_case(seed)
    likelihood = FlightLikelihood(steps, ERROR_M)
    value, _ = likelihood(table.ravel())
    smoothed = likelihood.probabilities(table)
    densities, expected = plain_densities(steps, table), 0
    for rows in steps.groupby("segment").indices.values():
        paths, weights = enumerate_paths(densities[:, rows], table)
        expected += np.log(weights.sum())
        marginals = [np.bincount(states, weights) / weights.sum() for states in paths.T]
        np.testing.assert_allclose(smoothed[:, rows].T, marginals, atol=1e-10)
        assert likelihood.likeliest_path(table)[rows].tolist() == paths[weights.argmax()].tolist()
    assert value == pytest.approx(expected, rel=1e-10)


@given(st.integers(0, 10_000))
def test_the_gradient_matches_finite_differences(seed):
    steps, table = random_case(seed)
    assert_gradient(FlightLikelihood(steps, ERROR_M), table.ravel())


def test_a_long_segment_with_wild_values_does_not_underflow():
    steps, table = random_case(1, segments=(50_000,))
    steps.loc[100, ["step_m", "altitude_end_m"]] = 1e5, 1e4
    likelihood = FlightLikelihood(steps, ERROR_M)
    value, gradient = likelihood(table.ravel())
    assert np.isfinite([value, *gradient]).all()
    np.testing.assert_allclose(likelihood.probabilities(table).sum(axis=0), 1)


def test_drawn_paths_follow_the_enumerated_posterior():
    steps, table = random_case(2, segments=(3,))
    copies = 100_000
    densities, bounds = np.tile(plain_densities(steps, table), copies), np.arange(copies + 1) * 3
    filtered, drawn = np.empty_like(densities), np.empty(3 * copies, np.int8)
    chain = (table[TRANSITION], tuple(table[INITIAL]), bounds)
    forward(filtered, np.empty(3 * copies), densities, *chain)
    uniforms = np.random.default_rng(0).random(3 * copies)
    draw_states(drawn, filtered, table[TRANSITION], bounds, uniforms)
    counts = np.bincount(drawn.reshape(-1, 3) @ [25, 5, 1], minlength=125)
    _, weights = enumerate_paths(plain_densities(steps, table), table)
    expected = copies * weights / weights.sum()
    assert (np.abs(counts - expected) < 4.5 * np.sqrt(expected) + 2).all()
