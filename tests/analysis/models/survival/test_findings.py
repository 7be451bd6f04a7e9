"""What the user reads, for studies that break the simple model's assumptions."""

import numpy as np
import pandas as pd
import pytest

import analysis
import tracks
from analysis.simulation import ferrets


def fit(table, folder, **settings):
    table.to_csv(folder / "study.csv", index=False)
    return analysis.fit(tracks.read(folder / "study.csv"), analysis.SurvivalSpec(**settings))


def population(result, setting="all"):
    answers = result.tables["answers"].query("animals == 'population' and setting == @setting")
    return answers.set_index(["from", "to", "quantity"])


@pytest.fixture(scope="module")
def passing():
    """From the middle, hens pass on upwards within seconds, or settle and go down much later."""
    rng, rows = np.random.default_rng(0), []
    for hen in range(8):
        for _ in range(120):
            onward, median_s = ("top", 5) if rng.random() < 0.4 else ("floor", 300)
            rows += [(hen, "middle", median_s * rng.lognormal(0, 0.6))]
            rows += [(hen, onward, rng.gamma(3, 20))]
    table = pd.DataFrame(rows, columns=["hen", "zone", "duration"]).round(2)
    return table.assign(
        start=(table.groupby("hen")["duration"].cumsum() - table["duration"]).round(2)
    )


def test_a_free_shape_lets_stays_differ_by_where_they_lead(passing, tmp_path):
    result = fit(passing, tmp_path)
    medians = population(result)["median"]
    assert medians["middle", "top", "median_s"] == pytest.approx(5, rel=0.1)
    assert medians["middle", "floor", "median_s"] == pytest.approx(300, rel=0.1)
    assert (result.summary["verdict"], result.summary["suits_data"]) == ("converged", "yes")
    assert set(result.tables["variances"]["quantity"]) == {"between_sd"}
    assert result.tables["animal_answers"]["animal"].nunique() == 8


def test_where_a_family_misses_a_headline_the_observed_value_is_given(passing, tmp_path):
    result = fit(passing, tmp_path, family="weibull", formula="0 + transition")
    observed = passing.query("zone == 'middle'")["duration"].median()
    answer = population(result).loc["middle", "any", "median_s"]
    assert (result.summary["suits_data"], answer["misfit"]) == ("no", True)
    assert answer["observed"] == pytest.approx(observed, rel=0.01)
    assert f"{observed / 60:.2g} min in middle (as observed" in result.summary["findings"][1]


def test_a_term_that_cannot_be_estimated_is_never_no_difference(passing, tmp_path):
    table = passing.assign(diet=passing["hen"] % 2, sex=np.array(["f", "m"])[passing["hen"] % 2])
    result = fit(table, tmp_path, formula="transition + diet + sex + (1|hen)", family="gamma")
    assert "contrasts" not in result.tables
    assert sum("cannot be estimated" in it for it in result.summary["findings"]) == 2


def test_a_formula_that_ignores_the_animals_names_no_effect(passing, tmp_path):
    slow = passing["hen"] < 4
    table = passing.assign(diet=np.where(slow, "rich", "plain"))
    table[["start", "duration"]] = table[["start", "duration"]].mul(np.where(slow, 3, 1), axis=0)
    ignoring = fit(table, tmp_path, formula="transition * diet")
    assert (ignoring.summary["effects_named"], ignoring.tables["contrasts"]["clear"].any()) == (
        0,
        False,
    )
    assert "No effect of diet is named" in ignoring.summary["findings"][0]

    summary = fit(table, tmp_path, treatment=["diet"]).summary
    findings = summary["findings"]
    assert summary["leading_findings"] == 2
    [sentence] = [it for it in findings if it.startswith("Stays in top")]
    [budget] = [it for it in findings if "most time went to" in it]
    assert "clear, with chance allowed for" in findings[0]
    assert findings.index(sentence) < findings.index(budget)
    assert "longer where diet is rich than where it is plain" in sentence
    assert sentence.endswith("on 4 animals against 4.")


@pytest.mark.thorough
def test_the_ferrets_sum_contrasts_are_recovered(tmp_path):
    study = ferrets(1)
    formula = "transition * factor(weight) + (1|ferret) + (1|ferret:day)"
    result = fit(study.table, tmp_path, formula=formula, shape_formula="1")
    seen = result.tables["transitions"].assign(name=lambda it: it["from"] + ">" + it["to"])
    truth = (
        seen["name"].map(study.truth["coefficient"]).set_axis("transition[" + seen["name"] + "]")
    )
    found = result.tables["parameters"].set_index("level").reindex(truth.index).dropna()
    errors = found["median"] - (truth - truth.mean())[found.index]
    # Near-empty cells that drift off would shift all the well-known contrasts one way.
    commonest = "transition[" + seen.nlargest(15, "count")["name"] + "]"
    assert abs(errors.reindex(commonest).mean()) < 0.1
    assert (errors.abs() < 2 * found["sd"]).mean() > 0.9


def walk(animals, rest_s, paces, seed=0):
    """Rest, then walking, and then pacing with the chance that `paces` gives."""
    rng, rows = np.random.default_rng(seed), []
    for name, facts in enumerate(animals):
        for _ in range(25):
            stays = [("rest", rest_s(facts)), ("walk", 10), ("pace", 15)]
            for state, mean_s in stays[: 2 + (rng.random() < paces(facts))]:
                rows.append(
                    {
                        "animal": name,
                        **facts,
                        "behaviour": state,
                        "duration": rng.gamma(2, mean_s / 2),
                    }
                )
    return pd.DataFrame(rows).round(2)


def test_crossed_treatments_may_interact(tmp_path):
    animals = [{"drug": drug, "sex": sex} for drug in "ab" for sex in "fm"] * 4
    table = walk(
        animals, lambda it: 60 if (it["drug"] == "a") == (it["sex"] == "f") else 20, lambda it: 0.3
    )
    findings = " ".join(fit(table, tmp_path, treatment=["drug", "sex"]).summary["findings"])
    assert "rest are shorter where drug is b than where it is a, given that sex is f" in findings
    assert "rest are longer where drug is b than where it is a, given that sex is m" in findings
    assert "on 4 animals against 4" in findings


def test_a_behaviour_that_only_one_group_shows_is_found(tmp_path):
    table = walk(
        [{"diet": "A"}, {"diet": "B"}] * 6, lambda it: 30, lambda it: 0.3 * (it["diet"] == "B")
    )
    result = fit(table, tmp_path, treatment=["diet"])
    chances = [
        population(result, f"diet={it}")["median"]["walk", "pace", "probability"] for it in "AB"
    ]
    assert chances == pytest.approx([0, 0.3], abs=0.07)
    assert any("lead to pace more often where diet is B" in it for it in result.summary["findings"])
