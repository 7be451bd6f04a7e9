import numpy as np
import pandas as pd
import pytest
import scipy.special
import scipy.stats

import analysis
import tracks
from analysis.inference.backend import smoothed_log_weights
from analysis.models.budget.share_model import marginal_log_likelihood

EFFECT = 1.0


@pytest.fixture(scope="module")
def scans(tmp_path_factory):
    """Diet moves the log odds of resting, against feeding; sex does nothing."""
    rng, rows = np.random.default_rng(0), []
    for animal in range(24):
        own = rng.normal(0, 0.3) + EFFECT * (animal % 2 - 0.5)
        for day in range(4):
            resting = scipy.special.expit(own + rng.normal(0, 0.3))
            seen = rng.choice(
                ["rest", "feed", "away"], 60, p=[0.8 * resting, 0.8 - 0.8 * resting, 0.2]
            )
            facts = (f"a{animal}", f"a{animal}-{day}", "xy"[animal % 2], "fm"[animal // 12])
            rows += [(*facts, 60 * scan, behaviour) for scan, behaviour in enumerate(seen)]
    path = tmp_path_factory.mktemp("scans") / "scans.csv"
    columns = ["animal", "observation", "diet", "sex", "time", "behaviour"]
    pd.DataFrame(rows, columns=columns).to_csv(path, index=False)
    return tracks.read(path, options=tracks.ReadOptions(layout="scans"))


def test_a_true_effect_is_found_and_ranked_and_an_absent_one_is_not(scans):
    spec = analysis.BudgetSpec(
        formula="diet + sex + (1|animal)", without=["Away"], candidate=["sex"]
    )
    result = analysis.fit(scans, spec)
    assert result.summary["verdict"] == "converged"
    contrasts = result.tables["contrasts"].set_index(["state", "variable"])
    diet, sex = contrasts.loc["rest", "diet"], contrasts.loc["rest", "sex"]
    assert 0 < diet["lower"] < 2 * scipy.special.expit(EFFECT / 2) - 1 < diet["upper"]
    assert sex["lower"] < 0 < sex["upper"]
    worse = result.tables["candidates"].query("state == 'rest' and rank == 2").iloc[0]
    assert worse["formula"] == "sex"
    assert worse["difference"] < -2 * worse["difference_se"]
    assert len(result.tables["random_effects"]) == 2 * 24


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"without": ["sleep"]}, "no state 'sleep'"),
        ({"without": ["rest", "feed"]}, "at least two states"),
        ({"formula": "breed"}, "no such column"),
        ({"step_s": 60}, "does not apply"),
    ],
)
def test_an_impossible_comparison_is_refused(scans, settings, cause):
    with pytest.raises(tracks.InputError, match=cause):
        analysis.fit(scans, analysis.BudgetSpec(**settings))


@pytest.mark.parametrize(("share", "size", "sd"), [(0.3, 20, 0.5), (0, 5, 1.5), (0.9, 3000, 0.8)])
def test_a_units_own_effect_is_integrated_out(share, size, sd):
    def integrand(at):
        log = size * (share * at - np.logaddexp(0, at))
        return log + scipy.stats.norm.logpdf(at, -0.4, sd)

    grid = np.linspace(-12, 12, 200_001)
    expected = scipy.special.logsumexp(integrand(grid)) + np.log(grid[1] - grid[0])
    found = marginal_log_likelihood(*(np.array([each]) for each in (-0.4, sd, share, size)))
    assert found == pytest.approx(expected, abs=2e-3)


def test_importance_sampling_gives_a_normal_means_exact_leave_one_out_densities():
    rng = np.random.default_rng(0)
    values = rng.normal(size=12)
    means = rng.normal(values.mean(), 12**-0.5, 8000)
    log_likelihoods = scipy.stats.norm.logpdf(values[:, None], means)
    log_weights, _ = smoothed_log_weights(log_likelihoods)
    exact = scipy.stats.norm.logpdf(values, (values.sum() - values) / 11, np.sqrt(1 + 1 / 11))
    found = scipy.special.logsumexp(log_weights + log_likelihoods, axis=1)
    np.testing.assert_allclose(found, exact, atol=0.03)
