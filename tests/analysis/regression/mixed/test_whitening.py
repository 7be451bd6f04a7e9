"""The sampler's view of a mixed model against SciPy's densities and a numerical Jacobian."""

import numpy as np
import pandas as pd
import pytest
import scipy.stats

from analysis import BudgetSpec
from analysis.core.progress import ignore
from analysis.models.budget.share_model import ShareProblem, design_for, fit_shares
from analysis.regression.formulas import parse_formula
from analysis.regression.mixed.inference import MixedTarget, Reporting
from analysis.regression.mixed.laplace import Laplace
from analysis.regression.mixed.problem import MixedPriors, prior_root
from analysis.regression.mixed.whitening import covariance_factor, to_model
from tests.gradients import assert_gradient


@pytest.mark.parametrize("dense_levels", [700, 8], ids=["exact blocks", "diagonal blocks"])
def test_the_density_is_the_models_times_the_jacobian(monkeypatch, dense_levels):
    monkeypatch.setattr("analysis.regression.mixed.factorisation._DENSE_LEVELS", dense_levels)
    rng = np.random.default_rng(0)
    columns = {
        name: rng.choice(list("pqrstu"[:count]), 90)
        for name, count in [("a", 3), ("g", 6), ("h", 4)]
    }
    units = pd.DataFrame(columns | {"x": rng.normal(size=90)})
    formula = parse_formula("a + s(x, k=5) + (0 + a|g) + (1 + x||h)")
    design = design_for(formula, units, residual=False)
    fixed, variances = design.predictor.fixed, design.predictor.variances(None)
    means = rng.normal(size=len(fixed.names))
    priors = MixedPriors(
        means, means, prior_root(fixed, np.full(len(means), 2.0)), variances, 4, 1.5
    )
    problem = ShareProblem(design.matrix, rng.uniform(size=90), np.full(90, 20.0))
    whitening, _ = Laplace(problem, priors).fit()
    target = MixedTarget(priors, whitening, problem, Reporting([], lambda latent: latent[:0], 1))

    def natural(position):
        """The latent vector, the SDs and the correlations."""
        latent = to_model(tuple(whitening), position)[0][: priors.size]
        return np.r_[latent, target.gibbs_step(position, rng, keep=False)]

    def plain_density(position):
        latent, sds, correlations = np.split(natural(position), [priors.size, priors.size + 6])
        matrix = np.eye(3)
        matrix[np.tril_indices(3, -1)] = matrix[np.triu_indices(3, 1)] = correlations
        effects = [latent[each.span] for each in variances]
        change = latent[:4] - means
        value = (
            problem(latent)[0] + scipy.stats.norm(0, 2).logpdf([*change, -change[1:3].sum()]).sum()
        )
        value += sum(scipy.stats.norm(0, sds[at]).logpdf(effects[at]).sum() for at in (0, 4, 5))
        covariance = matrix * np.outer(sds[1:4], sds[1:4])
        value += (
            scipy.stats.multivariate_normal(cov=covariance).logpdf(np.array(effects[1:4]).T).sum()
        )
        value += scipy.stats.t(4, scale=[each.scale for each in variances]).logpdf(sds).sum()
        slopes = [
            natural(position + it) - natural(position - it) for it in np.eye(target.size) * 1e-5
        ]
        return value + (1.5 - 1) * np.log(np.linalg.det(matrix)) + np.linalg.slogdet(slopes)[1]

    positions = rng.normal(size=(3, target.size))
    assert np.ptp([target.log_density(it)[0] - plain_density(it) for it in positions]) < 1e-4
    assert_gradient(target.log_density, positions[0])


def test_pooled_sds_and_heavy_tails_have_the_stated_density():
    rng = np.random.default_rng(0)
    units = pd.DataFrame({"a": rng.choice(list("pqr"), 90), "g": rng.choice(list("stuvwx"), 90)})
    design = design_for(parse_formula("0 + a + (0 + a||g)"), units, residual=False)
    variances, root = (
        design.predictor.variances(None, ["a"]),
        prior_root(design.predictor.fixed, np.ones(3)),
    )
    priors = MixedPriors(np.zeros(3), np.zeros(3), root, variances, sd_spread=0.4, heavy_rows=[1])
    problem = ShareProblem(design.matrix, rng.uniform(size=90), np.full(90, 20.0))
    whitening = Laplace(problem, priors).fit()[0]
    target = MixedTarget(priors, whitening, problem, Reporting([], lambda latent: latent[:0], 1))
    whitening = tuple(whitening)

    def plain_density(position):
        latent, logs = np.split(to_model(whitening, position)[0], [priors.size])
        value = problem(latent)[0] + scipy.stats.norm.logpdf(latent[[0, 2]]).sum()
        value += scipy.stats.t(3).logpdf([latent[1], np.exp(logs.mean())]).sum() + logs.mean()
        value += scipy.stats.norm(logs.mean(), 0.4).logpdf(logs).sum()
        value += scipy.stats.norm(0, np.exp(logs)).logpdf(latent[3:].reshape(3, 6).T).sum()
        slopes = [
            to_model(whitening, position + it)[0] - to_model(whitening, position - it)[0]
            for it in np.eye(target.size) * 1e-5
        ]
        return value + np.linalg.slogdet(slopes)[1]

    positions = rng.normal(size=(3, target.size))
    assert np.ptp([target.log_density(it)[0] - plain_density(it) for it in positions]) < 1e-4
    assert_gradient(target.log_density, positions[0])


def test_no_correlation_links_different_terms():
    factor = covariance_factor(np.array([0.0, 1, 2, 0.5]), np.array([0, 1, 1]))
    covariance = factor @ factor.T
    np.testing.assert_allclose(np.sqrt(covariance.diagonal()), np.exp([0, 1, 2]))
    assert covariance[0, 1:].tolist() == [0, 0]


def test_a_strong_correlation_and_a_curve_are_recovered():
    rng = np.random.default_rng(1)
    group, kind, x = rng.integers(60, size=900), rng.integers(2, size=900), rng.uniform(0, 6, 900)
    own = rng.multivariate_normal([0, 0], [[0.25, 0.32], [0.32, 0.64]], 60)
    shares = rng.binomial(30, 1 / (1 + np.exp(-own[group, kind] - np.sin(x)))) / 30
    units = pd.DataFrame({"g": group.astype(str), "a": np.array(["p", "q"])[kind], "x": x})
    design = design_for(parse_formula("a + s(x) + (0 + a|g)"), units, residual=False)
    mixed = fit_shares(design, shares, np.full(900, 30.0), BudgetSpec(), ignore).mixed
    assert not mixed.posterior.diagnosis.reasons()
    correlation = mixed.posterior.of("correlation")
    assert abs(correlation.mean() - 0.8) < 3 * correlation.std() < 0.25
    grid = pd.DataFrame({"a": "p", "x": np.linspace(0.2, 5.8, 20)})
    curve = design.predictor.encode(grid, []) @ mixed.latent.mean(axis=0)
    assert np.ptp(curve - np.sin(grid["x"])) < 0.2
