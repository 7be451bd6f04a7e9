import itertools

import numpy as np
import pandas as pd
import pytest

from analysis.regression.formulas import parse_formula
from analysis.regression.study.description import describe
from analysis.regression.study.design import find_design
from analysis.regression.study.drift import study_days
from analysis.regression.study.formulas import random_terms
from analysis.regression.study.judging import judge

KINDS = {"pen": "identifier", "date": "time", "diet": "category", "sex": "category"}


def study(pens=6, hens=8, days=1, **columns):
    """Ten stays in each observation. Columns are functions of the pen, the hen and the day."""
    rows = [
        {"pen": f"p{pen}", "animal": f"{pen}.{hen}", "observation": f"{pen}.{hen}.{day}"}
        | {name: value(pen, hen, day) for name, value in columns.items()}
        for pen, hen, day, _ in itertools.product(range(pens), range(hens), range(days), range(10))
    ]
    return pd.DataFrame(rows)


def by_pen(pen, hen, day):
    return "AB"[pen % 2]


def test_a_treatment_that_pens_fix_has_pens_as_its_replicates():
    design = find_design(study(diet=by_pen), KINDS, ["diet"])
    assert describe(design) == [
        "48 animals in 6 pens; diet varies between pens, so there are 3 replicates of each."
    ]
    assert random_terms(design) == ["(1|pen)", "(1|animal)"]


def test_pens_are_found_whatever_they_are_called():
    columns = study(diet=by_pen).rename(columns={"pen": "Abteil"})
    design = find_design(columns, KINDS | {"Abteil": "category"}, ["diet"])
    assert design.treatments["diet"].unit == ("Abteil",)


