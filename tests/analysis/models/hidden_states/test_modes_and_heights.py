"""Flight modes and heights, for birds and tags that the paper's model does not describe."""

import numpy as np
import pandas as pd
import pytest

import analysis
import tracks
from analysis import FlightSpec
from analysis.models.flight.marks import lacking_marks
from analysis.models.flight.simulation import EAGLES, simulate_tracks
from analysis.models.hidden_states.inputs.advice import advise
from analysis.models.hidden_states.inputs.preparation import flight_steps
from tracks.gps.steps.rules import StepRules

GROUND_M = 10.0


def read(folder, moves, altitudes_m, every, **columns):
    places = np.cumsum(moves) - moves
    table = {
        "timestamp": pd.date_range("2023-06-01 05:00", periods=len(moves), freq=every),
        "longitude": 3 + places.real / 70_100,
        "latitude": 51 + places.imag / 111_250,
        "height-above-msl": altitudes_m,
    }
    pd.DataFrame(table | columns).assign(animal="a").to_csv(folder / "bird.csv", index=False)
    return tracks.read(folder / "bird.csv")


@pytest.fixture(scope="module")
def harrier(tmp_path_factory):
    """It perches, walks and flaps low, and one altitude in twenty is wild."""
    rng = np.random.default_rng(0)
    path = np.repeat(np.tile([0, 2, 1, 2], 25), rng.integers(8, 25, 100))
    turns = rng.vonmises(0, np.array([0, 2, 5])[path]).cumsum()
    moves = np.array([3, 40, 500])[path] * rng.gamma(5, 0.2, len(path)) * np.exp(1j * turns)
    flies = (path == 2) & (np.roll(path, 1) == 2)
    heights_m = flies * (25 + 22 * np.sin(np.arange(len(path)) / 5))
    errors_m = rng.normal(0, np.where(rng.random(len(path)) < 0.05, 200, 6))
    dataset = read(
        tmp_path_factory.mktemp("harrier"), moves, GROUND_M + heights_m + errors_m, "min"
    )
    dataset = dataset.with_frames(table=dataset.table.assign(ground_m=GROUND_M))
    return dataset, path, heights_m, analysis.fit(dataset, FlightSpec(height_band="30-180"))


def test_a_bird_that_never_soars_has_no_soaring_and_is_not_offered_it(harrier):
    dataset, path, _, result = harrier
    assert result.summary["verdict"] == "converged"
    assert result.summary["states"] == ["perching", "flapping", "slow_movement"]
    truth = np.array(["perching", "slow_movement", "flapping"])[path[:-1]]
    assert (result.tables["states"]["state"] == truth).mean() > 0.98
    assert "too little sustained climbing" in " ".join(result.summary["notes"])
    assert not advise(dataset)["suits_flight"]


def test_heights_ignore_wild_altitudes_and_keep_to_the_ground(harrier):
    _, path, heights_m, result = harrier
    above_m = result.tables["track"]["above_ground_m"]
    assert above_m.min() == 0
    assert (above_m[path[:-1] < 2] == 0).mean() > 0.99
    assert (above_m - heights_m[:-1]).abs().max() < 40
    seconds = result.tables["exposure"].query("group == 'all'").set_index("state")["seconds"]
    between_m = np.interp(np.arange(60 * len(path)) / 60, np.arange(len(path)), heights_m)
    assert seconds["any_flight"] == pytest.approx((between_m >= 30).sum(), rel=0.1)
    assert seconds[["perching", "slow_movement"]].sum() < 0.01 * seconds["any_flight"]


def test_soaring_birds_are_offered_flight_modes_but_not_one_that_only_climbs_on_taking_off(
    tmp_path,
):
    simulate_tracks(EAGLES, 2, 6, 600, np.random.default_rng(0)).to_csv(tmp_path / "eagles.csv")
    assert advise(tracks.read(tmp_path / "eagles.csv"))["suits_flight"]
    heights_m = np.tile(np.r_[np.zeros(15), np.arange(1, 6) * 80, np.full(12, 400), 200], 20)
    heights_m += np.random.default_rng(0).normal(0, 4, len(heights_m))
    moves = np.tile(np.r_[np.full(14, 2), np.full(19, 900)], 20).astype(complex)
    assert not advise(read(tmp_path, moves, heights_m, "min"))["suits_flight"]


