import numpy as np
import pandas as pd
import pytest

import tracks
from analysis.regression.formulas import parse_formula
from analysis.regression.variables import evaluate, factors_of, is_unknown, kinds_of, typed
from analysis.sequences.groups import budget_groups
from tests.tracks.shapes import said
from tracks.columns.kinds import guess_column_kind

FEW, MANY = "1 2 3", " ".join(map(str, range(20, 60)))


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        *((name, FEW, "identifier") for name in ("PenID", "herd", "home_cage", "tank no", "id")),
        ("ringnr", MANY, "identifier"),
        ("site_name", "north south", "identifier"),
        ("reference", "5515851 5515867 5515879", "identifier"),
        *((name, FEW, "category") for name in ("treatment_id", "group", "diet_code", "period")),
        ("dose", "0 0.5 10", "category"),
        ("age_class", FEW, "category"),
        ("cage_type", "wire plastic", "category"),
        ("nest", "yes no", "category"),
        ("long_term", "high low", "category"),
        *((name, FEW, "quantity") for name in ("wind speed", "Temp [C]", "litter_size", "n_fish")),
        ("x_speed", "0.5 1.5", "quantity"),
        ("distance_to_nest", MANY, "quantity"),
        ("hsp", MANY, "quantity"),
        ("hsp", "0.5 1.5", "quantity"),
        *((name, FEW, "time") for name in ("day", "Year", "hour", "day_no")),
        ("seen", "2024-05-01 2024-05-02", "time"),
        *((name, "47.1 47.2", "place") for name in ("deploy-on-latitude", "nest_x", "Long")),
        ("where", "47.1234,8.5678", "place"),
    ],
)
def test_a_kind_is_guessed_from_the_name_and_the_values(name, cells, kind):
    assert guess_column_kind(pd.Series(cells.split(), name=name, dtype=str), {}) == kind


@pytest.fixture
def hens():
    """Twelve hens with 20 bouts each, in four pens, on two diets."""
    hen = np.repeat(np.arange(12), 20)
    table = {
        "BirdID": hen + 10,
        "behaviour": ["walk", "rest"] * 120,
        "duration": 5,
        "pen": hen // 3 + 4,
        "diet": np.where(hen < 6, "control", "enriched"),
        "drug": hen % 3 + 1,
        "mass": 10.5 + hen,
        "wind": np.random.default_rng(0).uniform(0, 20, 240).round(1),
        "day": hen % 2 + 1,
        "hour": hen % 4 + 8,
        "nest_lat": 47 + hen % 2,
    }
    return pd.DataFrame(table).astype(str)


@pytest.fixture
def read_table(read):
    def read_table(table, sep=",", **options):
        return read(table.to_csv(index=False, sep=sep), **{"layout": "bouts", **options})

    return read_table


def test_models_take_identifiers_categories_and_days_as_classes(read_table, hens):
    dataset = read_table(hens)
    assert factors_of(dataset) == {
        "BirdID",
        "animal",
        "behaviour",
        "pen",
        "diet",
        "drug",
        "day",
    } | {"date"}
    assert kinds_of(dataset)["animal"] == "identifier"
    assert tracks.summarise(dataset)["column_kinds"]["mass"] == "quantity"


def test_budgets_are_grouped_by_neither_quantities_nor_places(read_table, hens):
    hens["temperature"] = hens["drug"]
    groups = set(budget_groups(read_table(hens), "observation"))
    assert groups == {"animal", "pen", "diet", "drug", "day", "hour"}


def test_a_kind_can_be_corrected_and_is_stored(read_table, hens, tmp_path):
    tracks.save_dataset(read_table(hens, column_kind="Drug=quantity"), tmp_path / "stored")
    dataset = tracks.load_dataset(lambda name: (tmp_path / "stored" / name).open("rb"))
    assert (dataset.column_kinds["drug"], "drug" in factors_of(dataset)) == ("quantity", False)


@pytest.mark.parametrize(
    ("correction", "cause"),
    [
        ("colour=category", "no covariate 'colour'"),
        ("drug=number", "'number' is not a kind"),
        ("drug", "cannot be understood"),
        ("diet=quantity", r"text such as 'control' \(file.csv row 2\)"),
        ("BirdID=quantity", "holds the animal"),
    ],
)
def test_a_correction_that_cannot_hold_is_refused(read_table, hens, correction, cause):
    with pytest.raises(ValueError, match=cause):
        read_table(hens, column_kind=correction)


