"""The Kalman sampler against the dense Gaussian posterior."""

import numpy as np
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st

from analysis.models.flight.altitudes import draw_altitudes


@given(st.integers(0, 10_000))
def test_draws_have_the_exact_mean_and_covariance(seed):
    rng = np.random.default_rng(seed)
    bounds, error_m = np.array([0, 5, 8]), rng.uniform(2, 30, 10)
    measured = rng.normal(800, 100, 10)
    measured[rng.choice(10, 2)] = np.nan
    path = rng.integers(5, size=8, dtype=np.int8)
    climb = rng.uniform([-60, 5], [60, 80], (5, 2)).T.copy()

    differences = scipy.linalg.block_diag(np.diff(np.eye(6), axis=0), np.diff(np.eye(4), axis=0))
    weighted = differences.T / climb[1, path] ** 2
    covariance = np.linalg.inv(weighted @ differences + np.diag(~np.isnan(measured) / error_m**2))
    mean = covariance @ (weighted @ climb[0, path] + np.nan_to_num(measured) / error_m**2)

    def draw(normals):
        altitudes, climbs = np.empty(10), np.empty(8)
        draw_altitudes(altitudes, climbs, measured, error_m**2, normals, path, climb, bounds)
        np.testing.assert_allclose(climbs, differences @ altitudes, atol=1e-9)
        return altitudes

    # A draw is linear in its normals, so unit vectors reveal its covariance.
    root = np.array([draw(unit) - draw(np.zeros(10)) for unit in np.eye(10)])
    np.testing.assert_allclose(draw(np.zeros(10)), mean, atol=1e-3)
    np.testing.assert_allclose(root.T @ root, covariance, atol=1e-3)
