import numpy as np
import pandas as pd
import pytest

import analysis
import tracks
from analysis.movement.simulation import EAGLES
from tests.analysis.recovery import assert_recovers_flight, share_classified_rightly


@pytest.fixture(scope="module")
def result(example_files):
    return analysis.fit(tracks.read(example_files / "eagles.csv"), analysis.FlightSpec())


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
    assert {"all", "animal", "sex"} <= set(budget["group"])
    overall = budget[budget["group"] == "all"].set_index("state")
    error = overall["share"] - fixes["true_state"].value_counts(normalize=True)[overall.index]
    assert (error.abs() < overall["upper"] - overall["lower"]).all()


def test_bouts_cover_the_steps(result):
    bouts, states = result.tables["bouts"], result.tables["states"]
    seconds = (bouts["end"] - bouts["start"]).dt.total_seconds().groupby(bouts["state"]).sum()
    assert (seconds / 60).to_dict() == states["state"].value_counts().to_dict()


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
