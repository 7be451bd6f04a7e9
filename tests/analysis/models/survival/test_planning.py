import numpy as np
import pytest

import tracks
from analysis import SurvivalSpec
from analysis.models.survival.planning import make_plan
from analysis.models.survival.stays.columns import bout_columns


def plan(dataset, **settings):
    spec = SurvivalSpec(**settings)
    spec.check(dataset.outline())
    return make_plan(dataset, spec)


def test_the_default_formula_has_only_groupings_that_the_data_support(few_hens):
    def default(**columns):
        table, none = few_hens.table.assign(**columns), few_hens.covariates[[]]
        return plan(few_hens.with_frames(table=table, covariates=none)).describe()["formula"]

    of_animals = "0 + transition + (1|animal) + (1|animal:state) + (0 + transition||animal)"
    assert default() == of_animals + " + (1|observation) + (0 + transition||observation)"
    assert default(observation=few_hens.table["animal"]) == of_animals
    assert default(animal="one", observation="one") == "0 + transition"


def test_answers_to_the_questions_make_the_formula(few_hens):
    formula = plan(few_hens, treatment=["wind"], grouped_by=["date"], memory=True).describe()[
        "formula"
    ]
    assert formula.startswith("transition * wind + transition * previous + ")
    for term in ("(1|date)", "(0 + scale(wind)|animal)", "(0 + transition||animal:previous)"):
        assert term in formula


def test_too_few_levels_and_replicates_are_warned_of(few_hens):
    warnings = plan(few_hens, formula="transition + pen + (1|pen)").describe()["warnings"]
    assert "'pen' has only 2 levels" in " ".join(warnings)
    assert "No difference between pens is named" in " ".join(warnings)


@pytest.mark.parametrize(
    ("settings", "family"),
    [({}, "free"), ({"shape_formula": "1"}, "weibull"), ({"scheme": "paper"}, "weibull")],
)
def test_the_shape_is_free_unless_something_names_a_family(settings, family):
    assert SurvivalSpec(**settings).chosen_family() == family


def test_memory_stops_at_the_start_of_an_observation(few_hens):
    columns = bout_columns(few_hens)
    states = few_hens.table.groupby("observation")["behaviour"]
    assert columns["previous"].equals(states.shift(1))
    assert columns["before_previous"].equals(states.shift(2))


def test_transitions_can_be_added_and_dropped(few_hens):
    edits = {"add_transition": ["litter -> nest"], "drop_transition": ["nest>lower_tier"]}
    before, after = (plan(few_hens, **it).models[0].stays for it in ({}, edits))
    counts = after.transitions.set_index("name")["count"]
    assert (counts["litter>nest"], "nest>lower_tier" in counts) == (0, False)
    assert len(after.table) == len(before.table)


def test_priors_can_be_typed_back_as_they_are_shown(few_hens):
    shown = plan(few_hens, prior=["frailty_scale=2", "transition[nest>litter]=9,0.5"]).describe()
    again = plan(few_hens, prior=[f"{row['prior']}={row['value']}" for row in shown["priors"]])
    assert again.describe()["priors"] == shown["priors"]
    priors = again.models[0].priors
    at = again.models[0].cells.predictor.fixed.names.index("transition[nest>litter]")
    assert (priors.means[at], priors.root[at, at], priors.variances[0].scale) == (9, 2, 2)


def test_the_papers_scheme_imputes_each_missing_transition_once(few_hens):
    stays = plan(few_hens, scheme="paper").models[0].stays.table
    bouts = few_hens.table.dropna(subset="next")
    ended, imputed = stays.dropna(subset="next"), stays[stays["next"].isna()]
    np.testing.assert_allclose(ended["duration_s"], bouts["duration_s"] + 0.5)
    days_s = bouts.groupby("observation")["duration_s"].sum()
    np.testing.assert_allclose(imputed["duration_s"], imputed["observation"].map(days_s) + 0.5)
    pairs = len(ended.drop_duplicates(["observation", "risk"])) + len(imputed)
    assert pairs == len(days_s) * ended["risk"].nunique()


def test_a_column_that_spells_out_the_exit_is_the_transition(few_hens):
    kinds = (few_hens.table["behaviour"] + " " + few_hens.table["next"]).fillna("")
    dataset = few_hens.with_frames(covariates=few_hens.covariates.assign(**{"type.trans": kinds}))
    assert plan(dataset, formula="-1 + type.trans").describe()["formula"] == "-1 + transition"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"formula": "transition + breed"}, r"'breed'.*no such column.*'pen'"),
        ({"formula": "transition * factor(previous_duration)"}, "too many for memory"),
        ({"formula": "transition + (0 + factor(previous_duration)|hen)"}, "too many to correlate"),
        ({"formula": "transition + s(pen)"}, "four different numbers"),
        ({"formula": "transition + scale(wind)", "at": ["wind=9"]}, "within the data"),
        ({"formula": "transition + wind", "scheme": "paper"}, "'wind' changes"),
        ({"prior": ["slope=1"]}, "no prior 'slope'"),
        ({"hazard_ratio": ["a>b=nest>litter"]}, "no transition 'a>b'"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_its_cause(few_hens, settings, cause):
    with pytest.raises(tracks.InputError, match=cause):
        plan(few_hens, **settings)
