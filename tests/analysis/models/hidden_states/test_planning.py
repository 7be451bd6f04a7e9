"""The formula for switching that a study's design needs."""

import numpy as np
import pandas as pd
import pytest

import tracks
from analysis import MovementSpec
from analysis.models.hidden_states.inputs.preparation import prepare, with_covariates
from analysis.models.hidden_states.planning import plan_design
from analysis.models.movement.simulation import MovementTruth, simulate_walks


@pytest.fixture
def study(tmp_path):
    def read(animals=12, steps=60, every="min", **columns):
        fixes = simulate_walks(MovementTruth(), animals, steps, np.random.default_rng(1))
        fixes["number"], step = np.divmod(fixes.index, steps + 1)
        fixes["timestamp"] = pd.date_range("2022-06-01", periods=steps + 1, freq=every)[step]
        fixes = fixes.assign(step=step).assign(**columns).drop(columns=["number", "step"])
        fixes.to_csv(tmp_path / "walks.csv", index=False)
        return tracks.read(tmp_path / "walks.csv", options=tracks.ReadOptions(crs="EPSG:32632"))

    return read


def planned(dataset, **settings):
    """Every planned formula must be one that the model takes."""
    spec = MovementSpec(**settings)
    plan = plan_design(dataset, spec)
    with_covariates(prepare(dataset, spec).setups[0], dataset, plan["formula"])
    return plan


@pytest.mark.parametrize(
    ("settings", "formula"),
    [
        ({}, "1"),
        ({"switching_by": ["age"]}, "age + (1|animal)"),
        ({"switching_by": ["age"], "own_switching": True}, "age + (1|animal)"),
        ({"switching_by": ["wind"]}, "wind + (1|animal) + (0 + scale(wind)|animal)"),
        (
            {"daily_cycle": True},
            "cyclic(time_of_day) + (1|animal) + (0 + cyclic(time_of_day)||animal)",
        ),
    ],
)
def test_animals_are_the_replicates_with_no_box_ticked(study, settings, formula):
    plan = planned(study(), **settings)
    assert (plan["formula"], plan["warnings"]) == (formula, [])


def test_numbered_colonies_that_fix_a_coded_treatment_are_its_replicates(study):
    dataset = study(colony=lambda it: it["number"] // 2 + 4, treatment=lambda it: it["colony"] % 3)
    plan = planned(dataset, switching_by=["treatment"])
    assert plan["formula"] == "treatment + (1|colony) + (1|animal)"
    assert "between colonies, so there are 2 replicates of each" in plan["design"][0]


def test_a_covariate_that_drifts_is_judged_against_drift(study):
    dataset = study(animals=4, every="6h", warmth=lambda it: it["step"] / 7)
    assert "drift(study_day)" in planned(dataset, switching_by=["warmth"])["formula"]


def test_with_one_animal_stretches_of_days_are_the_replicates(study):
    plan = planned(study(animals=1, steps=600, every="h"), daily_cycle=True)
    assert "(0 + cyclic(time_of_day)||stretch)" in plan["formula"]
    assert "this animal alone" in " ".join(plan["design"])


def test_a_typed_formula_is_kept_and_warned_of(study):
    assert planned(study(), formula="age + (1|animal)")["warnings"] == []
    plan = planned(study(), formula="age")
    assert plan["formula"] == "age"
    assert "No effect of age is named" in plan["warnings"][0]


def test_terms_that_do_not_fit_are_left_out_and_the_effect_is_not_named(study):
    dataset = study(animals=30)
    assert planned(dataset, daily_cycle=True, states=4)["warnings"] == []
    plan = planned(dataset, daily_cycle=True, states=6)
    assert plan["formula"] == "cyclic(time_of_day) + (1|animal)"
    assert "would take over 1,500 effects" in plan["warnings"][0]
