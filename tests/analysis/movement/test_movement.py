"""The movement model, and what builds on it, against simulated truths."""

import json

import numpy as np
import pandas as pd
import pytest

import analysis
import tracks
from analysis import ApplySpec, MovementSpec, SurvivalSpec
from analysis.movement.general.simulation import MovementTruth, simulate_walks

TWO = MovementTruth(
    step_mean_m=(20, 300),
    step_sd_m=(15, 150),
    turn_mean_rad=(3, 0),
    turn_concentration=(0.6, 5),
    mean_stay_steps=(8, 6),
)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(table, **columns):
        table.to_csv(path := tmp_path_factory.mktemp("walks") / "walks.csv", index=False)
        return tracks.read(path, options=tracks.ReadOptions(crs="EPSG:32632", columns=columns))

    return read


def walks(truth=TWO, animals=4, steps=500, seed=1, **changes):
    return simulate_walks(
        truth.model_copy(update=changes), animals, steps, np.random.default_rng(seed)
    )


def converged(dataset, spec, **options):
    result = analysis.fit(dataset, spec, **options)
    assert result.summary["verdict"] == "converged", result.summary["reasons"]
    return result


def assert_near(result, parameter, truth, within_sds=3.5):
    rows = result.tables["parameters"].query("parameter == @parameter")
    assert ((rows["median"] - np.asarray(truth)).abs() < within_sds * rows["sd"]).all(), rows
    assert len(rows)
    return rows


@pytest.fixture(scope="module")
def windy(read):
    spec = MovementSpec(switching_by=["wind"], state_name=["resting", "travelling"])
    return converged(read(walks(wind_effect=0.8)), spec)


def test_the_right_number_of_states_is_chosen_and_recovered(read):
    truth = MovementTruth()
    result = converged(read(walks(truth)), MovementSpec(states="2-4"))
    assert result.summary["states"] == ["state_1", "state_2", "state_3"]
    for name in ("step_mean_m", "step_sd_m", "turn_concentration"):
        assert_near(result, name, getattr(truth, name))
    ranked = result.tables["candidates"].set_index("states")
    assert ranked["difference"][2] < -4 * ranked["difference_se"][2]
    assert ranked["residual_gap"][3] < min(0.03, ranked["residual_gap"][2])
    assert (ranked["misfits"][3], "autocorrelation" in ranked["misfits"][2]) == ("", True)
    assert "favour too many states" in " ".join(result.summary["notes"])


def test_a_wind_effect_is_recovered_and_preferred(windy):
    effects = assert_near(windy, "switch_effect", [0.8, 0])
    assert list(effects["level"]) == ["wind: resting>travelling", "wind: travelling>resting"]
    assert effects["lower"].iloc[0] > 0.4
    assert windy.tables["candidates"]["shown"].tolist() == [True, False]
    curves = windy.tables["switching"].set_index(["from", "to", "value"])
    leaving = curves.loc["resting", "travelling"]
    true = 1 / (1 + 7 * np.exp(-0.8 * (leaving.index.to_series() - 5)))
    assert true.between(leaving["lower"] * 0.9, leaving["upper"] * 1.1).all()
    budget = curves.loc["(long run)", "travelling"]["probability"]
    np.testing.assert_allclose(budget, true / (true + 1 / 6), atol=0.1)


def test_differences_between_animals_are_recovered(read):
    result = converged(
        read(walks(animals=16, steps=400, animal_sd=0.7)), MovementSpec(own_switching=True)
    )
    assert (assert_near(result, "switch_sd", 0.7)["lower"] > 0.3).all()
    assert result.tables["switching"]["level"].nunique() == 16


def test_stays_that_are_not_geometric_are_recovered_and_their_check_improves(read):
    result = converged(read(walks(dwell_size=5)), MovementSpec(dwell=True))
    assert (assert_near(result, "dwell_size", 5)["lower"] > 2).all()
    assert_near(result, "switch", [7 / 8, 1 / 8, 1 / 6, 5 / 6])
    assert result.tables["candidates"]["misfits"].str.contains("stays").tolist() == [False, True]
    stays = result.tables["stays"]
    gaps = (stays["observed"] - stays["expected"]).abs().groupby(stays["model"], sort=False).max()
    assert gaps.iloc[0] < gaps.iloc[1] / 2


