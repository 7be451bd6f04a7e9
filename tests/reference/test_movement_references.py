import numpy as np
import pytest
import scipy.optimize
import scipy.special

import analysis
import tracks
from analysis import MovementSpec
from analysis.hmm.likelihood import Likelihood
from analysis.models.hidden_states.inputs.advice import advise
from analysis.models.hidden_states.inputs.preparation import prepare

pytestmark = pytest.mark.reference
# moveHMM's estimates.
EMISSIONS = {
    "step_mean_m": [0.9977756, 5.009977],
    "step_sd_m": [0.4951516, 3.044708],
    "turn_mean_rad": [-3.109852, -0.3082705],
    "turn_concentration": [1.035834, 8.7682406],
}
LEAVING, FIRST = scipy.special.expit([-1.736618, -2.002033]), 0.06370589
CHAIN = [1 - LEAVING[0], LEAVING[0], LEAVING[1], 1 - LEAVING[1], FIRST, 1 - FIRST]


@pytest.fixture(scope="module")
def haggis(shared):
    return tracks.read(shared / "reference/haggis.csv")


def test_the_likelihood_at_movehmms_estimates_is_its_own(haggis):
    [setup] = prepare(haggis, MovementSpec())
    start = np.array([[-1, 1], [-0.5, -0.5], [-1, 3], [-0.03, -1]], float)
    table = scipy.optimize.fsolve(
        lambda it: setup.preset.report(it.reshape(4, 2), start) - np.ravel([*EMISSIONS.values()]),
        start,
    )
    assert Likelihood(setup)(np.append(table, CHAIN))[0] == pytest.approx(-3462.487, abs=5e-4)


def test_a_default_fit_covers_movehmms_estimates(haggis):
    result = analysis.fit(haggis, MovementSpec())
    table, published = result.tables["parameters"], np.append([*EMISSIONS.values()], CHAIN)
    assert result.summary["verdict"] == "converged"
    assert ((table["lower"] < published) & (published < table["upper"])).all()


def test_the_haggis_model_with_covariates_is_preferred(haggis):
    result = analysis.fit(haggis, MovementSpec(formula="temp + slope + I(slope^2)"))
    best, plain = result.tables["candidates"].to_dict("records")
    assert (result.summary["verdict"], best["shown"]) == ("converged", True)
    # moveHMM's AIC falls by 132, which is twice the gain to be expected on new data.
    assert -plain["difference"] == pytest.approx(66, abs=15)


def test_oystercatchers_are_offered_the_movement_model_and_converge(shared):
    dataset = tracks.read(shared / "gps/oystercatchers_movebank.csv")
    assert not advise(dataset)["suits_flight"]
    result = analysis.fit(dataset, MovementSpec())
    assert (result.summary["verdict"], result.summary["animals"]) == ("converged", 3)


def test_fishers_converge_and_none_is_left_out_in_silence(shared):
    dataset = tracks.read(shared / "gps/fishers_movebank.csv.gz")
    result = analysis.fit(dataset, MovementSpec(step_s="10min"))
    assert result.summary["verdict"] == "converged"
    animals = dataset.table["animal"]
    usual_s = (
        dataset.table["time"].groupby(animals).diff().dt.total_seconds().groupby(animals).median()
    )
    named = [name for name in usual_s.index if f"'{name}'" in " ".join(result.summary["notes"])]
    assert named == list(usual_s.index[usual_s > 12 * 60]) != []
    assert result.summary["animals"] == len(usual_s)
    assert result.tables["confusion"]["steps"].sum() > 500
