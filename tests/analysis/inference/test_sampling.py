import numpy as np
import pandas as pd
import pytest
import scipy.stats

from analysis.inference.diagnostics import diagnose
from analysis.inference.sampling import sample

LABELS = pd.DataFrame({"parameter": "x", "level": ["a", "b"], "free": True})


class LogGamma:
    """Skewed, with known quantiles; `shift` puts a chain in another mode."""

    size = 2

    def __init__(self, shift=0):
        self.shift = shift

    def log_density(self, position):
        return (3 * position - np.exp(position)).sum(), 3 - np.exp(position)

    def gibbs_step(self, position, rng, keep):
        return np.exp(position) + self.shift

    def forget(self):
        pass


def run(shifts=(0, 0, 0, 0), limit_s=60, seed=1, report=lambda progress: None):
    targets = [LogGamma(shift) for shift in shifts]
    return sample(targets, LABELS, np.random.default_rng(seed), limit_s, report)


def test_the_sampler_finds_a_known_distribution():
    posterior = run()
    assert posterior.diagnosis.summary()["verdict"] == "converged"
    below = scipy.stats.gamma(3).cdf(np.quantile(posterior.of("x"), [0.1, 0.5, 0.9]))
    assert below == pytest.approx([0.1, 0.5, 0.9], abs=0.03)


class SkewedPair(LogGamma):
    """Near normal: the logs of two gammas, roughly standardised and then correlated."""

    shape, root = 30, np.array([[1, 0], [0.4, 0.9]]) / np.sqrt(30)

    def log_density(self, position):
        logs = self.root @ position
        return self.shape * (logs - np.exp(logs)).sum(), self.shape * (1 - np.exp(logs)) @ self.root

    def gibbs_step(self, position, rng, keep):
        return self.shape * np.exp(self.root @ position)


def test_quarter_turns_find_a_known_distribution(monkeypatch):
    monkeypatch.setattr("analysis.inference.sampling.FIRST_DRAWS", 2000)
    monkeypatch.delattr("analysis.inference.backend.NoUTurn")  # It must not come to the rescue.
    targets, rng = [SkewedPair() for _ in range(4)], np.random.default_rng(1)
    posterior = sample(targets, LABELS, rng, 300, lambda progress: None)
    assert posterior.diagnosis.summary()["verdict"] == "converged"
    draws, chances = posterior.of("x"), [0.025, 0.1, 0.5, 0.9, 0.975]
    for column in draws.T:
        found = scipy.stats.gamma(30).cdf(np.quantile(column, chances))
        assert found == pytest.approx(chances, abs=0.02)
        assert column.std() == pytest.approx(np.sqrt(30), rel=0.04)
    assert abs(np.corrcoef(draws.T)[0, 1]) < 0.05


def test_the_no_u_turn_sampler_finds_it_too(monkeypatch):
    monkeypatch.setattr("analysis.inference.sampling._TRIES", ((0.95, True),))
    test_the_sampler_finds_a_known_distribution()


class Stretched(LogGamma):
    """A normal far from the standard one that the sampler is promised."""

    centre, covariance = np.array([3.0, -1]), np.array([[16, 1.14], [1.14, 0.09]])

    def log_density(self, position):
        gradient = np.linalg.solve(self.covariance, self.centre - position)
        return gradient @ (position - self.centre) / 2, gradient

    def gibbs_step(self, position, rng, keep):
        return position


def test_a_poor_approximation_is_mended_in_the_warm_up():
    rng = np.random.default_rng(1)
    posterior = sample([Stretched() for _ in range(4)], LABELS, rng, 60, lambda progress: None)
    assert np.cov(posterior.of("x").T) == pytest.approx(Stretched.covariance, rel=0.12)
    assert posterior.statistics["n_steps"].mean() < 3
    assert posterior.diagnosis.table["ess"].min() > 0.4 * posterior.diagnosis.draws


class Funnel(LogGamma):
    """Neal's: the second's log variance is the first, which is standard normal."""

    def log_density(self, position):
        log_variance, value = position
        pull = value * np.exp(-log_variance)
        gradient = np.array([-log_variance - 0.5 + value * pull / 2, -pull])
        return -(log_variance**2 + log_variance + value * pull) / 2, gradient

    def gibbs_step(self, position, rng, keep):
        return np.array([position[0], position[1] * np.exp(-position[0] / 2)])


def test_the_neck_of_a_funnel_is_reached(monkeypatch):
    monkeypatch.setattr("analysis.inference.sampling.FIRST_DRAWS", 4000)
    rng = np.random.default_rng(1)
    posterior = sample([Funnel() for _ in range(4)], LABELS, rng, 300, lambda progress: None)
    chances = np.array([0.025, 0.1, 0.5, 0.9, 0.975])
    for column in posterior.of("x").T:
        found = scipy.stats.norm.cdf(np.quantile(column, chances))
        assert found == pytest.approx(chances, abs=0.015)


class LongTail(LogGamma):
    """Student's t with 4 degrees of freedom, as a mean has where five animals give its SD."""

    def log_density(self, position):
        return -2.5 * np.log1p(position**2 / 4).sum(), -5 * position / (4 + position**2)

    def gibbs_step(self, position, rng, keep):
        return position


def test_a_long_tail_is_followed_far_enough_for_every_seed():
    for seed in range(4):
        targets, rng = [LongTail() for _ in range(4)], np.random.default_rng(seed)
        posterior = sample(targets, LABELS, rng, 300, lambda progress: None, has_long_tails=True)
        limits = np.quantile(np.abs(posterior.of("x")), 0.95, axis=0)
        assert limits == pytest.approx(scipy.stats.t.ppf(0.975, 4), rel=0.1)


def test_a_run_that_has_converged_is_kept_however_slow_it_was(monkeypatch):
    usual = run().draws
    monkeypatch.setattr("analysis.inference.sampling._LEAST_WORTH", 100)
    assert np.array_equal(run().draws, usual)


def test_a_seed_fixes_the_draws():
    assert np.array_equal(run().draws, run().draws)
    assert not np.array_equal(run().draws[:, :20], run(seed=2).draws[:, :20])


def test_chains_that_disagree_are_doubtful():
    summary = run(shifts=(0, 0, 0, 5), limit_s=2).diagnosis.summary()
    assert summary["verdict"] == "doubtful"
    assert "disagree" in summary["reasons"][0]


def test_running_out_of_time_is_doubtful():
    assert run(limit_s=1e-3).diagnosis.summary()["verdict"] == "doubtful"


def test_progress_has_a_time_estimate():
    reports = []
    run(report=reports.append)
    assert reports[0].seconds_left > 0
    assert 0 < reports[0].fraction < reports[-1].fraction < 1


@pytest.mark.parametrize(("spread", "divergences"), [(0, 0), (1, 40)])
def test_stuck_or_divergent_chains_never_pass(spread, divergences):
    draws = np.random.default_rng(0).normal(size=(4, 1000, 1))
    assert diagnose(draws, ["x"], 0).reasons() == []
    assert diagnose(draws * spread, ["x"], divergences).summary()["verdict"] == "doubtful"
