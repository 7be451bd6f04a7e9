import numpy as np
import pandas as pd
import pytest

from analysis.models.survival.answers.observed import Observed
from analysis.models.survival.hazards.parametric.hazards import FamilyHazards
from analysis.models.survival.hazards.parametric.shape import time_grid
from analysis.models.survival.simulation import draw_waits_s
from tests.analysis.models.survival.plain import FAMILIES, distribution


@pytest.mark.parametrize("floor_s", [0.0, 5.0])
@pytest.mark.parametrize("family", FAMILIES[:3])
def test_answers_match_simulated_races_between_exits(family, floor_s):
    rng, weights = np.random.default_rng(0), np.array([0.3, 0.7])
    predictor, shapes = np.array([[3.0, 4.0], [4.5, 3.5]]), np.array([[0.7, 1.6], [0.7, 1.6]])
    profile = rng.choice(2, 300_000, p=weights)
    law = distribution(family, predictor[profile], shapes[profile])
    waits = law.isf(rng.random((len(profile), 2)) * law.sf(floor_s))
    stay, winner = waits.min(axis=1), waits.argmin(axis=1)

    times = time_grid(pd.Series(stay)).times_s
    hazards = FamilyHazards(family, floor_s, predictor[None], np.log(shapes)[None])
    outcome = hazards.outcome(weights, times)
    for at in (29, 39, 44):
        assert outcome.survival[0, at] == pytest.approx((stay > times[at]).mean(), abs=0.003)
        seen = np.bincount(winner[stay <= times[at]]) / len(stay)
        assert outcome.incidence[0, :, at] == pytest.approx(seen, abs=0.003)
    early, late = times[39] * 0.9, times[39] * 1.1
    rates = (
        np.bincount(winner[(stay > early) & (stay <= late)])
        / (stay.clip(early, late) - early).sum()
    )
    assert outcome.hazard[0, :, 39] == pytest.approx(rates, rel=0.05)
    assert outcome.incidence[0, :, -1].sum() == pytest.approx(1)
    for found, summary in [(outcome.mean_s(), np.mean), (outcome.median_s(), np.median)]:
        expected = [summary(stay), summary(stay[winner == 0]), summary(stay[winner == 1])]
        assert [*found[0], *found[1][0]] == pytest.approx(expected, rel=0.015)

    ours = draw_waits_s(family, predictor[profile[:50_000]], shapes[0], rng, floor_s).min(axis=1)
    assert (ours[:, None] > times[29:44]).mean(axis=0) == pytest.approx(
        outcome.survival[0, 29:44], abs=0.01
    )


def test_a_censored_stay_is_at_risk_until_its_end():
    observed = Observed(np.arange(1.0, 5), np.array([0, -1, 1, 0]), np.ones(4), 2)
    expected = [[0.75, 0.75, 0.375, 0], [0.25, 0.25, 0.25, 0.625], [0, 0, 0.375, 0.375]]
    np.testing.assert_allclose(observed.at(np.arange(1.0, 5)), expected)
    assert observed.answers("s", "ab")["s", "any", "median_s"] == 3


def test_with_no_stay_cut_off_the_observed_answers_are_the_plain_ones():
    rng = np.random.default_rng(0)
    durations, ways = rng.gamma(2, size=50), rng.integers(2, size=50)
    answers = Observed(durations, ways, np.ones(50), 2).answers("s", "ab")
    for to, own in [("any", durations), ("a", durations[ways == 0]), ("b", durations[ways == 1])]:
        found = [answers["s", to, name] for name in ("median_s", "mean_s", "probability")]
        assert found == pytest.approx([np.median(own), own.mean(), len(own) / 50])
