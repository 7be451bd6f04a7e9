"""The trials' simulators and truths, against closed forms."""

import ast
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from scipy.special import expit, gamma, logit

import tracks
from benchmarks.trials.answers import Claim, Measure
from benchmarks.trials.catalogue import TRIALS
from benchmarks.trials.designs import Groups
from benchmarks.trials.ethograms import Effect, Ethogram, Variation, drifting
from benchmarks.trials.studies import Study, Trial
from tests.product import ROOT

PAIR = Ethogram(("a", "b"), (30, 10), ((0, 1), (1, 0)), "gamma", (1, 1), 400, Effect(2, "a"))
TRIO = Ethogram(
    ("a", "b", "c"),
    (30, 20, 10),
    ((0, 1, 3), (1, 0, 1), (1, 4, 0)),
    "gamma",
    (2, 2, 2),
    400,
    Effect(3, "a", to="b"),
)
SHARE, MEDIAN = Measure("a", "any", "share"), Measure("a", "any", "median_s")
NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(40)
WEIGHTS = np.outer(WEIGHTS, WEIGHTS) / WEIGHTS.sum() ** 2


@pytest.mark.parametrize(
    ("family", "shape", "stay"),
    [
        ("weibull", 0.8, scipy.stats.weibull_min(0.8, scale=30 / gamma(1 + 1 / 0.8))),
        ("gamma", 2.5, scipy.stats.gamma(2.5, scale=30 / 2.5)),
        ("lognormal", 0.9, scipy.stats.lognorm(0.9, scale=30 * np.exp(-(0.9**2) / 2))),
    ],
)
def test_stays_are_followed_past_the_end_of_a_session(family, shape, stay):
    truth = replace(PAIR, family=family, shape=(shape, shape)).truth({0: 1})
    assert truth[MEDIAN] == pytest.approx(stay.median(), rel=0.01)
    assert truth[Measure("a", "any", "mean_s")] == pytest.approx(30, rel=0.01)
    assert truth[SHARE] == pytest.approx(0.75, abs=0.003)


def test_budgets_weigh_animals_equally_and_stays_weigh_them_by_their_pace():
    varied = replace(PAIR, variations=(Variation("animal", "state", (0.6, 0.3)),))
    a_s, b_s = np.meshgrid(30 * np.exp(0.6 * NODES), 10 * np.exp(0.3 * NODES))
    truth, pace = varied.truth({0: 1}), WEIGHTS / (a_s + b_s)
    assert truth[SHARE] == pytest.approx((WEIGHTS * a_s / (a_s + b_s)).sum(), abs=0.003)
    assert np.average(np.exp(-truth[MEDIAN] / a_s), weights=pace) == pytest.approx(0.5, abs=0.004)


def test_an_effect_on_one_chance_leaves_the_stays_alone():
    truth = TRIO.truth({1: 1})
    chances = np.array([[0, 0.5, 0.5], [0.5, 0, 0.5], [0.2, 0.8, 0]])
    seconds = np.linalg.matrix_power(chances, 200)[0] * [30, 20, 10]
    assert truth[Measure("a", "b", "probability")] == pytest.approx(0.5, abs=0.004)
    assert truth[Measure("c", "b", "probability")] == pytest.approx(0.8, abs=0.004)
    assert truth[Measure("a", "any", "mean_s")] == pytest.approx(30, rel=0.01)
    assert truth[SHARE] == pytest.approx(seconds[0] / seconds.sum(), abs=0.003)


def test_the_whole_study_mixes_levels_by_their_animals_however_long_each_is_watched():
    design = Groups("diet", "B", {"A": 3, "B": 1}, first_watched=10)
    study = Study(Trial("pair", "", "survival", design, PAIR), 1, 0)
    assert study.truth("B")[SHARE] == pytest.approx(60 / 70, abs=0.003)
    assert study.truth()[SHARE] == pytest.approx(0.75 * 30 / 40 + 0.25 * 60 / 70, abs=0.003)
    longer = np.exp(-study.truth()[MEDIAN] / np.array([30, 60]))
    assert np.average(longer, weights=[3 / 40, 1 / 70]) == pytest.approx(0.5, abs=0.004)
    assert study.table().groupby("animal")["end"].max().tolist() == [4000, 400, 400, 400]

    assert study.bears_out(Claim("B", "A", MEDIAN, greater=True))
    assert study.bears_out(Claim("A", "B", MEDIAN, greater=False))
    assert not study.bears_out(Claim("B", "A", MEDIAN, greater=False))
    for greater in (True, False):
        assert not study.bears_out(Claim("B", "A", Measure("b", "any", "median_s"), greater))


def test_a_number_acts_in_proportion_to_its_distance_from_the_mean():
    study = Study(replace(TRIALS["drift"], process=PAIR), 1, 0)
    assert study.truth("16.2")[MEDIAN] == pytest.approx(30 * 2**0.3 * np.log(2), rel=0.01)


def test_pens_share_their_deviations():
    in_pens = replace(PAIR, session_s=40_000, variations=(Variation("pen", "transition", 0.5),))
    trial = replace(TRIALS["pens"], process=in_pens)
    bouts = Study(replace(trial, design=replace(trial.design, pens=60)), 0, 0).table()
    bouts = bouts[bouts["behaviour"] == "a"].eval("stay = end - start")
    by_pen = np.log(bouts.groupby(["pen", "animal"])["stay"].mean()).groupby("pen")
    assert by_pen.mean().std() == pytest.approx(0.5, abs=0.1)
    assert by_pen.std().mean() < 0.05


def test_a_drift_keeps_its_sd_from_the_first_day():
    days = drifting(np.random.default_rng(0).normal(size=(5, 50_000)), 0.7)
    lags = abs(np.subtract.outer(range(5), range(5)))
    assert np.cov(days) == pytest.approx(0.7**lags, abs=0.02)


def test_walkers_switch_as_their_truth_says():
    walk, fast = TRIALS["walkers"].process, Measure("state_2", "any", "share")
    starts, stops = expit(np.meshgrid(*[logit(0.1) + 0.5 * NODES] * 2))
    truth = walk.truth({0: 1})
    assert truth[fast] == pytest.approx(0.5, abs=0.001)
    start = Measure("state_1", "state_2", "probability")
    assert truth[start] == pytest.approx((WEIGHTS * starts).sum(), abs=0.001)
    starts = expit(logit(starts) + np.log(walk.effect))
    expected = (WEIGHTS * starts / (starts + stops)).sum()
    assert walk.truth({1: 1})[fast] == pytest.approx(expected, abs=0.001)
    many = pd.DataFrame(index=range(1500))
    _, measures = walk.simulate(many, np.ones(len(many)), np.random.default_rng(0))
    assert measures[fast].mean() == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("name", TRIALS)
def test_a_study_is_small_seeded_and_read_whole(name, tmp_path):
    study = Study(TRIALS[name], 0, 1)
    table = study.table()
    assert table.equals(Study(TRIALS[name], 0, 1).table())
    assert 1000 < len(table) < 4500
    table.to_csv(tmp_path / "study.csv", index=False)
    dataset = tracks.read(tmp_path / "study.csv")
    assert (len(dataset.table), dataset.dropped) == (len(table), {})
    assert dataset.table["animal"].nunique() == study.sessions["animal"].nunique()
    assert study.trial.design.treatment in dataset.covariates


def test_only_the_runner_imports_the_product():
    for path in (ROOT / "benchmarks" / "trials").glob("*.py"):
        imported = set()
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {it.name.partition(".")[0] for it in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
        assert bool(imported & {"analysis", "tracks"}) == (path.name == "running.py")
