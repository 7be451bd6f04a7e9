"""The trials of tracks: their simulators against closed forms, and one fitted draw of each."""

from dataclasses import replace

import numpy as np
import pytest
import rasterio

from benchmarks.trials import birds, paths
from benchmarks.trials.paths import Gait, Path, Tracked
from benchmarks.trials.running import TRACKS, Draw, outcome_of
from benchmarks.trials.tags import SlowsAtRest
from benchmarks.trials.track_catalogue import HELD, TRACK_TRIALS, Target
from benchmarks.trials.track_report import meets, track_report
from benchmarks.trials.track_scoring import seconds_in_band, true_steps_m

QUICK = ("slows_at_rest", "off_the_hour", "flapper")


def test_steps_that_follow_on_keep_their_distribution():
    rng = np.random.default_rng(0)
    states = paths.chain(((0.9, 0.1), (0.3, 0.7)), 40_000, rng)
    assert states.mean() == pytest.approx(0.25, abs=0.015)
    steps = np.diff(paths.places([Gait("walk", 50, 4, 8, -0.3)] * 2, states, rng, 0.6))
    assert (abs(steps).mean(), abs(steps).std()) == pytest.approx((50, 25), rel=0.02)
    assert np.corrcoef(abs(steps[1:]), abs(steps[:-1]))[0, 1] == pytest.approx(0.6, abs=0.03)
    assert np.angle(steps[1:] / steps[:-1]).mean() == pytest.approx(-0.3, abs=0.01)


def test_a_tag_slows_only_while_the_animal_rests():
    path = Path(60, np.array([1, 1, 0, 0, 0, 0, 0, 2, 2]), np.zeros(10))
    times_s = SlowsAtRest(3).times_s(path, 0, np.random.default_rng(0))
    assert (times_s / 60).tolist() == [0, 1, 2, 5, 7, 8, 9]


def test_a_tag_follows_its_programme():
    tag = replace(TRACK_TRIALS["changing_schedule"].process.tag, jitter_s=0, missed=0, outages=0)
    times_s = tag.times_s(Path(600, np.zeros(18), np.zeros(19)), 2, np.random.default_rng(0))
    assert (times_s / 60).tolist() == [0, 30, 60, 120, 130, 140, 150, 160, 170]


def test_truths_are_read_off_the_path():
    states, place_m = np.array([0, 0, 0, 1, 1, 1]), np.array([0, 0, 0, 0, 10, 20, 30])
    tracked = Tracked(None, {"a": Path(60, states, place_m, np.array([0, 0, 0, 0, 60, 120, 240]))})
    assert true_steps_m(tracked, 60).tolist() == [0, 10]
    assert true_steps_m(tracked, 180).tolist() == [5, 25]
    assert seconds_in_band(tracked) == 30 + 60 + 30


@pytest.mark.parametrize("name", ["flapper", "soarer"])
def test_birds_perch_on_the_ground_of_their_raster(name, tmp_path):
    tracked = TRACK_TRIALS[name].simulate(0)
    path, fixes = tracked.paths["a1"], tracked.table.query("animal == 'a1'")
    perched = np.flatnonzero(path.states == 0)
    assert path.height_m.min() == 0 == path.height_m[[perched, perched + 1]].max()
    with rasterio.open(birds.write_ground(fixes, tmp_path / "ground.tif")) as raster:
        ground_m = np.ravel(list(raster.sample(fixes[["longitude", "latitude"]].to_numpy())))
    errors_m = fixes["height_above_msl"] - ground_m - path.height_m
    assert abs(errors_m).median() < 6
    assert (abs(errors_m) > 40).mean() == pytest.approx(TRACK_TRIALS[name].process.wild, abs=0.02)


def test_the_report_counts_the_studies_that_meet_a_target():
    def outcome(soaring):
        found = dict.fromkeys(TRACK_TRIALS["flapper"].targets, 0)
        return {
            "seconds": 2,
            "figures": found | {"Soaring (%)": soaring, "Converged": int(not soaring)},
        }

    outcomes = [outcome(0), outcome(0), outcome(6), {"failure": "InputError()"}]
    text = track_report({Draw("flapper", TRACKS, seed): it for seed, it in enumerate(outcomes)})
    assert "(3 studies, 2 s each) | Converged | 67% | 90% to 100% | **no** |" in text
    assert "| Soaring (%) | 2 (0 to 6) | 0 to 1 | **in 2 of 3** |" in text
    assert "| Heights under the ground | 0 | 0 | yes |" in text
    assert text.endswith("flapper: study 3 failed with InputError()")
    assert not meets(Target(-1, 1), [np.nan]).any()


@pytest.mark.parametrize(
    "name",
    [pytest.param(it, marks=() if it in QUICK else pytest.mark.thorough) for it in TRACK_TRIALS],
)
def test_one_study_meets_its_targets(name):
    """Only the benchmark can ask how often intervals hold, so those rates are left to it."""
    outcome = outcome_of(Draw(name, TRACKS, seed=0))
    assert "failure" not in outcome
    missed = {
        figure: outcome["figures"][figure]
        for figure, target in TRACK_TRIALS[name].targets.items()
        if target and target != HELD and not meets(target, [outcome["figures"][figure]]).all()
    }
    assert not missed
