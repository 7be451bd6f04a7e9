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
from tracks.gps.geodesy import legs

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
    [setup] = prepare(haggis, MovementSpec(states=2)).setups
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


def test_an_oystercatcher_whose_tag_turns_hourly_keeps_states_that_follow_its_fixes(shared):
    dataset = tracks.read(shared / "gps/oystercatchers_movebank.csv")
    assert not advise(dataset)["suits_flight"]
    result = analysis.fit(dataset, MovementSpec())
    assert (result.summary["verdict"], result.summary["animals"]) == ("converged", 3)
    fixes = result.tables["fixes"].query("animal == '5515867' and time >= '2018-08-01'")
    fixes = fixes.sort_values("time", ignore_index=True)
    assert fixes["state"].notna().mean() > 0.99
    assert fixes["state"].value_counts(normalize=True).max() < 0.7
    far = legs(fixes)["length_m"] > 3000
    assert set(fixes["state"][far].dropna()) == {result.summary["states"][-1]}


@pytest.mark.thorough
def test_fishers_converge_with_their_time_at_rest(shared):
    result = analysis.fit(tracks.read(shared / "gps/fishers_movebank.csv.gz"), MovementSpec())
    assert (result.summary["verdict"], result.summary["animals"]) == ("converged", 8)
    coverage = result.tables["coverage"]
    assert np.average(coverage["covered"], weights=coverage["tracked_s"]) > 0.71
    assert result.tables["state_profiles"]["suggested_name"][0] == "staying put"
    assert result.tables["confusion"]["steps"].sum() > 500


def test_the_albatrosses_step_is_their_schedule(shared):
    dataset = tracks.read(shared / "gps/albatrosses_movebank.csv")
    assert tracks.summarise(dataset)["step_choices"][0]["step_s"] == 5400


def test_the_gannets_states_tell_flying_from_sitting(shared):
    result = analysis.fit(tracks.read(shared / "labelled/gannet_video.csv"), MovementSpec())
    assert result.summary["verdict"] == "converged"
    counts = result.tables["confusion"].pivot(index="state", columns="label", values="steps")
    assert counts.max(axis=1).sum() / counts.sum(axis=None) >= 0.92
