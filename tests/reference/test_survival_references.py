import json

import pandas as pd
import pytest

import analysis
import tracks
from analysis.survival.spec import SurvivalPriors
from tests.product import ethostate

pytestmark = pytest.mark.reference


def fit(path, folder, table, *arguments):
    run = ethostate("fit", "survival", path, "--out", folder, *arguments)
    assert (run.returncode, run.stderr) == (0, "")
    assert json.loads((folder / "summary.json").read_text())["verdict"] == "converged"
    return pd.read_csv(folder / f"{table}.csv", index_col=[0, 1])


def test_walks_of_flies_end_in_grooming_as_often_as_observed(shared, tmp_path):
    arguments = ["--time-unit", "ms", "--formula", "0 + transition"]
    transitions = fit(shared / "ethograms/flies.csv", tmp_path, "transitions", *arguments)
    assert transitions["probability"]["walk", "groom"] == pytest.approx(0.546, abs=0.01)


def test_the_full_hen_study_is_recovered(shared, tmp_path):
    formula = "0 + transition + (1|pen) + (1|hen) + (1|hen:date) + (1|date)"
    arguments = ["--formula", formula, "--shape-formula", "1"]
    parameters = fit(shared / "simulated/hens.csv.gz", tmp_path, "parameters", *arguments)
    sds = {"pen": 0.15, "hen": 0.35, "hen:date": 0.25, "date": 0.10}
    for key, truth in [(("shape", "all"), 0.75), *((("sd", name), sd) for name, sd in sds.items())]:
        assert abs(parameters["median"][key] - truth) < 3 * parameters["sd"][key], key


def test_the_posterior_agrees_with_brms(shared):
    spec = analysis.SurvivalSpec(
        formula="0 + transition + (1|hen) + (1|hen:date)",
        shape_formula="1",
        priors=SurvivalPriors(
            coefficient_mean=8, coefficient_sd=5, log_shape_sd=10, frailty_scale=2.5
        ),
    )
    result = analysis.fit(tracks.read(shared / "simulated/hens_small.csv"), spec)
    assert result.summary["verdict"] == "converged"
    ours = result.tables["parameters"].set_index("level")
    brms = pd.read_csv(shared / "simulated/hens_small_brms.csv", index_col="variable")
    brms.index = (
        brms.index.str.replace(r"b_transition(\w+)\.(\w+)", r"transition[\1>\2]", regex=True)
        .str.replace(r"sd_(.+)__Intercept", r"\1", regex=True)
        .str.replace("shape", "all")
    )
    assert set(brms.index) == set(ours.index)
    assert ((ours["median"] - brms["median"]).abs() / brms["sd"]).max() < 0.3
    assert (ours["sd"] / brms["sd"] - 1).abs().max() < 0.2