def test_a_category_of_numbers_has_missing_values_and_takes_functions():
    dose = pd.Series(["1", "10", "", "NA", "100"], name="dose", dtype=str)
    unknown = is_unknown(dose, {"dose"})
    assert unknown.tolist() == [False, False, True, True, False]
    dose = typed(dose[~unknown], {"dose"})
    plain, logged, centred = parse_formula("dose + log(dose) + center(dose)").variables
    assert evaluate(plain, dose).tolist() == ["1", "10", "100"]
    assert evaluate(logged, dose).tolist() == pytest.approx(np.log([1, 10, 100]))
    assert evaluate(centred, dose.head(1), dose).tolist() == [1 - 37]
    assert not is_unknown(pd.Series(["NA"], name="animal")).any()


def test_a_whole_number_is_one_level_however_it_is_written(read_table, hens):
    clean = read_table(hens)
    hens.loc[100:, ["drug", "pen"]] += ".0"
    hens.loc[100:, "pen"] = hens["pen"].replace({"6.0": "6", "7.0": "7"})
    pd.testing.assert_frame_equal(read_table(hens).covariates, clean.covariates)


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ("diet", {5: "contrl", 130: ""}),
        ("diet", {0: "enriched", 150: "control"}),
        ("diet", {0: "contorl", 1: "contorl"}),
        ("pen", {7: "44", 201: "4"}),
        ("pen", {7: "four", 8: "NA"}),
        ("drug", {30: "2x", 90: "1.2"}),
        ("mass", {45: "12,5kg", 90: "145"}),
    ],
)
def test_two_mistyped_cells_read_as_the_clean_file_does(read_table, hens, column, cells):
    clean = read_table(hens)
    hens.loc[list(cells), column] = list(cells.values())
    dataset = read_table(hens)
    pd.testing.assert_frame_equal(dataset.covariates, clean.covariates)
    assert dataset.column_kinds == clean.column_kinds
    note = dataset.assumptions[-1]
    assert f"'{column}'" in note
    assert all(str(at + 2) in note and text in note for at, text in cells.items())


def test_a_treatment_by_observation_is_mended_within_each(read_table, hens):
    hens["session"] = np.arange(240) // 10 % 2
    hens["diet"] = np.where(hens["session"], "A", "B")
    hens.loc[[3, 55], "diet"] = ["A", ""]
    assert set(budget_groups(read_table(hens), "observation")["diet"]) == {"A", "B"}


@pytest.mark.parametrize("sep", [",", ";"])
def test_stray_text_leaves_a_quantity_a_quantity(read_table, hens, sep):
    expected = hens["wind"].tolist()
    if sep == ";":
        hens[["wind", "mass"]] = hens[["wind", "mass"]].replace(r"\.", ",", regex=True)
    hens.loc[[3, 50, 70], "wind"] = ["12,5m/s", "gusty", "1250 cm/s"]
    expected[3], expected[50], expected[70] = "12.5", "", ""
    dataset = read_table(hens, sep)
    assert (dataset.column_kinds["wind"], dataset.covariates["wind"].tolist()) == (
        "quantity",
        expected,
    )
    assert "missing: 'gusty' (file.csv row 52), '1250 cm/s' (file.csv row 72)" in said(dataset)


def test_what_truly_varies_is_left_alone(read_table, hens):
    hens = hens.assign(limping="0", comment="", temperature=["ambient", "20", "25", "30"] * 60)
    hens.loc[[5, 90], ["limping", "comment"]] = ["1", "looks ill"]
    hens.loc[18:19, "diet"] = "enriched"
    hens.loc[39, "day"] = "3"
    dataset = read_table(hens)
    columns = ["limping", "comment", "temperature", "diet", "day"]
    pd.testing.assert_frame_equal(dataset.covariates[columns], hens[columns])
    assert "but for 'enriched' (file.csv rows 20, 21). These may be meant" in said(dataset)


@pytest.mark.parametrize("last", ["f", "m"])
def test_an_animal_whose_sex_differs_in_one_observation_is_pointed_out(read_table, last):
    rows = [
        (bee, f"{bee}{trial}", sex, "ab"[at % 2], 10 * at, 10 * at + 10)
        for bee, sexes in {"x": "mmm", "y": f"ff{last}"}.items()
        for trial, sex in enumerate(sexes)
        for at in range(20)
    ]
    columns = ["animal", "observation", "sex", "behaviour", "start", "end"]
    said = " ".join(read_table(pd.DataFrame(rows, columns=columns)).assumptions)
    assert ("'sex' changes within an animal, from 'm'" in said) == (last == "m")
