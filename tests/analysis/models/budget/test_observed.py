"""Budgets against the truth of simulated populations."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import tracks
from analysis.regression.matrices import Matrix
from analysis.sequences.budget import population_budget
from analysis.sequences.observed import observed_budget, observed_transitions
from analysis.sequences.timelines import DATE, Circumstances, Timeline

STUDIES = 200


def sessions(animals, days=1, pens=None, first_watched=1):
    animal, day = np.divmod(np.arange(animals * days), days)
    table = pd.DataFrame({"animal": animal, "date": day, "observation": np.arange(len(day))})
    if pens:
        table = table.assign(pen=animal % pens, diet=animal % pens % 2)
    return table.astype(str).assign(**{DATE: day}, length=np.where(animal, 1.0, first_watched))


def coverage(table, centre, sds, effect=0.0, studies=STUDIES):
    """Of the first state, in `all` and any diet. Each row is an observation's whole time."""
    rng, table = np.random.default_rng(0), table.loc[table.index.repeat(2)].reset_index(drop=True)
    kinds = {"pen": "identifier", "diet": "category", "date": "time"}
    circumstances = Circumstances(table, "observation", kinds, frozenset())
    design, groups = circumstances.design(["diet"]), table.filter(["diet"])
    noise = rng.normal(0, np.linalg.norm(list(sds.values())), 200_000)
    truth = {"0": expit(centre + noise).mean(), "1": expit(centre + effect + noise).mean()}
    truth["all"] = (truth["0"] + truth["1"]) / 2
    covered = []
    for _ in range(studies):
        logits = centre + effect * (table.get("diet", "") == "1")
        for name, sd in sds.items():
            logits = logits + rng.normal(0, sd, len(table))[table[name].astype(int)]
        shares = np.asarray(expit(logits))
        amounts = Matrix(np.c_[shares, 1 - shares] * table[["length"]].to_numpy())
        timeline = Timeline(
            circumstances, ["a", "b"], amounts, None, np.zeros((1, len(table)), int)
        )
        rows = population_budget(timeline, groups, design).query("state == 'a'")
        covered.append(rows["level"].map(truth).between(rows["lower"], rows["upper"]))
    return np.mean(covered, axis=0)


STUDY_KINDS = {
    "pens": (sessions(48, pens=6), -0.5, {"pen": 0.3, "animal": 0.3}, 1.0),
    "three animals": (sessions(3, days=2), 0.5, {"animal": 0.5, "observation": 0.3}),
    "one watched longer": (sessions(10, first_watched=10), 0, {"animal": 0.7}),
    "small and skewed": (sessions(10), -4, {"animal": 1}),
    "shared dates": (sessions(20, days=4), -1, {"animal": 0.2, "date": 0.3, "observation": 0.3}),
}


@pytest.mark.parametrize("name", STUDY_KINDS)
def test_intervals_hold_the_populations_share(name):
    assert 0.91 <= coverage(*STUDY_KINDS[name]).mean() <= 0.99


@pytest.fixture
def read(tmp_path):
    def read(rows, columns):
        pd.DataFrame(rows, columns=columns.split()).to_csv(tmp_path / "bouts.csv", index=False)
        return tracks.read(tmp_path / "bouts.csv")

    return read


def test_animals_weigh_equally_and_the_pooled_share_is_another_number(read):
    rows = []
    for animal, (rest_s, cycles) in {"x": (90, 100), "y": (30, 10), "z": (30, 10)}.items():
        for start in range(0, 100 * cycles, 100):
            light = "on" if start < 50 * cycles else "off"
            rows += [(animal, light, "rest", start, start + rest_s)]
            rows += [(animal, light, "feed", start + rest_s, start + 100)]
    dataset = read(rows, "animal light behaviour start end")
    budget = observed_budget(dataset, treatments=["light", "previous"])
    np.testing.assert_allclose(budget.groupby(["group", "level"])["share"].sum(), 1)
    rest = budget.query("state == 'rest'").set_index("level")
    assert rest.loc[["all", "on", "off", "x"], "share"].tolist() == pytest.approx([0.5] * 3 + [0.9])
    assert rest.loc["all", "pooled"] == pytest.approx(0.8)
    assert rest.loc[["all", "y"], "replicates"].tolist() == [
        "3 animals",
        "10 stretches of 1 animal",
    ]
    assert observed_transitions(dataset)["probability"].tolist() == pytest.approx([1, 1])


def test_the_doubt_about_states_widens_an_interval():
    table = sessions(3).loc[np.arange(3).repeat(20)].reset_index(drop=True)
    circumstances = Circumstances(table, "observation", {}, frozenset())
    chances = np.random.default_rng(0).normal(0.5, 0.05, (99, 1))
    paths = (np.linspace(0, 1, 60) > chances).astype(int)
    timeline = Timeline(circumstances, ["a", "b"], Matrix(np.full((60, 2), 0.5)), None, paths)
    row = population_budget(timeline, table[[]], circumstances.design()).iloc[0]
    assert (row["lower"], row["upper"]) == pytest.approx((0.4, 0.6), abs=0.02)
