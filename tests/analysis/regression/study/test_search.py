import numpy as np

from analysis.regression.study.search import survive_search


def test_chance_names_an_effect_in_one_search_in_twenty_however_contrasts_are_related():
    rng, pairs = np.random.default_rng(0), np.triu_indices(6, 1)

    def names_any():
        draws = rng.normal(size=6) + rng.normal(size=(500, 6))
        return survive_search(draws[:, pairs[0]] - draws[:, pairs[1]], np.ones(15, bool)).any()

    assert 0.035 < np.mean([names_any() for _ in range(1500)]) < 0.07


def test_only_searched_contrasts_that_vary_can_be_clear():
    draws = np.random.default_rng(0).normal([6, 6, 2.1, 0, 0, 1], [1, 1, 1, 1, 1, 0], (2000, 6))
    clear = survive_search(draws, np.array([True, False, True, True, True, True]))
    assert clear.tolist() == [True, False, False, False, False, False]


def test_a_long_tail_away_from_zero_casts_no_doubt():
    rng = np.random.default_rng(0)
    draws = np.c_[1 + rng.lognormal(0, 1.2, 1000), rng.normal(size=(1000, 9))]
    assert survive_search(draws, np.ones(10, bool)).tolist() == [True] + [False] * 9
