import json

import pandas as pd
import pytest

import analysis
import tracks
from tests.product import ethostate

pytestmark = pytest.mark.reference
FLIES_MISS = pytest.mark.xfail(reason="The 159 walks that end in timeout come out 12% too long")
HENS_OPTIONS = {
    "rename": [f"Tier {tier}*=tier {tier}" for tier in range(1, 5)],
    "leave_out": "VideoAnalyse=0",
}


def fit(path, folder, table, *arguments):
    run = ethostate("fit", "survival", path, "--out", folder, *arguments)
    assert (run.returncode, run.stderr) == (0, "")
    assert json.loads((folder / "summary.json").read_text())["verdict"] == "converged"
    return pd.read_csv(folder / f"{table}.csv", index_col=[0, 1])


def test_walks_of_flies_end_in_grooming_as_often_as_observed(shared, tmp_path):
    arguments = ["--time-unit", "ms", "--formula", "0 + transition"]
    transitions = fit(shared / "ethograms/flies.csv", tmp_path, "transitions", *arguments)
    assert transitions["probability"]["walk", "groom"] == pytest.approx(0.546, abs=0.01)


@pytest.mark.thorough
def test_the_full_hen_study_is_recovered(shared, tmp_path):
    formula = "0 + transition + (1|pen) + (1|hen) + (1|hen:date) + (1|date)"
    arguments = ["--formula", formula, "--shape-formula", "1"]
    parameters = fit(shared / "simulated/hens.csv.gz", tmp_path, "parameters", *arguments)
    sds = {"pen": 0.15, "hen": 0.35, "hen:date": 0.25, "date": 0.10}
    for key, truth in [(("shape", "all"), 0.75), *((("sd", name), sd) for name, sd in sds.items())]:
        assert abs(parameters["median"][key] - truth) < 3 * parameters["sd"][key], key


def test_the_posterior_agrees_with_brms(shared, monkeypatch):
    # The usual draws leave the SD of an SD's posterior some 6% in doubt.
    monkeypatch.setattr("analysis.inference.sampling.FIRST_DRAWS", 2000)
    spec = analysis.SurvivalSpec(
        formula="0 + transition + (1|hen) + (1|hen:date)",
        shape_formula="1",
        prior=["coefficient_mean=8", "coefficient_sd=5", "log_shape_sd=10", "frailty_scale=2.5"],
    )
    result = analysis.fit(tracks.read(shared / "simulated/hens_small.csv"), spec)
    assert result.summary["verdict"] == "converged"
    ours = result.tables["parameters"].set_index("level")
    brms = pd.read_csv(shared / "simulated/hens_small_brms.csv", index_col="variable")
    brms.index = (
        brms.index.str.replace(r"b_transition(\w+)\.(\w+)", r"transition[\1>\2]", regex=True)
        .str.replace(r"sd_(.+)__Intercept", r"\1", regex=True)
        .str.replace("shape", "all")
    )
    assert set(brms.index) == set(ours.index)
    assert ((ours["median"] - brms["median"]).abs() / brms["sd"]).max() < 0.3
    assert (ours["sd"] / brms["sd"] - 1).abs().max() < 0.2


def converged(dataset, **settings):
    result = analysis.fit(dataset, analysis.SurvivalSpec(**settings))
    assert result.summary["verdict"] == "converged"
    return result


def draws_of(result, parameter):
    return result.posterior["posterior"][parameter].stack(draws=["chain", "draw"]).T.to_pandas()


def assert_near_published(pairs):
    for draws, mean, sd in pairs:
        assert abs(draws.mean() - mean) < sd / 2, (draws.mean(), mean)


def test_kidney_matches_the_published_lognormal_fit(shared):
    result = converged(
        tracks.read(shared / "reference/kidney.csv"),
        formula="age * sex + disease + (1 + age|patient)",
        family="lognormal",
        prior=["frailty_scale=2", "frailty_degrees=1"],
    )
    b = draws_of(result, "coefficient")
    # The published fit has treatment contrasts, with male and "other" as the references.
    other = -b[["disease[AN]", "disease[GN]", "disease[PKD]"]].sum(axis=1)
    assert_near_published(
        [
            (2 * b["sex[female]"], 2.42, 1.13),
            (b["disease[PKD]"] - other, 0.60, 0.74),
            (draws_of(result, "sd")["patient"], 0.40, 0.28),
            (draws_of(result, "shape")["waiting"], 1.15, 0.13),
        ]
    )


