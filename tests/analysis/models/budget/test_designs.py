"""Comparisons with default settings, on studies whose truth is known."""

import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import scipy.special
import scipy.stats
from scipy.special import expit

import analysis
import tracks
from analysis.models.budget.checks import check_means
from analysis.models.budget.planning import plan_design
from analysis.models.budget.prediction import population_shares
from analysis.models.budget.share_model import ShareFit, design_for
from analysis.regression.formulas import parse_formula


@pytest.fixture
def scanned(tmp_path):
    """Reads scans of sessions, which each have their log odds of resting."""

    def scanned(sessions, log_odds, scans=200):
        rows = sessions.loc[sessions.index.repeat(scans)]
        resting = np.random.default_rng(1).random(len(rows)) < expit(np.repeat(log_odds, scans))
        rows = rows.assign(
            time=np.arange(len(rows)) % scans * 60, behaviour=np.where(resting, "rest", "feed")
        )
        rows.to_csv(tmp_path / "scans.csv", index=False)
        return tracks.read(tmp_path / "scans.csv", options=tracks.ReadOptions(layout="scans"))

    return scanned


def hens(pens=6, each=8):
    pen = np.arange(pens).repeat(each)
    names = [f"hen{it}" for it in range(len(pen))]
    return pd.DataFrame({"animal": names, "PenID": pen + 4, "diet": pen % 2 + 1})


def compare(dataset, **settings):
    return analysis.fit(dataset, analysis.BudgetSpec(**settings))


def test_pens_that_differ_by_chance_are_no_effect_of_their_diet(scanned):
    dataset = scanned(hens(), np.repeat([-0.6, 0.9, 0.3, -0.2, -0.3, 0.5], 8))
    found = compare(dataset, treatment=["diet"])
    assert found.summary["formula"] == "diet + (1|PenID)"
    assert found.summary["design"][0].startswith("48 animals in 6 pens; diet varies between pens")
    contrasts = found.tables["contrasts"]
    assert contrasts["searched"].all()
    assert set(contrasts["replicates"]) == {"3 pens against 3"}
    assert found.summary["effects_named"] == 0

    typed = compare(dataset, formula="diet")
    assert (typed.tables["contrasts"].eval("lower * upper") > 0).all()
    assert not typed.tables["contrasts"]["searched"].any()
    assert "No effect of diet is named" in typed.summary["findings"][0]


def test_estimates_are_the_means_of_animals_that_vary_widely(scanned):
    sessions = hens(2, 40).drop(columns="PenID")
    log_odds = np.random.default_rng(0).normal(np.repeat([-3, -1], 40), 1.3)
    result = compare(dataset := scanned(sessions, log_odds), treatment=["diet"])
    estimates = result.tables["estimates"]
    np.testing.assert_allclose(estimates.groupby("group")["share"].sum(), 1, atol=1e-4)
    rest = estimates.query("state == 'rest'")
    own = (dataset.table["behaviour"] == "rest").groupby(dataset.table["animal"]).mean()
    by_diet = own.groupby(sessions.set_index("animal")["diet"])
    np.testing.assert_allclose(rest["observed"], by_diet.mean())
    assert rest["observed"].between(rest["lower"], rest["upper"]).all()
    # At diet 1, an animal whose own effect is zero rests far less than the population does.
    typical, truth = scipy.special.expit(-3), scipy.stats.norm(-3, 1.3).expect(scipy.special.expit)
    assert abs(rest["share"].iloc[0] - truth) < abs(rest["share"].iloc[0] - typical) / 2
    assert len(result.tables["own_shares"]) == 2 * 80
    assert result.summary["suits_data"] == "yes"
    [sentence] = [it for it in result.summary["findings"] if it.startswith("The share of rest")]
    assert sentence.startswith("The share of rest is higher where diet is 2 than where it is 1")
    assert sentence.endswith("on 40 animals against 40.")


def test_a_small_group_that_varies_more_is_judged_by_its_own_spread(scanned):
    sessions = hens(1, 20).assign(diet=["new"] * 4 + ["old"] * 16)
    log_odds = np.r_[-0.6, 0.4, 1.2, 2.2, np.linspace(-0.3, 0.3, 16)]
    result = compare(scanned(sessions, log_odds), treatment=["diet"])
    assert result.summary["effects_named"] == 0
    assert "each level has its own SD" in result.summary["notes"][0]


def test_animals_that_were_watched_once_are_compared_by_their_stretches(scanned):
    dataset = scanned(pd.DataFrame({"animal": [5515851, 5515867]}), [-1, 1], scans=600)
    result = compare(dataset, treatment=["animal"])
    rest = result.tables["contrasts"].query("state == 'rest'").iloc[0]
    assert (rest["level"], rest["replicates"]) == ("5515867", "10 stretches against 10")
    assert rest["clear"]
    assert rest["lower"] < expit(1) - expit(-1) < rest["upper"]


@pytest.mark.parametrize(
    ("sessions", "treatment", "warning"),
    [
        (hens(2), ["diet"], "Nothing can be said about diet"),
        (hens().eval("sex = diet + 2"), ["diet", "sex"], "The effect of diet cannot be estimated"),
    ],
)
def test_what_cannot_be_judged_is_said_before_the_fit(scanned, sessions, treatment, warning):
    dataset = scanned(sessions, np.zeros(len(sessions)), scans=20)
    plan = plan_design(dataset, analysis.BudgetSpec(treatment=treatment))
    assert plan["warnings"][0].startswith(warning)


def test_planning_does_without_pymc():
    code = "import sys, analysis.models.budget.planning; sys.exit('pymc' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(("clear", "suits"), [(True, "no"), (False, "partly")])
def test_a_misfit_touches_the_findings_if_a_clear_contrast_rests_on_it(clear, suits):
    row = {"state": "rest", "group": "diet=1", "share": 0.2, "observed": 0.1, "misfit": True}
    check = check_means(pd.DataFrame([row]), pd.DataFrame([{"clear": clear, "misfit": True}]))
    assert check.suits == suits
    assert "20.0% for an observed 10.0%" in check.sentence


def test_the_populations_share_is_the_mean_over_correlated_random_effects():
    units = pd.DataFrame({"g": list("aabbcc"), "x": [0.0, 2.0] * 3})
    design = design_for(parse_formula("x + (1 + x|g)"), units)
    values = {"coefficient": [-3, 0.5], "sd": [1.2, 0.4, 0.7], "correlation": [-0.6]}
    posterior = SimpleNamespace(of=lambda name: np.array([values[name]], dtype=float))
    mixed = SimpleNamespace(posterior=posterior, priors=SimpleNamespace(pairs=[(1, 0)]))
    found = population_shares(ShareFit(design, mixed), design.table.loc[[1], ["x"]])
    one, other, own = np.random.default_rng(0).normal(size=(3, 1_000_000))
    slope = 0.5 + 0.4 * (-0.6 * one + 0.8 * other)
    assert found == pytest.approx(expit(-3 + 1.2 * one + 2 * slope + 0.7 * own).mean(), rel=0.005)
