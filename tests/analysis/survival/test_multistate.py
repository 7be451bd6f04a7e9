from dataclasses import replace

import numpy as np
import pytest

import analysis
import tracks
from analysis.simulation import hens
from analysis.survival.stays import select_stays


@pytest.fixture(scope="module")
def study():
    return hens(3, pens=4, hens_in_a_pen=6, days=8)


@pytest.fixture(scope="module")
def result(study, tmp_path_factory):
    path = tmp_path_factory.mktemp("study") / "hens.csv"
    study.table.to_csv(path, index=False)
    formula = "0 + transition + (1|pen) + (1|hen) + (1|hen:date) + (1|date)"
    return analysis.fit(
        tracks.read(path), analysis.SurvivalSpec(formula=formula, shape_formula="1")
    )


def test_simulated_hens_are_recovered(study, result):
    assert result.summary["verdict"] == "converged"
    truth = {f"transition[{name}]": value for name, value in study.truth["coefficient"].items()}
    truth |= study.truth["sd"] | {"all": study.truth["shape"]}
    parameters = result.tables["parameters"].set_index("level")
    assert set(parameters.index) == set(truth)
    assert ((parameters["median"] - parameters.index.map(truth)).abs() < 3 * parameters["sd"]).all()


def test_exit_probabilities_match_the_counts(result):
    transitions = result.tables["transitions"]
    seen = transitions["count"] / transitions.groupby("from")["count"].transform("sum")
    np.testing.assert_allclose(transitions["probability"], seen, atol=0.005)
    np.testing.assert_allclose(transitions.groupby("from")["probability"].sum(), 1)


def test_survival_curves_follow_kaplan_meier(result):
    fitted = result.tables["curves"].query("curve == 'survival' and `from` == 'nest'")
    seen = result.tables["observed_curves"].query("curve == 'kaplan_meier' and `from` == 'nest'")
    expected = np.interp(fitted["time_s"], seen["time_s"], seen["value"])
    np.testing.assert_allclose(fitted["median"], expected, atol=0.03)


def test_a_model_with_no_frailty_converges(few_hens):
    result = analysis.fit(few_hens, analysis.SurvivalSpec(formula="0 + transition"))
    assert result.summary["verdict"] == "converged"
    assert set(result.tables["parameters"]["parameter"]) == {"coefficient", "shape"}


def test_the_default_formula_has_only_groupings_that_the_data_support(few_hens):
    def default(**columns):
        dataset = replace(few_hens, table=few_hens.table.assign(**columns))
        return select_stays(dataset, analysis.SurvivalSpec()).formula.text

    assert default() == "0 + transition + (1|animal) + (1|observation)"
    assert default(observation=few_hens.table["animal"]) == "0 + transition + (1|animal)"
    assert default(animal="one", observation="one") == "0 + transition"


def test_a_formula_that_names_a_missing_column_lists_those_there_are(few_hens):
    with pytest.raises(tracks.InputError, match=r"'breed'.*no such column.*'pen'"):
        analysis.fit(few_hens, analysis.SurvivalSpec(formula="transition + breed"))
