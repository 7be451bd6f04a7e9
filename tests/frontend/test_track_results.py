"""What a person sees of a tag that turns from a fix each minute to one every three."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from django.core.management import CommandError, call_command

import analysis
from analysis.models.flight.states import ALL_STATES, STATES
from frontend.dashboards.contents import describe
from frontend.dashboards.parts import Findings
from frontend.dashboards.shared.playback import frames_of
from frontend.dashboards.shared.state_methods import describe_states
from frontend.dashboards.shared.stretches import stretches
from frontend.exports.folders import read_results
from frontend.notebook import figure

pytestmark = pytest.mark.xdist_group("slowing_tag")
MINUTES = np.r_[np.arange(300), np.arange(300, 450, 3)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("slowing"), np.random.default_rng(1)
    moves = np.arange(450) // 20 % 2
    places = (rng.normal(0, 1, (450, 2)) * np.where(moves, 2e-3, 1e-4)[:, None]).cumsum(axis=0)
    fixes = pd.DataFrame(places[MINUTES] + 8, columns=["lon", "lat"]).assign(
        time=pd.Timestamp("2024-05-01") + pd.to_timedelta(MINUTES, unit="min"),
        altitude=100.0 + MINUTES,
        wind=rng.normal(size=len(MINUTES)),
    )
    fixes.to_csv(folder / "walk.csv", index=False)
    call_command(
        *("fit", "movement", folder / "walk.csv", "--mean", "step ~ wind", "--lean", "yes"),
        *("--out", folder / "fit", "--zip", folder / "fit.zip"),
    )
    return folder


@pytest.fixture(scope="module")
def result(folder):
    return read_results(folder / "fit")


def points(drawn, axis, keep):
    values = np.concatenate([it[axis] for it in drawn.data if keep(it)]).astype(float)
    return np.unique(values[~np.isnan(values)].round(6))


def test_only_fixes_are_drawn_as_fixes_and_the_rest_is_dotted(folder, result):
    def is_state(trace):
        return (trace.name or "").startswith(("state 1 (", "state 2 ("))

    fixes, on_map = pd.read_csv(folder / "walk.csv"), figure(result, "map")
    firm = points(on_map, "y", lambda it: is_state(it) and not it.line.dash)
    assert np.abs(firm[:, None] - fixes["lat"].to_numpy()).min(axis=1).max() < 2e-6
    assert len(points(on_map, "y", lambda it: is_state(it) and it.line.dash)) > 140

    # It climbs a metre each minute, and is too long for one profile.
    profiles = [figure(result, "profile", choice) for choice in (0, 1)]
    earlier, later = sorted(profiles, key=lambda it: it.layout.meta["since_s"])
    offset_min = (later.layout.meta["since_s"] - earlier.layout.meta["since_s"]) / 60
    np.testing.assert_allclose(
        points(later, "x", lambda it: is_state(it) and it.line.dash) * 60 + offset_min,
        np.arange(300, 448),
        atol=1e-3,
    )
    measured = {y for it in profiles for y in points(it, "y", lambda own: own.name == "measured")}
    assert measured == set(100 + MINUTES[:-1])
    dotted = points(figure(result, "track_3d", 2), "z", lambda it: is_state(it) and it.line.dash)
    np.testing.assert_allclose(dotted, np.arange(400, 548))


def test_a_stretch_is_played_where_the_figures_draw_it(result):
    findings = Findings.of(result)
    frames = frames_of(findings, stretches(findings)[0].steps(findings))
    for name, drawn, played in [("track_3d", "x", "x"), ("track_3d", "z", "z"), ("map", "y", "up")]:
        along = points(figure(result, name), drawn, lambda it: (it.name or "").startswith("state"))
        assert np.abs(frames[played].to_numpy()[:, None] - along).min(axis=1).max() < 1e-5
    assert set(frames["clock_s"] - frames["time_s"]) == {3600}


def test_the_tables_and_the_methods_say_what_was_done(result):
    shown = describe(Findings.of(result))
    tables = {it.title: it for it in shown["tables"]}
    covered = tables["How much of the time has a state"]
    assert covered.rows[0][2:] == ["100%", "67%", "33%", "0%"]
    assert tables["How the number of states was chosen"].rows[0] == ["2", "", "chosen"]
    assert tables["The states at a glance"].rows[1][0] == "state 2"
    assert tables["Effects on the states' means"].rows[0][:2] == ["wind, state 1", "step"]
    methods = " ".join(shown["state_methods"])
    for words in ("one fix to another", "slower schedule", "data chose", "the last one", "~ wind"):
        assert words in methods


def test_the_methods_of_an_earlier_fit_claim_nothing_new(result):
    new = {"on_real_fixes", "follows_tag", "leans", "mean_formulas", "scatter_m"}
    old = {key: it for key, it in result.summary.items() if key not in new}
    grid, gaps, _, model = describe_states(old)
    assert grid == "We placed the fixes on regular steps of 60 s."
    assert gaps == "We split tracks at gaps of over 5 steps."
    assert "to 2 states" in model


@pytest.mark.parametrize("preset", ["paper", "scaled"])
def test_only_the_scaled_flight_model_is_said_to_extend_the_papers(result, preset):
    is_scaled = preset == "scaled"
    summary = result.summary | {
        "model": "flight",
        "spec": {"preset": preset},
        "states": ["perching", "flapping"] if is_scaled else list(STATES),
        "on_real_fixes": is_scaled,
        "priors": {"altitude_error_m": 25.0, "wild_share": 0.05 * is_scaled},
    }
    methods = " ".join(describe_states(summary))
    for words in ("an extension", "2 modes (perching, flapping)", "5.0% of the altitudes"):
        assert (words in methods) == is_scaled
    for words in ("5 modes", "interpolated points as measured", "normal terrain"):
        assert (words in methods) != is_scaled


def test_a_flight_mode_keeps_its_colour_among_any_others_and_under_any_name():
    def colours(states, **more):
        summary = {"model": "flight", "states": states, "palette": states, **more}
        return Findings(summary, {}.get, ()).colours

    every, few = colours(list(ALL_STATES)), ["perching", "flapping", "slow_movement"]
    assert len(set(every.values())) == len(ALL_STATES)
    assert colours(few) == {mode: every[mode] for mode in few}
    named = colours(["down", "up"], own_states=few, state_names=["down", "up", "down"])
    assert named == {"down": every["perching"], "up": every["flapping"]}


def test_an_earlier_zip_asks_for_its_own_model_and_blames_the_version(folder, tmp_path):
    with (
        zipfile.ZipFile(folder / "fit.zip") as whole,
        zipfile.ZipFile(tmp_path / "earlier.zip", "w") as earlier,
    ):
        files = {name: whole.read(name) for name in whole.namelist()}
        study, summary = (json.loads(files[it]) for it in ("study.json", "results/summary.json"))
        del summary["on_real_fixes"], study["spec"]["lean"], study["spec"]["mean"]
        files |= {"study.json": json.dumps(study), "results/summary.json": json.dumps(summary)}
        for name, content in files.items():
            earlier.writestr(name, content)
    with pytest.raises(CommandError, match="earlier version") as refusal:
        call_command("rerun", tmp_path / "earlier.zip", out=tmp_path / "again")
    assert "processor" not in str(refusal.value)
    spec = analysis.parse_spec(read_results(tmp_path / "again").summary["spec"])
    assert (spec.states, spec.lean, spec.own_means, spec.gap_steps) == ("2", "no", "no", 5)
