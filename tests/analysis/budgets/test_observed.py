import numpy as np

from analysis.budgets.observed import shares_with_intervals


def test_intervals_cover_the_populations_share():
    rng, truth = np.random.default_rng(0), np.array([0.6, 0.3, 0.1])
    studies = [shares_with_intervals(600 * rng.dirichlet(8 * truth, 12)) for _ in range(500)]
    covered = np.mean([(s["lower"] <= truth) & (truth <= s["upper"]) for s in studies], axis=0)
    assert ((covered > 0.92) & (covered < 0.99)).all()
