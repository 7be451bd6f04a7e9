"""Zips and a saved model of version 0.1.0, on the command line."""

import json
import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest

from behaviour.fits.outdated import without_old_defaults
from frontend.exports.old_archives import disagreeing_parameters
from tests.product import ethostate
from tests.released.make import ZIPPED


def test_the_saved_model_gives_the_same_states(released, tmp_path):
    run = ethostate(
        "apply", released / "saved", released / "inputs/new_walkers.csv", "--out", tmp_path
    )
    assert run.returncode == 0, run.stderr
    old, new = (pd.read_csv(it / "states.csv") for it in (released / "applied", tmp_path))
    pd.testing.assert_frame_equal(new[old.columns], old, atol=1e-9)


def test_the_saved_model_is_applied_with_the_band_in_its_summary(released, tmp_path):
    shutil.copytree(released / "saved", tmp_path / "fit")
    summary = {"model": "movement", "spec": {"height_band": "30-180"}}
    (tmp_path / "fit/summary.json").write_text(json.dumps(summary))
    fixes = pd.read_csv(released / "inputs/new_walkers.csv").assign(height_above_ground=100)
    fixes.to_csv(tmp_path / "new.csv", index=False)
    run = ethostate("apply", tmp_path / "fit", tmp_path / "new.csv", "--out", tmp_path / "out")
    assert run.returncode == 0, run.stderr
    exposure = pd.read_csv(tmp_path / "out/exposure.csv").query("state == 'any'")
    np.testing.assert_allclose(exposure["share"], 1)
    assert "at 30-180 m" in (tmp_path / "out/report.html").read_text()


@pytest.mark.parametrize("name", ZIPPED)
def test_a_zip_reruns_with_the_model_that_it_recorded(released, name, tmp_path):
    run = ethostate("rerun", released / "zips" / f"{name}.zip", "--out", tmp_path)
    assert run.returncode == 0, run.stderr
    assert "within Monte Carlo error. The other tables have been defined otherwise" in run.stdout
    old, new = (pd.read_csv(it / "parameters.csv") for it in (released / "served" / name, tmp_path))
    assert new["level"].equals(old["level"])
    assert ((new["median"] - old["median"]).abs() < 0.3 * old["sd"]).all()


def test_a_zip_whose_parameters_were_changed_is_caught(released, tmp_path):
    parameters = pd.read_csv(released / "served/survival/parameters.csv")
    parameters.loc[parameters["level"] == "Intercept", "median"] += parameters["sd"] / 2
    with (
        zipfile.ZipFile(released / "zips/survival.zip") as whole,
        zipfile.ZipFile(tmp_path / "edited.zip", "w") as edited,
    ):
        for name in set(whole.namelist()) - {"results/parameters.csv"}:
            edited.writestr(name, whole.read(name))
        edited.writestr("results/parameters.csv", parameters.to_csv(index=False))
    run = ethostate("rerun", tmp_path / "edited.zip", "--out", tmp_path / "again")
    assert "more than Monte Carlo error: 'coefficient Intercept'. " in run.stderr


def test_angles_agree_across_a_half_turn_and_a_missing_parameter_does_not():
    old = pd.DataFrame({"parameter": ["turn_mean_rad", "first"], "median": [np.pi - 0.001, 0.5]})
    old = old.assign(level="state_1", sd=0.1, ess=1000)
    new = old[:1].assign(median=0.001 - np.pi)
    assert disagreeing_parameters(old, new, {"spec": {"model": "movement"}}) == ["first state_1"]


def test_fitting_again_keeps_what_the_user_chose_and_no_more(released):
    spec = json.loads((released / "served/survival/fit.json").read_text())["summary"]["spec"]
    chosen = without_old_defaults(spec | {"seed": 0})
    assert (chosen["treatment"], chosen["seed"]) == (["diet"], 0)
    assert not chosen.keys() & {"family", "shape_formula", "own_choices"}
    assert without_old_defaults(spec | {"family": "gamma"})["family"] == "gamma"
    assert without_old_defaults({"model": "movement", "family": "weibull"})["family"] == "weibull"
