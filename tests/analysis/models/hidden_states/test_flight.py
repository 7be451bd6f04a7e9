import dataclasses

import geopandas
import numpy as np
import pandas as pd
import pytest

import analysis
import tracks
from analysis.models.flight.priors import FlightPriors
from analysis.models.flight.simulation import EAGLES, simulate_tracks
from tests.analysis.recovery import assert_recovers_flight, share_classified_rightly
from tracks.gps.steps.rules import PAPER_RULES


@pytest.fixture(scope="module")
def result(example_files):
    options = tracks.ReadOptions(columns={"label": "true_state"})
    dataset = tracks.read(example_files / "eagles.csv", options=options)
    return analysis.fit(dataset, analysis.FlightSpec())


@pytest.fixture
def fixes(example_files):
    return pd.read_csv(example_files / "eagles.csv")


def fit(table, folder, **settings):
    table.to_csv(folder / "birds.csv", index=False)
    return analysis.fit(tracks.read(folder / "birds.csv"), analysis.FlightSpec(**settings))


def test_simulated_eagles_are_recovered(result, fixes):
    assert result.summary["verdict"] == "converged"
    assert_recovers_flight(result.tables["parameters"], EAGLES)
    assert share_classified_rightly(result.tables["states"], fixes) > 0.93


def test_the_budget_is_near_the_true_shares(result, fixes):
    budget = result.tables["budget"]
    np.testing.assert_allclose(budget.groupby(["group", "level"])["share"].sum(), 1)
    assert {"all", "animal", "sex", "hour"} <= set(budget["group"])
    overall = budget[budget["group"] == "all"].set_index("state")
    error = overall["share"] - fixes["true_state"].value_counts(normalize=True)[overall.index]
    assert (error.abs() < overall["upper"] - overall["lower"]).all()


def test_the_thermals_merge_into_one_mode(result):
    named = analysis.name_states(
        result, {"directed_thermal": "thermal", "convoluted_thermal": "thermal"}
    )
    thermals = result.tables["states"].filter(like="_thermal").sum(axis=1)
    np.testing.assert_allclose(named.tables["states"]["p_thermal"], thermals, atol=1e-7)
    assert named.tables["track"]["altitude_m"].equals(result.tables["track"]["altitude_m"])
    assert set(named.tables["agreement"]["states"]) == set(named.summary["states"])


def test_bouts_cover_the_steps(result):
    bouts, states = result.tables["bouts"], result.tables["states"]
    seconds = (bouts["end"] - bouts["start"]).dt.total_seconds().groupby(bouts["state"]).sum()
    assert (seconds / 60).to_dict() == states["state"].value_counts().to_dict()


def test_states_are_exported_against_the_original_rows(result, fixes, tmp_path):
    result.export(tmp_path)
    for rows in (pd.read_csv(tmp_path / "fixes.csv"), geopandas.read_file(tmp_path / "fixes.gpkg")):
        assert rows["row"].tolist() == list(fixes.index + 2)
        assert rows["state"].isna().tolist() == fixes["true_state"].isna().tolist()
        assert (rows["state"] == fixes["true_state"]).mean() > 0.92


def test_labels_with_the_states_names_are_matched_unasked(result, fixes):
    agreement = result.tables["agreement"]
    accuracy = np.average(agreement["accuracy"], weights=agreement["steps"])
    assert accuracy == pytest.approx(share_classified_rightly(result.tables["states"], fixes))


def test_the_densities_add_up_to_the_histograms(result):
    shares = result.tables["densities"].pivot_table("share", ["stream", "from"], "state")
    assert (shares.pop("observed") - shares.sum(axis=1)).abs().max() < 0.015


def test_the_checks_pass_the_true_model_and_catch_steps_that_drift(result, fixes, tmp_path):
    assert [finding["misfit"] for finding in result.summary["checks"]] == [False] * 4
    drifting = fixes.assign(terrain=fixes["terrain"].rolling(4, min_periods=1).mean()).head(1500)
    findings = fit(drifting, tmp_path, sampling_limit_s=3).summary["checks"]
    assert "misses how much 'terrain' resembles" in findings[-1]["sentence"]