def test_neither_a_second_name_for_a_treatment_nor_its_cross_with_sex_is_a_unit():
    columns = study(
        pens=1,
        hens=12,
        diet=lambda pen, hen, day: "AB"[hen % 2],
        feed=lambda pen, hen, day: "xy"[hen % 2],
        sex=lambda pen, hen, day: "fm"[hen // 6],
        group=lambda pen, hen, day: f"{hen % 2}{hen // 6}",
    )
    design = find_design(columns, KINDS | dict.fromkeys(["feed", "group"], "category"), ["diet"])
    diet = design.treatments["diet"]
    assert (diet.unit, diet.replicates, diet.twins) == (("animal",), {"A": 6, "B": 6}, ["feed"])


@pytest.mark.parametrize("treatment", ["diet", "pen"])
def test_nothing_is_said_with_one_pen_on_each_side(treatment):
    design = find_design(study(pens=2, diet=by_pen), KINDS, [treatment])
    judging = judge(design, parse_formula(f"{treatment} + (1|animal)"), {})
    assert list(judging.unjudged) == [treatment]
    assert "pens" in judging.unjudged[treatment]


def test_in_a_crossover_observations_vary_and_animals_respond():
    columns = study(pens=1, hens=10, days=4, diet=lambda pen, hen, day: "AB"[(hen + day) % 2])
    design = find_design(columns, KINDS, ["diet"])
    assert random_terms(design) == ["(1|animal)", "(1|animal:diet)", "(1|observation)"]
    assert design.treatments["diet"].replicates == {"A": 10, "B": 10}


def test_dates_are_the_replicates_of_what_all_animals_get_on_one_date():
    columns = study(
        pens=1, days=6, diet=lambda pen, hen, day: "AB"[day % 2], date=lambda p, h, day: str(day)
    )
    assert find_design(columns, KINDS, ["diet"]).treatments["diet"].replicates == {"A": 3, "B": 3}


@pytest.mark.parametrize("wanders", [True, False])
def test_a_covariate_that_wanders_is_judged_against_drift(wanders):
    noise = np.random.default_rng(0).normal(size=30)
    warmth = noise.cumsum() if wanders else noise
    columns = study(
        pens=1, days=30, warmth=lambda p, h, day: warmth[day], date=lambda p, h, day: str(day)
    )
    design = find_design(columns.assign(study_day=study_days(columns, None)), KINDS, ["warmth"])
    assert ("drift(study_day)" in random_terms(design)) == wanders
    assert "(0 + scale(warmth)|animal)" in random_terms(design)


@pytest.mark.parametrize(
    ("formula", "named"),
    [
        ("transition * diet + (1|animal) + (1|animal:transition)", False),
        ("transition * diet + (1|pen)", False),
        ("transition + diet + (1|pen)", True),
        ("transition * diet + (1|pen:transition)", True),
        ("transition * diet + (0 + transition|pen)", True),
    ],
)
def test_a_typed_formula_names_an_effect_only_if_it_allows_for_its_level(formula, named):
    design = find_design(study(diet=by_pen), KINDS, ["diet"])
    judging = judge(design, parse_formula(formula), {}, ["transition", "state"])
    assert judging.may_name("diet", "A", "B") == named


def test_many_animals_that_are_compared_are_not_called_too_few():
    sentences = describe(find_design(study(pens=1, hens=12, days=3), KINDS, ["animal"]))
    assert sentences[1:] == ["The comparisons are of these very animals, and of no others."]


def replicates(columns, **kinds):
    return find_design(columns, KINDS | kinds, ["diet"]).treatments["diet"].replicates


def test_pens_that_are_numbered_afresh_are_still_the_replicates():
    columns = study(diet=by_pen, room=lambda pen, hen, day: f"r{pen // 3}")
    in_diets = columns.drop(columns="room").assign(pen=columns["pen"].str[1].astype(int) // 2)
    in_rooms = columns.assign(pen=columns["pen"].str[1].astype(int) % 3)
    assert replicates(in_diets) == replicates(in_rooms, room="identifier") == {"A": 3, "B": 3}
    assert "numbered afresh" in describe(find_design(in_diets, KINDS, ["diet"]))[1]


def test_neither_a_blank_pen_nor_one_animals_mistyped_diet_makes_a_replicate():
    columns = study(pens=2, diet=by_pen)
    blank = columns.assign(pen=columns["pen"].mask(columns["animal"].str.endswith(".0"), ""))
    assert replicates(blank) == {"A": 1, "B": 1}
    mistyped = columns.assign(diet=columns["diet"].mask(columns["animal"] == "0.0", "Aa"))
    assert replicates(mistyped) == {"A": 1, "Aa": 1, "B": 1}


@pytest.mark.parametrize(
    ("name", "levels"),
    [("dose", ["0", "5", "0", "10"]), ("who", ["hen", "cock", "pullet", "capon"])],
)
def test_a_finer_class_is_no_unit(name, levels):
    columns = study(pens=4, hens=3, diet=by_pen, **{name: lambda pen, hen, day: levels[pen]})
    assert replicates(columns.drop(columns="pen"), **{name: "category"}) == {"A": 6, "B": 6}


def test_one_animal_for_each_diet_is_no_replication_however_often_she_is_watched():
    assert replicates(study(pens=2, hens=1, days=6, diet=by_pen)) == {"A": 1, "B": 1}


def test_replicates_are_counted_within_another_class():
    columns = study(
        1, 12, diet=lambda p, hen, d: "AB"[hen % 2], sex=lambda p, hen, d: "fm"[hen // 6]
    )
    design = find_design(columns, KINDS, ["diet", "sex"])
    judging = judge(design, parse_formula("diet * sex + (1|animal)"), {})
    assert judging.replicates("diet", "A", "B", {"sex": "f"}) == "3 animals against 3"


def test_nights_that_all_animals_share_are_the_replicates_of_darkness():
    columns = study(1, 8, 4, date=lambda pen, hen, day: f"2024-05-0{day + 1}")
    columns = columns.assign(hour=(columns.index % 10 * 2).astype(str))
    columns["light"] = np.where(columns.index % 10 < 5, "off", "on")
    design = find_design(columns, KINDS | {"light": "category", "hour": "time"}, ["light"])
    assert design.treatments["light"].replicates == {"off": 4, "on": 4}
    assert {"(1|date:light)", "(1|animal:light)"} <= set(random_terms(design))