def test_kidney_matches_the_published_weibull_fit(shared):
    options = tracks.ReadOptions(columns={"censored": ""}, layout="times")
    dataset = tracks.read(shared / "reference/kidney.csv", options=options)
    result = converged(dataset, formula="sex", shape_formula="sex")
    pairs = []
    for name, male, female in [
        ("coefficient", (4.09, 0.38), (0.69, 0.40)),
        ("shape_coefficient", (-0.43, 0.17), (0.31, 0.20)),
    ]:
        b = draws_of(result, name)
        pairs += [(b["Intercept"] - b["sex[female]"], *male), (2 * b["sex[female]"], *female)]
    assert_near_published(pairs)


def test_bosms3_gives_flexsurvs_chance_of_illness_before_death(shared):
    dataset = tracks.read(shared / "reference/bosms3.csv")
    result = converged(dataset, formula="0 + transition", shape_formula="0 + transition")
    assert result.tables["transitions"]["probability"][0] == pytest.approx(0.718, abs=0.02)


@pytest.mark.thorough
def test_flies_are_compared_between_spider_and_mantid(shared):
    options = tracks.ReadOptions(time_unit="ms")
    result = converged(
        tracks.read(shared / "ethograms/flies.csv", options=options), treatment=["predator"]
    )
    runs = result.tables["contrasts"].query(
        "`from` == 'walk' and to == 'run' and quantity == 'probability'"
    )
    assert (runs["setting"] == "predator=spider").all()
    assert (runs["p_greater"] > 0.9).all()
    assert "predator varies between dates" in result.summary["design"][0]


def test_mice_are_compared_between_dark_and_light(shared):
    options = tracks.ReadOptions(window=["dark=12:00-24:00", "light=00:00-12:00"])
    dataset = tracks.read(shared / "ethograms/mice_cages.csv", options=options)
    result = converged(dataset, treatment=["window"], own_choices=True)
    chosen = "to == 'any' and quantity == 'median_s' and animals == 'population'"
    ratios = result.tables["contrasts"].query(chosen).set_index("from")
    assert (ratios["setting"] == "window=light").all()
    assert ratios["median"].idxmax() == ratios["observed"].idxmax()
    # The mice sleep together, in one cage on one day and in another on the next.
    assert "window varies within dates" in result.summary["design"][0]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("mice_cages", {}),
        pytest.param("flies", {"time_unit": "ms"}, marks=[pytest.mark.thorough, FLIES_MISS]),
        pytest.param("hens_zones", HENS_OPTIONS, marks=pytest.mark.thorough),
    ],
)
def test_default_median_stays_lie_near_the_observed(shared, name, options):
    """Where stays were cut off, the plain median and Aalen and Johansen's differ. Either counts."""
    dataset = tracks.read(shared / f"ethograms/{name}.csv", options=tracks.ReadOptions(**options))
    whole = dataset.table.query("kind == 'state' and start_known").dropna(subset="next")
    answers, missed = converged(dataset).tables["answers"], []
    for row in answers.query("animals == 'population' and quantity == 'median_s'").to_dict(
        "records"
    ):
        own = whole[whole["behaviour"] == row["from"]]
        if len(own := own if row["to"] == "any" else own[own["next"] == row["to"]]) >= 100:
            observed = (own["duration_s"].median(), row["observed"])
            if min(abs(row["median"] / it - 1) for it in observed) >= 0.1:
                missed.append(f"{row['from']}>{row['to']}")
    assert missed == []


def test_the_rated_mice_rear_as_long_and_as_much_as_was_scored(shared):
    result = converged(tracks.read(shared / "ethograms/mice_three_raters.csv"))
    answers = result.tables["answers"].query("animals == 'population' and to == 'any'")
    supported = answers[answers["from"] == "Supported"].set_index("quantity")["median"]
    budget = result.tables["budget"].query("group == 'all' and state == 'Supported'")
    assert supported["median_s"] == pytest.approx(1.7, rel=0.1)
    assert [supported["share"], *budget["share"]] == pytest.approx([0.15, 0.15], abs=0.015)
