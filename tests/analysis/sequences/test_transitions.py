import numpy as np
import pytest
import scipy.stats
from scipy.special import expit

from analysis.sequences.population.beta_binomial import draw_means
from analysis.sequences.transitions import by_enclosure, count_switches, population_transitions


def test_switches_are_counted_within_segments_only():
    animals, segments = np.array([0, 0, 0, 0, 1, 1]), np.array([0, 0, 1, 1, 2, 2])
    counts = count_switches(np.array([[0, 1, 0, 0, 1, 0]], np.int8), animals, segments, 2)
    assert counts.tolist() == [[[[1, 1], [0, 0]], [[0, 0], [1, 0]]]]


def test_animals_weigh_equally_within_their_colony():
    calm, restless = [[9900, 100], [100, 100]], [[700, 300], [300, 300]]
    [[colony, alone]] = by_enclosure(np.array([[calm, restless, calm]]), np.array([0, 0, 1]))
    assert colony[0, 1] / colony[0].sum() == pytest.approx((0.01 + 0.3) / 2, abs=0.001)
    assert alone.tolist() == calm


def test_the_grid_agrees_with_importance_sampling_from_the_prior():
    events, chances = np.array([3, 30, 0, 12, 9]), np.array([50, 120, 8, 200, 40])
    rng = np.random.default_rng(1)
    means, variances = rng.beta(0.5, 0.5, (200_000, 1)), rng.normal(size=(200_000, 1)) ** 2
    shapes = 1 / (variances * (1 - means)), 1 / (variances * means)
    weights = np.exp(scipy.stats.betabinom.logpmf(events, chances, *shapes).sum(axis=1))
    weights[variances[:, 0] < 1e-8] = 0  # Rounding swamps such shapes.
    marks = [0.025, 0.5, 0.975]
    plain = np.quantile(means[:, 0], marks, weights=weights, method="inverted_cdf")
    draws = draw_means(events[None], chances[None], 1, 4000, rng)
    np.testing.assert_allclose(np.quantile(draws, marks), plain, rtol=0.05)


@pytest.mark.parametrize("chances", [[200] * 10, [20_000] + [100] * 7, [15] * 60])
def test_intervals_hold_the_populations_mean(chances):
    rng, chances = np.random.default_rng(2), np.array([chances])
    truth, held = expit(rng.normal(-2, 0.5, 10**6)).mean(), []
    for _ in range(300):
        events = rng.binomial(chances, expit(rng.normal(-2, 0.5, chances.shape)))
        lower, upper = np.quantile(draw_means(events, chances, 1, 400, rng), [0.025, 0.975])
        held.append(lower < truth < upper)
    assert 0.91 <= np.mean(held) <= 0.99


def test_rows_add_up_to_one_with_switches_and_states_that_were_never_seen():
    counts = np.tile([[90, 10, 0], [8, 50, 0], [0, 0, 0]], (2, 5, 1, 1))
    table = population_transitions(counts, 1, np.random.default_rng(3))
    matrix, upper = (table[name].reshape(3, 3) for name in ("probability", "upper"))
    np.testing.assert_allclose(matrix.sum(axis=1), 1)
    assert matrix[0, 1] == pytest.approx(0.1, abs=0.01)
    assert matrix[0, 2] < 0.002 < upper[0, 2] < 0.02
    assert upper[2, 2] > 0.9