def test_other_families_zeros_and_a_further_measure(read):
    fixes, rng = walks(), np.random.default_rng(0)
    resting = fixes["true_state"] == "state_1"
    fixes["depth"] = rng.gamma(4, np.where(resting, 5, 1)) * (
        rng.random(len(fixes)) > np.where(resting, 0.1, 0.6)
    )
    fixes.loc[::17, "depth"] = np.nan
    result = converged(
        read(fixes), MovementSpec(family="weibull", turn_family="wrapped_cauchy", stream=["depth"])
    )
    for name, truth in {
        "step_mean_m": [20, 300],
        "depth_mean": [20, 4],
        "depth_zero_share": [0.1, 0.6],
    }.items():
        assert_near(result, name, truth)


def test_labels_anchor_the_states_and_are_judged_where_they_were_hidden(read):
    # The states overlap so much that a model which saw the labels would seem far too good.
    fixes = walks(
        step_mean_m=(100, 140), step_sd_m=(70, 90), turn_mean_rad=(0, 0), turn_concentration=(1, 2)
    )
    fixes["seen"] = fixes["true_state"].map({"state_1": "graze", "state_2": "amble"})
    result = converged(read(fixes, label="seen"), MovementSpec(anchor=True))
    assert (result.summary["states"], result.summary["held_out"]) == (["graze", "amble"], "animals")
    assert_near(result, "step_mean_m", [100, 140])
    assert (result.tables["fixes"]["state"] == fixes["seen"]).mean() > 0.97
    assert 0.6 < result.tables["agreement"]["accuracy"].mean() < 0.85


def test_a_fit_decodes_new_tracks_and_says_when_they_are_unlike_its_own(read, windy):
    saved, fixes = json.loads(json.dumps(windy.model)), walks(seed=2, wind_effect=0.8)
    result = analysis.fit(read(fixes), ApplySpec(), earlier=saved)
    names = fixes["true_state"].map({"state_1": "resting", "state_2": "travelling"})
    assert (result.tables["fixes"]["state"] == names).mean() > 0.97
    assert result.summary["notes"] == []
    gale = walks(seed=2, step_mean_m=(20, 900)).eval("wind = wind + 4")
    notes = " ".join(analysis.fit(read(gale), ApplySpec(), earlier=saved).summary["notes"])
    assert notes.count("outside what the fit saw") == 2
    with pytest.raises(tracks.InputError, match="no values for 'wind'"):
        analysis.fit(read(fixes.drop(columns="wind")), ApplySpec(), earlier=saved)


def test_the_bridge_recovers_a_difference_in_the_length_of_stays(read):
    dataset = read(walks(animals=20, steps=300, young_factor=2))
    result = converged(dataset, SurvivalSpec(treatment=["age"], sequences=2))
    wanted = "animals == 'population' and quantity == 'mean_s' and to == 'any'"
    ratios = result.tables["contrasts"].query(wanted).set_index("from")
    assert ratios["lower"]["state_1"] < 1 < ratios["upper"]["state_1"]
    assert 1.3 < ratios["lower"]["state_2"] < 2 < ratios["upper"]["state_2"]
    means = result.tables["answers"].query(f"{wanted} and setting == 'age=adult'")
    assert pd.Series([8 * 60, 6 * 60], means.index).between(means["lower"], means["upper"]).all()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"states": 7}, "from 2 to 6"),
        ({"states": 3, "state_name": ["a", "b"]}, "one name for each"),
        ({"stream": ["age"]}, "must be numbers"),
        ({"stream": ["depth"]}, "no measure 'depth'"),
        ({"formula": "0 + age"}, "keeps its intercept"),
        ({"anchor": True}, "No column holds labels"),
        ({"formula": "cyclic(time_of_day) + (1|wind)", "states": 6}, "over the limit"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(read, settings, cause):
    with pytest.raises(tracks.InputError, match=cause):
        analysis.fit(read(walks()), analysis.parse_spec({"model": "movement", **settings}))
