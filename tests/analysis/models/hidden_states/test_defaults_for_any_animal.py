"""What the movement model finds for itself, on walks that its plain form does not describe."""

import json

import numpy as np
import pandas as pd
import pytest

import analysis
import tracks
from analysis import ApplySpec, MovementSpec
from analysis.core.progress import ignore
from analysis.models.hidden_states.inputs.preparation import prepare
from analysis.models.hidden_states.selection.structure import find_structures
from analysis.models.movement.profiles import suggested_names


def path_of(rng, steps, states, stay):
    return np.cumsum((rng.random(steps) < 1 / stay) * rng.integers(1, states, steps)) % states


def as_fixes(places, path, animal, **columns):
    return pd.DataFrame(
        {
            "animal": f"animal-{animal}",
            "timestamp": pd.date_range("2022-05-01", periods=len(path), freq="min"),
            "x": 500_000 + places.real,
            "y": 5_200_000 + places.imag,
            "truth": path,
            **columns,
        }
    )


def leaning_walks(seed, males_factor=1.0, animals=10, steps=300):
    """Log steps are autoregressive within a stay, about means that differ between animals."""
    rng, parts = np.random.default_rng(seed), []
    for animal in range(animals):
        path, noise = path_of(rng, steps, 2, 25), rng.normal(0, 0.4, steps)
        for step in range(1, steps):
            if path[step] == path[step - 1]:
                noise[step] = 0.6 * noise[step - 1] + 0.8 * noise[step]
        means = np.array([40, 500]) * np.exp(rng.normal(0, 0.2, 2))
        means[1] *= males_factor if animal % 2 else 1
        turns = rng.vonmises(0, np.array([0.7, 6])[path])
        moves = means[path] * np.exp(noise - 0.08 + 1j * turns.cumsum())
        fixes = as_fixes(moves.cumsum() - moves, path, animal, sex="fm"[animal % 2])
        parts.append(fixes.assign(true_m=np.abs(moves)))
    return pd.concat(parts, ignore_index=True)


def read(table, folder):
    table.drop(columns=["truth", "true_m"], errors="ignore").to_csv(folder / "a.csv", index=False)
    return tracks.read(folder / "a.csv", options=tracks.ReadOptions(crs="EPSG:32632"))


def structure(dataset, **settings):
    spec, rng = MovementSpec(**settings), np.random.default_rng(0)
    return find_structures(dataset, spec, prepare(dataset, spec).setups, rng, ignore)[0]


@pytest.fixture(scope="module")
def leaning(tmp_path_factory):
    fixes = leaning_walks(1)
    return fixes, analysis.fit(read(fixes, tmp_path_factory.mktemp("leaning")), MovementSpec())


def test_steps_that_lean_and_animals_that_differ_take_no_further_states(leaning):
    fixes, result = leaning
    summary, parameters = result.summary, result.tables["parameters"].set_index("parameter")
    assert (summary["verdict"], summary["states"]) == ("converged", ["state_1", "state_2"])
    assert (summary["leans"], summary["mean_formulas"]) == (True, ["step ~ (1|animal)"])
    np.testing.assert_allclose(parameters["median"]["step_lean"], 0.6, atol=0.1)
    means = parameters.loc["step_mean_m"]
    true_m = fixes.groupby("truth")["true_m"].mean().to_numpy()
    assert ((means["lower"] < true_m) & (true_m < means["upper"])).all()
    residuals = result.tables["residuals"].query("kind == 'autocorrelation' and at == 1")
    assert residuals["value"].abs().max() < 0.08
    assert "call for no more than 2 states. With 3," in " ".join(summary["findings"])


def test_such_a_fit_decodes_other_animals_with_the_same_names_as_typical_ones(leaning, tmp_path):
    saved, fixes = json.loads(json.dumps(leaning[1].model)), leaning_walks(2, animals=3)
    results = [
        analysis.fit(read(table, tmp_path), ApplySpec(), earlier=saved).tables["fixes"]
        for table in (fixes, fixes.assign(animal="new " + fixes["animal"]))
    ]
    assert (results[0]["state"] == "state_" + (fixes["truth"] + 1).astype(str)).mean() > 0.97
    np.testing.assert_array_equal(results[0]["p_state_1"], results[1]["p_state_1"])


def test_both_can_be_turned_off(tmp_path):
    dataset = read(leaning_walks(1, steps=100), tmp_path)
    assert not structure(dataset, states=2, lean="no", own_means="no").setup.preset.step.is_shifted