def test_a_bird_that_circles_in_still_air_is_seen_to_soar(tmp_path):
    rng, modes = np.random.default_rng(0), np.tile(np.repeat([0, 1, 2, 1, 2], [10, 8, 8, 8, 8]), 8)
    moves = np.array([2, 25, 450])[modes] * np.exp(1j * rng.vonmises(0, 5 * (modes == 2)).cumsum())
    altitudes_m = np.r_[0, np.array([0, 45, -45])[modes[:-1]].cumsum()] + rng.normal(
        20, 4, len(modes)
    )
    assert advise(read(tmp_path, moves, altitudes_m, "30s"))["suits_flight"]


@pytest.mark.parametrize(("fixes_below", "floor_m"), [(3, 0), (40, -np.inf)])
def test_sea_level_is_the_floor_unless_a_bird_keeps_flying_under_it(tmp_path, fixes_below, floor_m):
    altitudes_m = 100 + np.random.default_rng(0).normal(0, 4, 600)
    altitudes_m[400 : 400 + fixes_below] -= 350
    dataset = read(tmp_path, np.repeat([2, 600], 300).astype(complex), altitudes_m, "min")
    steps = flight_steps(dataset, StepRules(60))
    assert (set(steps["floor_m"]), steps["buried_start"].any()) == ({floor_m}, floor_m == 0)


def test_circles_show_within_a_step_and_their_aliased_turns_are_left_out(tmp_path):
    circles = np.tile(np.repeat([True, False], 100), 3)
    moves = 10 * np.exp(1j * np.radians(21 * circles).cumsum())
    steps = flight_steps(read(tmp_path, moves, np.arange(600.0), "s"), StepRules(10))
    assert steps["circling"].tolist() == list(1.0 * circles[5::10])
    assert steps["turn_rad"][steps["circling"] == 1].isna().all()
    assert (steps["airborne"] == 1).all()


@pytest.mark.parametrize(("factor", "is_used"), [(1, True), (3.6, True), (40, False)])
def test_the_tags_speed_is_used_in_whatever_unit_the_steps_bear_out(tmp_path, factor, is_used):
    # It flies straight, circles on the spot, and sits.
    moves = np.repeat([720, 20, 1], 30).astype(complex)
    speeds = factor * np.repeat([12, 9, 0.4], 30)
    dataset = read(tmp_path, moves, np.arange(90.0), "min", speed=speeds)
    airborne = flight_steps(dataset, StepRules(60))["airborne"]
    assert airborne[[10, 40, 70]].fillna(-1).tolist() == ([1, 1, 0] if is_used else [-1] * 3)


def test_a_bird_that_hunts_over_one_field_is_flying_if_its_tag_says_so(harrier, tmp_path):
    moves = np.tile(np.repeat([500, 40, 40], 20), 3) * np.exp(2j * np.arange(180))
    speeds = np.tile(np.repeat([8.5, 7, 0.6], 20), 3)
    dataset = read(tmp_path, moves, 20 + np.arange(180.0) % 3, "min", speed=speeds)
    states = analysis.fit(dataset, analysis.ApplySpec(), earlier=harrier[3].model).tables["states"]
    assert ((states["state"] == "flapping") == (speeds[:-1] > 3)).mean() > 0.95


def test_ridge_soaring_needs_higher_terrain_and_level_flight_must_not_sink(tmp_path):
    kinds = np.tile(np.repeat([0, 1, 2], 10), 6)
    altitudes_m = 5000 + np.r_[0, np.array([-60, -50, 0])[kinds[:-1]].cumsum()]
    dataset = read(tmp_path, np.full(180, 700 + 0j), altitudes_m.astype(float), "min")
    steps = flight_steps(dataset, StepRules(60), error_m=30)
    weights = dict(
        zip(["gliding", "flapping", "orographic"], np.eye(3)[:, kinds[:-1]], strict=True)
    )
    noise = np.random.default_rng(0).normal(size=179)
    for higher, lacking in [(0, ["flapping", "orographic"]), (2, ["flapping"])]:
        steps["terrain"] = noise + higher * weights["orographic"]
        assert list(lacking_marks(steps, weights, 60, 30)) == lacking
