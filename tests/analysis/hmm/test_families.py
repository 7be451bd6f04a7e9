"""Every family against its own CDF, and a fit with families from outside the packages."""

import importlib
import subprocess
import sys

import numpy as np
import pytest
import scipy.stats
from pydantic import ValidationError

import analysis
import tracks
from analysis import ApplySpec, MovementSpec
from analysis.hmm.families import von_mises
from analysis.hmm.families.family import Scaling
from analysis.hmm.families.registry import FAMILIES, family_named, register
from analysis.models.movement.simulation import MovementTruth, simulate_walks
from tests.gradients import assert_gradient
from tests.product import ROOT
from tracks.settings import choices_of

PLUGIN = "tests.plugins.toy_family"
BUILT_IN = ["normal", "gamma", "weibull", "lognormal", "von_mises", "wrapped_cauchy"]


@pytest.fixture
def plugin():
    before = list(FAMILIES)
    importlib.import_module(PLUGIN)
    yield
    FAMILIES[:] = before
    del sys.modules[PLUGIN]


@pytest.mark.parametrize("name", [*BUILT_IN, "wald", "logistic"])
def test_a_familys_density_is_the_slope_of_its_cdf_and_has_its_gradient(plugin, name):
    family, scaling, rng = family_named(name), Scaling(0.4, 1.3), np.random.default_rng(0)
    parameters, values = rng.normal(0, 0.4, (2, 3)), np.array([0.3, 1.1, np.nan, 2.9])
    data, table = np.array(family.data(values, scaling)), np.array(family.link(parameters, scaling))
    add, score = family.kernel.build()
    saved, weights, steps = np.empty((3, 4)), rng.random((3, 4)), slice(0, 4)

    def log_densities(table):
        total = np.full((3, 4), float(family.kernel.multiplies))
        add(total, saved, data, steps, table)
        return np.log(total) if family.kernel.multiplies else total

    def weighted(flat):
        own, gradient = flat.reshape(table.shape), np.zeros_like(table)
        value = (weights * log_densities(own)).sum()
        score(gradient, weights, saved, data, steps, own)
        return value, gradient.ravel()

    cdf = family.distribution(parameters, scaling).cdf
    slopes = (cdf(values + 1e-5) - cdf(values - 1e-5)) / 2e-5
    expected = np.where(np.isnan(values), 1, slopes)
    np.testing.assert_allclose(np.exp(log_densities(table)), expected, rtol=1e-5, atol=1e-9)
    assert_gradient(weighted, table.ravel())


def test_registered_families_are_offered(plugin):
    offered = ("gamma", "weibull", "lognormal", "wald")
    assert choices_of(MovementSpec.settings()["family"]) == offered
    assert MovementSpec.model_json_schema()["properties"]["family"]["enum"] == list(offered)
    assert "wald or logistic" in MovementSpec.settings()["stream"].description
    with pytest.raises(ValidationError, match="'von_mises' or 'wrapped_cauchy'"):
        MovementSpec(turn_family="wald")
    with pytest.raises(ValueError, match="already"):
        register(family_named("wald"))


def test_registered_families_are_fitted_saved_and_applied(plugin, tmp_path):
    rng = np.random.default_rng(1)
    truth = MovementTruth(
        step_mean_m=(20, 300),
        step_sd_m=(6, 90),
        turn_mean_rad=(3, 0),
        turn_concentration=(0.6, 5),
        mean_stay_steps=(8, 6),
    )
    fixes = simulate_walks(truth, 2, 300, rng)
    fixes["pitch"] = rng.logistic(np.where(fixes["true_state"] == "state_1", -4, 5), 2)
    fixes.to_csv(tmp_path / "walks.csv", index=False)
    dataset = tracks.read(tmp_path / "walks.csv", options=tracks.ReadOptions(crs="EPSG:32632"))

    result = analysis.fit(dataset, MovementSpec(family="wald", stream="pitch=logistic"))
    assert result.summary["verdict"] == "converged"
    assert {"step lengths (inverse Gaussian)", "pitch (logistic)"} < {*result.summary["measures"]}
    estimates = result.tables["parameters"].set_index("parameter")
    for name, true in [("step_mean_m", [20, 300]), ("pitch_mean", [-4, 5]), ("pitch_sd", 3.63)]:
        assert ((estimates["median"][name] - true).abs() < 3.5 * estimates["sd"][name]).all()

    again = analysis.fit(dataset, ApplySpec(), earlier=result.model)
    assert (again.tables["states"]["state"] == result.tables["states"]["state"]).mean() > 0.99
    FAMILIES.remove(family_named("wald"))
    with pytest.raises(tracks.InputError, match="no family 'wald'"):
        analysis.fit(dataset, ApplySpec(), earlier=result.model)


def test_specs_and_families_need_no_compiler():
    script = (
        f"import sys, analysis, {PLUGIN}; analysis.MovementSpec(family='wald').settings(); "
        "print({'numba', 'pymc', 'pytensor', 'scipy.special'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "set()\n"


@pytest.mark.parametrize("kappa", [0, 0.01, 1, 20, 45])
def test_the_tabulated_von_mises_cdf_is_scipys(kappa):
    angles = np.random.default_rng(1).vonmises(0, kappa / 4, 500)
    expected = scipy.stats.vonmises.cdf(angles, kappa + 1e-12)
    np.testing.assert_allclose(von_mises._centred_cdf(angles, kappa), expected, atol=1e-5)