def test_a_difference_in_one_states_mean_is_named_and_judged_against_the_animals(tmp_path):
    fixes = leaning_walks(3, males_factor=2)
    result = analysis.fit(read(fixes, tmp_path), MovementSpec(states=2, mean=["step ~ sex"]))
    assert result.summary["verdict"] == "converged"
    assert result.summary["mean_formulas"] == ["step ~ sex + (1|animal)"]
    contrasts = result.tables["contrasts"]
    assert contrasts["clear"].tolist() == [False, True]
    means = fixes.groupby(["truth", "sex"])["true_m"].mean().unstack()
    ratios = (means["m"] / means["f"]).to_numpy()
    assert ((contrasts["lower"] < ratios) & (contrasts["upper"] > ratios)).all()
    # Ten animals with an SD of 0.2 leave a standard error of 0.13 on the log scale.
    assert np.log(contrasts["upper"] / contrasts["lower"]).between(0.3, 1.1).all()
    assert "In state_2, the mean step is greater where sex is m" in " ".join(
        result.summary["findings"]
    )


def test_scatter_at_a_nest_takes_one_state_however_uneven_it_is(tmp_path):
    rng = np.random.default_rng(0)
    path = np.repeat(np.tile([0, 0, 0, 0, 0, 0, 2, 1, 2, 1], 8), 40)
    turns = rng.vonmises(0, np.array([0, 0.5, 20])[path])
    moves = (
        np.array([0, 200, 900])[path] * rng.gamma(6, 1 / 6, len(path)) * np.exp(1j * turns.cumsum())
    )
    errors_m = np.repeat(rng.choice([1, 12], len(path) // 20), 20)
    places = moves.cumsum() - moves + errors_m * (rng.normal(size=(len(path), 2)) @ [1, 1j])
    found = structure(read(as_fixes(places, path, 1), tmp_path), states=3)
    assert (found.modes[0].probabilities.argmax(axis=0) == path[:-1]).mean() > 0.97


def test_names_tell_speed_and_turning_and_no_two_are_alike():
    profiles = pd.DataFrame(
        {
            "step_m": [3, 9, 80, 700],
            "straightness": [0.9, -0.4, 0.1, 0.9],
            "stays_put": [False, True, False, False],
        }
    )
    names = ["slow and straight", "staying put", "medium and winding", "fast and straight"]
    assert suggested_names(profiles) == names


@pytest.mark.parametrize(
    ("means", "cause"),
    [
        (["sex"], "names no measure"),
        (["turn ~ sex"], "cannot have a formula"),
        (["step ~ sex", "step ~ x"], "two formulas"),
        (["step ~ colour"], "colour"),
    ],
)
def test_bad_formulas_for_means_are_refused(tmp_path, means, cause):
    dataset = read(leaning_walks(1, animals=2, steps=30), tmp_path)
    with pytest.raises(tracks.InputError, match=cause):
        analysis.fit(dataset, analysis.parse_spec({"model": "movement", "mean": means}))


def test_every_fix_has_a_state_or_a_reason_and_the_findings_say_whose_time_is_covered(
    leaning, tmp_path
):
    fixes = leaning_walks(4, animals=3, steps=1200)
    minute = fixes.groupby("animal").cumcount()
    slowed = (fixes["animal"] == "animal-1") & (minute >= 600) & (minute % 3 > 0)
    sparse = (fixes["animal"] == "animal-2") & (minute >= 300) & (minute % 100 > 3)
    kept = fixes[~slowed & ~sparse]
    result = analysis.fit(read(kept, tmp_path), ApplySpec(), earlier=leaning[1].model)
    rows = result.tables["fixes"]
    assert (rows["state"].isna() == (rows["reason"] != "")).all()
    assert rows["reason"].value_counts()["its run of fixes is too short"] == 8 * 4
    coverage = result.tables["coverage"]
    np.testing.assert_allclose(coverage["covered"], [1, 1, 303 / 1103], atol=0.001)
    np.testing.assert_allclose(coverage["between_fixes"], [0, 0.5, 0], atol=0.01)
    assert "It is only 27% for 'animal-2'." in " ".join(result.summary["findings"])
    budget = result.tables["budget"].query("level == 'animal-1'")["share"]
    truth = fixes.query("animal == 'animal-1'")["truth"].value_counts(normalize=True).sort_index()
    np.testing.assert_allclose(budget, truth, atol=0.02)
