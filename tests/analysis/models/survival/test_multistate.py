import numpy as np
import pytest

import analysis
import tracks
from analysis.models.survival.simulation import HENS, VARIED_HENS, age_bend
from analysis.simulation import hens


def read(study, folder):
    study.table.to_csv(folder / "hens.csv", index=False)
    return tracks.read(folder / "hens.csv")


@pytest.fixture(scope="module")
def study():
    return hens(3, pens=4, hens_in_a_pen=6, days=8)


@pytest.fixture(scope="module")
def result(study, tmp_path_factory):
    formula = "0 + transition + (1|pen) + (1|hen) + (1|hen:date) + (1|date)"
    spec = analysis.SurvivalSpec(formula=formula, shape_formula="1")
    return analysis.fit(read(study, tmp_path_factory.mktemp("study")), spec)


def test_simulated_hens_are_recovered(study, result):
    assert result.summary["verdict"] == "converged"
    truth = {f"transition[{name}]": value for name, value in study.truth["coefficient"].items()}
    truth |= study.truth["sd"] | {"all": study.truth["shape"]}
    parameters = result.tables["parameters"].set_index("level")
    assert set(parameters.index) == set(truth)
    assert ((parameters["median"] - parameters.index.map(truth)).abs() < 3 * parameters["sd"]).all()
    assert [finding["misfit"] for finding in result.summary["checks"]] == [False, False]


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


def test_the_implied_budget_sequences_and_days_resemble_the_observed(result):
    implied = result.tables["answers"].query("quantity == 'share' and animals == 'population'")
    observed = result.tables["budget"].query("group == 'all'")
    np.testing.assert_allclose(implied["median"], observed["share"], atol=0.02)
    sequences = result.tables["sequences"]
    np.testing.assert_allclose(sequences["probability"], sequences["observed"], atol=0.01)
    medians = result.tables["days"].groupby("source")["duration_s"].median()
    assert medians["simulated"] == pytest.approx(medians["observed"], rel=0.35)


def test_a_typical_hens_answers_follow_from_the_parameters(result):
    medians = result.tables["parameters"].set_index("level")["median"]
    answers = result.tables["answers"].query("animals == 'typical'")
    mean_s = answers.set_index(["from", "to", "quantity"])["median"][
        "wintergarden", "any", "mean_s"
    ]
    assert mean_s == pytest.approx(np.exp(medians["transition[wintergarden>litter]"]), rel=0.04)
    ratios = result.tables["hazard_ratios"].set_index(["transition", "versus"]).sort_index()
    gap = medians["transition[lower_tier>nest]"] - medians["transition[lower_tier>litter]"]
    found = ratios.loc[("lower_tier>litter", "lower_tier>nest"), "median"]
    np.testing.assert_allclose(found, np.exp(medians["all"] * gap), rtol=0.02)
    # This model has no variances of each transition's own, so there is one row for all.
    variances = result.tables["variances"].set_index("quantity")["median"]
    assert variances.index.is_unique
    assert variances["ratio"] == pytest.approx((medians["hen"] / medians["hen:date"]) ** 2, rel=0.1)
    total = (medians[["pen", "hen", "hen:date", "date"]] ** 2).sum() + np.pi**2 / 6 / medians[
        "all"
    ] ** 2
    assert variances["repeatability_of_stays"] == pytest.approx(
        medians["hen"] ** 2 / total, rel=0.1
    )


def test_breed_age_shapes_and_individuality_are_found(tmp_path):
    common = dict.fromkeys(
        ("nest>upper_tier", "upper_tier>nest", "nest>litter", "litter>nest"), 7.3
    )
    truth = VARIED_HENS.model_copy(
        update={
            "coefficient": common,
            "sd": {},
            "shapes": dict(zip(common, (0.6, 1.0, 1.4, 0.8), strict=True)),
            "ageing": dict(zip(common, (0.0, 1.0, 0.0, 0.0), strict=True)),
            "effects": {"brown": -0.3, "white": 0.3},
            "sd_by_transition": {
                "hen": dict(zip(common, (0.7, 0.7, 0.1, 0.1), strict=True)),
                "hen:date": dict.fromkeys(common, 0.35),
            },
        }
    )
    formula = "0 + transition + breed + s(age, by=transition, k=6)"
    spec = analysis.SurvivalSpec(
        formula=formula + " + (0 + transition||hen) + (0 + transition||hen:date)",
        shape_formula="0 + transition",
        at=["breed=white, age=300"],
    )
    result = analysis.fit(read(hens(1, 5, 6, 8, truth), tmp_path), spec)
    assert result.summary["verdict"] == "converged"
    shapes = result.tables["parameters"].query("parameter == 'shape'")
    assert ((shapes["median"] - shapes["level"].map(truth.shapes)).abs() < 3 * shapes["sd"]).all()
    ratios = result.tables["variances"].query("quantity == 'ratio'")
    individual = (ratios["from"] == "upper_tier") | (ratios["to"] == "upper_tier")
    assert ((ratios["median"] > 1) == individual).all()
    curve = result.tables["smooths"].query("level == 'upper_tier>nest'")
    assert np.std(np.log(curve["median"]) - age_bend(curve["value"])) < 0.1
    contrast = result.tables["contrasts"].query("setting == 'breed=white' and `from` == 'litter'")
    contrast = contrast.query("to == 'any' and quantity == 'mean_s' and animals == 'typical'").iloc[
        0
    ]
    assert 1 < contrast["lower"] < np.exp(0.6) < contrast["upper"]
    assert "breed=white, age=300" in set(result.tables["curves_by_setting"]["setting"])


def test_the_true_family_is_ranked_first_and_a_wrong_one_fails_its_check(tmp_path):
    truth = HENS.model_copy(update={"family": "lognormal", "shape": 1.8, "sd": {}})
    spec = analysis.SurvivalSpec(
        formula="0 + transition", family="exponential", candidate=["gamma", "lognormal"]
    )
    result = analysis.fit(read(hens(1, 2, 4, 4, truth), tmp_path), spec)
    ranked = result.tables["candidates"]
    assert ranked["formula"][0] == "lognormal: 0 + transition"
    assert (ranked["difference"] < -2 * ranked["difference_se"])[1:].all()
    assert set(ranked["verdict"]) == {"converged"}
    assert result.summary["checks"][0]["misfit"]
    assert set(result.tables["parameters"]["parameter"]) == {"coefficient"}


@pytest.mark.parametrize(
    ("settings", "lacks"),
    [
        ({"scheme": "paper"}, {"sequences", "days"}),
        (
            {"formula": "transition + previous + log(previous_duration) + cyclic(elapsed)"},
            {"frailties"},
        ),
    ],
)
def test_other_models_give_the_tables_that_apply(few_hens, settings, lacks):
    tables = analysis.fit(few_hens, analysis.SurvivalSpec(**settings)).tables
    assert {"sequences", "days", "frailties", "curves", "answers"} - set(tables) == lacks
    assert tables["transitions"]["probability"].isna().all() == ("scheme" in settings)
    assert np.isfinite(tables["answers"]["median"]).all()
