"""The t-tests, the scores and the report, on results that are written out by hand."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import scipy.stats

from benchmarks.trials import running, t_tests
from benchmarks.trials.answers import Claim, Measure
from benchmarks.trials.catalogue import TRIALS
from benchmarks.trials.designs import Groups
from benchmarks.trials.ethograms import Effect, Ethogram
from benchmarks.trials.report import report
from benchmarks.trials.scoring import coverage, score
from benchmarks.trials.studies import Study, Trial

# Stays in `a` have a median of 20.8 s and fill 75% of the time; on diet B, 41.6 s and 85.7%.
PAIR = Ethogram(("a", "b"), (30, 10), ((0, 1), (1, 0)), "gamma", (1, 1), 400, Effect(2, "a"))
TRIAL = Trial("pair", "", "survival", Groups("diet", "B", {"A": 4, "B": 4}), PAIR)
SUMMARY = {"effects_named": 1, "verdict": "converged", "seconds": 2.0}
SHARE = Measure("a", "any", "share")


def table(columns, *rows):
    return pd.DataFrame(rows, columns=columns.split())


TABLES = {
    "budget": table(
        "group level state lower upper",
        ("all", "all", "a", 0.79, 0.82),
        ("diet", "A", "a", 0.74, 0.76),
        ("diet", "B", "a", 0.74, 0.76),
        ("diet", "B", "b", np.nan, np.nan),
        ("animal", "a1", "a", 0, 0),
    ),
    "estimates": table("state group lower upper", ("a", "diet=B", 0.85, 0.87)),
    "transitions": table("from to lower upper", ("a", "b", 0.9, 1)),
    "answers": table(
        "setting animals from to quantity lower upper",
        ("diet=B", "population", "a", "any", "median_s", 40, 43),
        ("diet=A", "population", "a", "any", "median_s", 40, 43),
        ("diet=A", "population", "a", "b", "median_s", 0, 0),
        ("diet=A", "population", "a", "any", "mean_s", 0, 0),
        ("diet=A", "typical", "a", "any", "median_s", 0, 0),
    ),
}


def test_holm_stops_at_the_first_test_that_fails():
    tests = [("d", 0.04), ("a", 0.012), ("c", 0.03), ("b", 0.016), ("e", np.nan)]
    assert t_tests.holm(iter(tests)) == ["a", "b"]


def test_t_tests_count_units_and_not_animals():
    sessions = pd.DataFrame({"level": list("AAAABBBB"), "unit": list("ppqqrrss")})
    measures = pd.DataFrame({SHARE: [0, 2, 2, 4, 4, 6, 6, 8]})
    [(claim, p)] = t_tests.between_units(sessions, measures)
    assert claim == Claim("B", "A", SHARE, greater=True)
    assert p == pytest.approx(2 * scipy.stats.t.sf(4 / np.sqrt(2), 2))


def test_a_crossover_is_tested_within_animals():
    sessions = pd.DataFrame({"level": list("ABBAAB"), "unit": list("ppqqrr")})
    [(claim, p)] = t_tests.within_units(sessions, pd.DataFrame({SHARE: [1, 0, 50, 52, 93, 90]}))
    assert claim == Claim("B", "A", SHARE, greater=False)
    assert p == pytest.approx(2 * scipy.stats.t.sf(2 * np.sqrt(3), 2))


def test_intervals_are_held_against_the_population_at_their_own_level():
    scores = [json.loads(json.dumps(score(Study(TRIAL, 1, 0), SUMMARY, TABLES)))]
    held = [coverage(scores, it) for it in ("share", "median_s", "probability")]
    assert held == [2 / 4, 1 / 2, 1]


@pytest.mark.parametrize(
    ("strength", "contrast", "found"),
    [
        (1, ("diet=B", "diet=A", "a", "median_s", "ratio", 1.8, True), True),
        (1, ("diet=A", "diet=B", "a", "median_s", "ratio", 0.6, True), True),
        (1, ("diet=B", "diet=A", "b", "share", "difference", -0.1, True), True),
        (1, ("diet=B", "diet=A", "a", "median_s", "ratio", 0.6, True), False),
        (1, ("diet=B", "diet=A", "a", "median_s", "ratio", 1.8, False), False),
        (1, ("diet=B", "diet=A", "b", "median_s", "ratio", 1.8, True), False),
        (0, ("diet=B", "diet=A", "a", "median_s", "ratio", 1.8, True), False),
    ],
)
def test_an_effect_is_found_only_if_clear_real_and_the_right_way(strength, contrast, found):
    contrasts = table("setting versus from quantity measure median clear", contrast)
    tables = TABLES | {"contrasts": contrasts.assign(to="any")}
    assert score(Study(TRIAL, strength, 0), SUMMARY, tables)["found"] == found


def test_a_comparison_of_groups_is_scored_by_its_own_tables():
    contrasts = table(
        "state variable level versus difference clear", ("b", "diet", "B", "A", -0.1, True)
    )
    study = Study(replace(TRIAL, model="budget"), 1, 0)
    scored = score(study, SUMMARY, TABLES | {"contrasts": contrasts})
    assert (scored["found"], coverage([scored], "share")) == (True, 1)


def outcomes(named, found, held):
    """A hundred studies of each form, of which the t-tests find 70."""
    return {
        draw: {
            "named": draw.seed < named,
            "found": draw.seed < found,
            "t_tests_named": draw.seed < 5,
            "t_tests_found": draw.seed < 70,
            "converged": True,
            "seconds": 3,
            "intervals": [
                {
                    "measure": ["a", "b", it],
                    "lower": 0,
                    "upper": 1,
                    "truth": 1 + (draw.seed >= held),
                }
                for it in ("share", "probability")
            ],
        }
        for draw in running.draws(["walkers"], 100)
    }


def test_the_report_says_which_targets_are_missed():
    met = report(outcomes(named=8, found=63, held=91))
    assert "| 100, 100 | 8% (5%) | 63% (70%) | 91%, 91% |  | 91%, 91% | 100% | 3.0 s |" in met
    assert met.endswith("Every target is met.")
    missed = report(outcomes(named=9, found=62, held=100))
    for words in ("named in 9.0%", "found in 62 studies", "100.0% of the intervals of budgets"):
        assert words in missed
    failed = {running.Draw("walkers", "null", 0): {"failure": "InputError()"}}
    assert "null study 0 failed with InputError()" in report(outcomes(8, 63, 95) | failed)


def test_a_run_is_even_and_fits_nothing_that_it_has_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("ETHOSTATE_CORES", "1")
    wanted = running.draws(TRIALS, 3)
    first = wanted[: 2 * len(TRIALS)]
    assert len({draw[:2] for draw in first}) == len(first)
    for draw in first:
        draw.path(tmp_path).write_text('{"failure": "kept"}')
    running.run(first, tmp_path, jobs=1)
    assert running.kept(wanted, tmp_path) == {draw: {"failure": "kept"} for draw in first}