@pytest.mark.parametrize(
    ("step_s", "speed", "home"),
    [(10, 1, (179.99, -17)), (240, 1, (25, 75)), (60, 2, (-78, 40))],
    ids=["10 s at the date line", "4 min in the Arctic", "twice as fast"],
)
def test_other_birds_are_recovered_with_default_settings(tmp_path, step_s, speed, home):
    factor = speed * step_s / 60
    lengths = ("climb_m", "climb_sd_m", "step_scale_m")
    changes = {name: tuple(factor * np.array(getattr(EAGLES, name))) for name in lengths}
    error_m = min(25 * factor, 25)
    changes["climb_sd_m"] = (*changes["climb_sd_m"][:3], 0.4 * error_m, changes["climb_sd_m"][4])
    truth = EAGLES.model_copy(
        update=changes | {"step_s": step_s, "home": home, "altitude_error_m": error_m}
    )
    fixes = simulate_tracks(truth, 6, 40, 3000, np.random.default_rng(step_s))
    result = fit(fixes, tmp_path)
    assert result.summary["verdict"] == "converged"
    assert_recovers_flight(result.tables["parameters"], truth)
    assert share_classified_rightly(result.tables["states"], fixes) > 0.92


@pytest.mark.thorough
def test_a_covariate_of_flights_switches_is_found(fixes, tmp_path):
    fixes = fixes.head(1500)
    switched = fixes["true_state"] != fixes["true_state"].shift()
    gust = switched + np.random.default_rng(0).normal(size=len(fixes))
    result = fit(fixes.assign(gust=gust), tmp_path, formula="gust", sampling_limit_s=60)
    assert result.tables["candidates"]["shown"].tolist() == [True, False]
    # A shift of one SD among the steps that switch is an effect of 1 on the log odds.
    effects = result.tables["parameters"].query("parameter == 'switch_effect'").set_index("level")
    common = effects.loc[["gust: gliding>convoluted_thermal", "gust: convoluted_thermal>gliding"]]
    assert (common["lower"] > 0).all()
    assert ((common["median"] - 1).abs() < 3.5 * common["sd"]).all()
    assert share_classified_rightly(result.tables["states"], fixes) > 0.92


@pytest.mark.thorough
def test_flights_geometric_stays_are_found_to_be_so(fixes, tmp_path):
    result = fit(fixes.head(1500), tmp_path, dwell=True, sampling_limit_s=60)
    sizes = result.tables["parameters"].query("parameter == 'dwell_size'")
    assert sizes["level"].tolist() == list(EAGLES.states)
    assert ((sizes["median"] - 1).abs() < 3.5 * sizes["sd"]).all()
    assert sizes["sd"].min() < 0.5
    assert_recovers_flight(result.tables["parameters"], EAGLES)
    assert share_classified_rightly(result.tables["states"], fixes.head(1500)) > 0.92


def test_the_papers_preset_has_its_priors_and_step(fixes, tmp_path):
    result = fit(fixes.head(1500), tmp_path, preset="paper", sampling_limit_s=60)
    assert result.summary["priors"] == FlightPriors().model_dump(mode="json")
    assert result.model["rules"] == dataclasses.asdict(PAPER_RULES)
    assert_recovers_flight(result.tables["parameters"], EAGLES)


@pytest.mark.thorough
def test_without_terrain_there_is_level_flight(fixes, tmp_path):
    result = fit(fixes.drop(columns="terrain").head(1200), tmp_path, sampling_limit_s=0.01)
    assert result.summary["states"][-1] == "level_flight"
    assert not result.tables["parameters"]["parameter"].str.contains("terrain").any()
    assert result.summary["verdict"] == "doubtful"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda fixes: fixes.head(3), "Too few fixes"),
        (lambda fixes: fixes.drop(columns="height-above-msl"), "needs altitudes"),
        (lambda fixes: fixes.assign(**{"location-long": 8, "location-lat": 47}), "little flight"),
    ],
)
def test_unsuitable_tracks_are_refused(fixes, tmp_path, spoil, cause):
    with pytest.raises(tracks.InputError, match=cause):
        fit(spoil(fixes), tmp_path)


@pytest.mark.parametrize(("text", "seconds"), [("60s", 60), ("4min", 240), ("0.5 h", 1800)])
def test_a_step_is_read_with_its_unit(text, seconds):
    assert analysis.parse_spec({"model": "flight", "step_s": text}).step_s == seconds
