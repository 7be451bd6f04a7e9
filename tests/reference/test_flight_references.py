import json

import numpy as np
import pandas as pd
import pytest

import analysis
import tracks
from analysis import BudgetSpec, FlightSpec
from analysis.core.progress import ignore
from analysis.hmm.chain.switching import Switching
from analysis.hmm.estimation.modes import approximate_posterior
from analysis.hmm.estimation.sampling import infer
from analysis.hmm.setup import Setup
from analysis.models.budget.share_model import design_for, fit_shares
from analysis.models.flight.preset import Flight
from analysis.models.flight.priors import FlightPriors
from analysis.models.flight.simulation import EAGLES
from analysis.models.hidden_states.inputs.preparation import flight_steps
from analysis.regression.formulas import parse_formula
from tests.analysis.recovery import assert_recovers_flight, share_classified_rightly
from tests.product import ethostate
from tracks.gps.steps.rules import PAPER_RULES, StepRules

pytestmark = pytest.mark.reference


@pytest.mark.thorough
def test_the_full_eagle_study_is_recovered(shared, tmp_path):
    eagles = shared / "simulated/eagles.csv"
    run = ethostate("fit", "flight", eagles, "--column", "terrain=hsp", "--out", tmp_path)
    assert (run.returncode, run.stderr) == (0, "")
    assert json.loads((tmp_path / "summary.json").read_text())["verdict"] == "converged"
    assert (
        share_classified_rightly(pd.read_csv(tmp_path / "states.csv"), pd.read_csv(eagles)) >= 0.95
    )
    assert_recovers_flight(pd.read_csv(tmp_path / "parameters.csv"), EAGLES)

    run = ethostate(
        "apply", tmp_path, eagles, "--column", "terrain=hsp", "--out", tmp_path / "again"
    )
    assert (run.returncode, run.stderr) == (0, "")
    first, again = (pd.read_csv(it / "states.csv") for it in (tmp_path, tmp_path / "again"))
    assert (first["state"] == again["state"]).mean() > 0.995


def test_the_posterior_agrees_with_stan(shared, monkeypatch):
    # Enough draws that Monte Carlo error is small beside the tolerances.
    monkeypatch.setattr("analysis.inference.sampling.FIRST_DRAWS", 2000)
    steps = pd.read_csv(shared / "simulated/eagle_steps.csv")
    stan = pd.read_csv(shared / "simulated/eagle_steps_stan.csv", index_col=[0, 1])
    setup = Setup(Flight(priors=FlightPriors(), has_terrain=True), PAPER_RULES, steps, Switching(5))
    rng = np.random.default_rng(1)
    posterior, ours = infer(approximate_posterior(setup, False, rng, ignore), rng, 840, ignore)

    labels = pd.MultiIndex.from_frame(posterior.labels[["parameter", "level"]])
    draws = pd.DataFrame(posterior.draws.reshape(-1, len(labels)), columns=labels)[stan.index]
    assert ((draws.mean() - stan["mean"]).abs() / stan["sd"]).max() < 0.2
    assert (draws.std() / stan["sd"] - 1).abs().max() < 0.2
    probabilities = steps[[f"stan_p_{state}" for state in ours.states]].to_numpy()
    assert np.abs(ours.probabilities - probabilities).mean(axis=0).max() < 0.01
    assert np.abs(ours.true_values[:, 0] - steps["stan_altitude_start_m"]).mean() < 1


def test_storks_have_like_budgets_with_either_dem(shared):
    budgets = []
    for dem in ("switzerland_30arcsec.tif", "swiss_plateau_srtm_epsg2056.tif"):
        dataset = tracks.read(shared / "gps/storks_1hz.csv", dem=shared / "gps" / dem)
        # On the coarser DEM, about half of seeds send a chain to a second solution for flapping.
        # Those fits are rightly doubtful, and have no budget to compare.
        result = analysis.fit(dataset, FlightSpec(seed=3))
        assert result.summary["reasons"] == []
        budgets.append(result.tables["budget"].query("group == 'all'").set_index("state")["share"])
        track = result.tables["track"]
        perched = track.query("state == 'perching'")
        assert abs((perched["measured_altitude_m"] - perched["ground_m"]).median()) < 10
        circles = flight_steps(dataset, StepRules(**result.model["rules"]))["circling"] == 1
        assert (track["state"][circles] == "convoluted_thermal").mean() > 0.9
    assert budgets[0][["perching", "slow_movement"]].sum() == pytest.approx(0.56, abs=0.02)
    assert budgets[0].sub(budgets[1], fill_value=0).abs().max() < 0.02


def test_the_gull_neither_soars_nor_goes_under_the_sea(shared):
    result = analysis.fit(tracks.read(shared / "gps/gull_uvabits.csv"), FlightSpec())
    track = result.tables["track"]
    assert result.summary["verdict"] == "converged"
    assert result.summary["states"] == ["perching", "flapping", "slow_movement"]
    assert track["measured_altitude_m"].min() < -700
    assert track["altitude_m"].min() == 0


def test_the_mixed_model_of_shares_agrees_with_lme4(shared):
    herds = pd.read_csv(shared / "reference/cbpp.csv", dtype={"herd": str, "period": str})
    design = design_for(parse_formula("0 + factor(period) + (1|herd)"), herds, residual=False)
    shares, sizes = (herds["incidence"] / herds["size"]).to_numpy(), herds["size"].to_numpy(float)
    posterior = fit_shares(design, shares, sizes, BudgetSpec(), ignore).mixed.posterior
    draws = posterior.of("coefficient")
    draws = np.c_[draws[:, 0], draws[:, 1:] - draws[:, :1], posterior.of("sd")]
    published = [-1.399, -0.992, -1.129, -1.580, 0.642]
    assert (np.abs(np.median(draws, axis=0) - published) < draws.std(axis=0) / 2).all()
