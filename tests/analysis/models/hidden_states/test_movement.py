"""The movement model, and what builds on it, against simulated truths."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import scipy.stats

import analysis
import tracks
from analysis import ApplySpec, MovementSpec, SurvivalSpec
from analysis.core.progress import ignore
from analysis.core.results import Result
from analysis.models.hidden_states.effects.population import Population
from analysis.models.hidden_states.saved.reuse import decode_with
from analysis.models.movement.simulation import MovementTruth, simulate_walks
from analysis.models.states.found import find_states
from tests.analysis.hmm.cases import movement_case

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
    return converged(read(walks(animals=8, steps=300, wind_effect=0.8)), spec)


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


def test_a_wind_effect_is_recovered_and_named(windy):
    effects = assert_near(windy, "switch_effect", [0.8, 0])
    assert list(effects["level"]) == ["wind: resting>travelling", "wind: travelling>resting"]
    assert effects["lower"].iloc[0] > 0.4
    contrasts = windy.tables["contrasts"].query("quantity == 'probability'")
    assert contrasts["clear"].tolist() == [True, False]
    assert "from resting to travelling more readily where wind is 5." in " ".join(
        windy.summary["findings"]
    )
    curves = (
        windy.tables["switching"]
        .query("variable == 'wind'")
        .set_index(["from", "to", "value"])
        .sort_index()
    )
    leaving = curves.loc["resting", "travelling"]
    true = 1 / (1 + 7 * np.exp(-0.8 * (leaving.index.to_series() - 5)))
    assert true.between(leaving["lower"] * 0.9, leaving["upper"] * 1.1).all()
    budget = curves.loc["(long run)", "travelling"]["probability"]
    np.testing.assert_allclose(budget, true / (true + 1 / 6), atol=0.1)


def test_animals_that_differ_give_no_effect_and_answers_about_the_population(read):
    fixes = walks(animals=10, steps=400, animal_sd=0.5)
    result = converged(read(fixes), MovementSpec(switching_by=["age"]))
    assert result.summary["switching_formula"] == "age + (1|animal)"
    assert (result.summary["effects_named"], result.summary["unjudged"]) == (0, [])
    assert set(result.tables["contrasts"]["replicates"]) == {"5 animals against 5"}

    following = fixes.groupby("animal")["true_state"].shift(-1)
    resting = (fixes["true_state"] == "state_1") & following.notna()
    own = (following[resting] == "state_2").groupby(fixes["animal"]).mean()
    leaving = "`from` == 'state_1' and to == 'state_2'"
    each = result.tables["animal_transitions"].query(leaving)
    np.testing.assert_allclose(each["probability"], own, atol=0.015)
    [overall] = result.tables["transitions"].query(leaving).to_dict("records")
    assert overall["probability"] == pytest.approx(own.mean(), rel=0.05)
    width = np.ptp(scipy.stats.ttest_1samp(own, 0).confidence_interval())
    assert overall["upper"] - overall["lower"] == pytest.approx(width, rel=0.3)


def test_curves_average_over_the_animals_distribution():
    setup, parameters = movement_case(1, driven=True)
    switching, rng = setup.switching, np.random.default_rng(0)
    _, effects, sds = switching.extras(parameters)
    sds[:] = 1
    [[answer]] = Population(switching, parameters[None], 1).at("wind", [0.5])
    design = switching.regression.encode(
        switching.regression.rows.head(1).assign(wind=0.5), typical=True
    )
    odds = np.tile(switching.transition(parameters), (50_000, 1, 1))
    odds[:, switching.switches] *= np.exp(design @ effects + rng.normal(size=(50_000, 6)))
    matrices = odds / odds.sum(axis=2, keepdims=True)
    np.testing.assert_allclose(answer[:3], matrices.mean(axis=0), atol=0.01)
    shares = np.linalg.matrix_power(matrices, 256)[:, 0].mean(axis=0)
    np.testing.assert_allclose(answer[3], shares, atol=0.01)


def test_a_typed_formula_that_ignores_animals_names_nothing_nor_does_a_twin(read):
    fixes = walks(animals=6, steps=200, young_factor=4).eval("gust = 2 * wind")
    result = converged(read(fixes), MovementSpec(formula="age + wind + gust"))
    said = " ".join(result.summary["findings"])
    assert result.summary["effects_named"] == 0
    assert "No effect of age is named" in said
    assert "The effect of gust cannot be estimated" in said
    assert "predicts best" not in said
    contrasts = result.tables["contrasts"]
    assert contrasts["median"].notna().tolist() == contrasts["setting"].eq("age=young").tolist()


@pytest.mark.thorough
def test_a_daily_cycle_is_one_effect_for_each_switch_and_applies_to_other_days(read):
    fixes = walks(animals=1, steps=1500)
    fixes["timestamp"] = pd.date_range("2022-06-01", periods=len(fixes), freq="20min")
    fixes["warmth"] = fixes.index / 100
    result = converged(read(fixes), MovementSpec(daily_cycle=True, switching_by=["warmth"]))
    assert "drift(study_day)" in result.summary["switching_formula"]
    assert len(result.tables["contrasts"]) == 2 * 4
    assert "about this animal alone" in " ".join(result.summary["findings"])

    later = fixes.assign(timestamp=fixes["timestamp"] + pd.Timedelta(days=30), animal="other")
    applied = analysis.fit(read(later), ApplySpec(), earlier=json.loads(json.dumps(result.model)))
    assert (applied.tables["fixes"]["state"] == fixes["true_state"]).mean() > 0.97
    assert set(applied.tables["animal_transitions"]["animal"]) == {"other"}


def test_a_misfit_of_the_mean_stays_is_told_and_inherited_with_any_doubt(read, windy):
    dataset = read(walks(mean_stay_steps=(40, 6)))
    result = analysis.fit(dataset, ApplySpec(), earlier=windy.model)
    assert result.summary["suits_data"] == "no"
    assert "in resting (as observed; the model misses it)" in " ".join(result.summary["findings"])
    staying = result.tables["transitions"]["probability"].iloc[0]
    assert 1 / (1 - staying) == pytest.approx(40, rel=0.35)

    saved = windy.model | {"diagnosis": {"reasons": ["Another solution fits almost as well."]}}
    states = find_states(dataset, SurvivalSpec(), saved, ignore)
    own = {"verdict": "converged", "reasons": [], "notes": []}
    summary = states.add_to(Result(own, {}, None), {}).summary
    assert (summary["verdict"], summary["suits_data"]) == ("doubtful", "no")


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


def test_a_saved_model_of_the_first_format_keeps_its_numbers_as_numbers(read, windy):
    dataset = read(walks(seed=2).round({"wind": 0}))
    as_classes = replace(dataset, column_kinds=dataset.column_kinds | {"wind": "category"})
    first, second = (
        decode_with(windy.model | {"format": 1}, it, seed=1) for it in (dataset, as_classes)
    )
    np.testing.assert_array_equal(first.probabilities, second.probabilities)


def test_the_bridge_recovers_a_difference_in_the_length_of_stays(read):
    table = walks(animals=30, steps=300, young_factor=2)
    following = table.groupby("animal")["true_state"].shift(-1)
    fast = table[(table["true_state"] == "state_2") & following.notna()]
    leaving = (following[fast.index] != "state_2").groupby(fast["age"]).mean()
    true_ratio = leaving["adult"] / leaving["young"]
    result = converged(read(table), SurvivalSpec(treatment=["age"], sequences=2))
    wanted = "animals == 'population' and quantity == 'mean_s' and to == 'any'"
    ratios = result.tables["contrasts"].query(wanted).set_index("from")
    assert ratios["lower"]["state_1"] < 1 < ratios["upper"]["state_1"]
    assert 1.3 < ratios["lower"]["state_2"] < true_ratio < ratios["upper"]["state_2"]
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
