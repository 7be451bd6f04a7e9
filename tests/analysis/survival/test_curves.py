import numpy as np
import pandas as pd
import pytest
import scipy.special

from analysis.survival.curves import mixture_curves
from analysis.survival.observed import kaplan_meier


def test_curves_match_simulated_races_between_exits():
    rng = np.random.default_rng(0)
    log_means, shapes = np.array([[3.0, 4.0], [4.5, 3.5]]), np.array([[0.7, 1.6], [0.7, 1.6]])
    weights, times = np.array([0.3, 0.7]), np.geomspace(1e-3, 1e4, 200)
    profile = rng.choice(2, 400_000, p=weights)
    scales = np.exp(log_means) / scipy.special.gamma(1 + 1 / shapes)
    waits = scales[profile] * rng.weibull(shapes[profile])
    stay, winner = waits.min(axis=1), waits.argmin(axis=1)

    survival, hazard, incidence = mixture_curves(log_means, shapes, weights, times)
    for at in (90, 110, 125):
        assert survival[at] == pytest.approx((stay > times[at]).mean(), abs=0.003)
        seen = np.bincount(winner[stay <= times[at]]) / len(stay)
        assert incidence[:, at] == pytest.approx(seen, abs=0.003)
    early, late = times[118], times[122]
    exits = np.bincount(winner[(stay > early) & (stay <= late)])
    assert hazard[:, 120] == pytest.approx(exits / (stay.clip(early, late) - early).sum(), rel=0.03)
    assert incidence[:, -1].sum() == pytest.approx(1)


def test_kaplan_meier_keeps_a_censored_stay_at_risk_until_its_end():
    stays = pd.DataFrame({"duration_s": [1.0, 2, 3, 4], "next": ["a", None, "a", "a"]})
    assert kaplan_meier(stays)["value"].tolist() == pytest.approx([0.75, 0.75, 0.375, 0])
