import arviz
import numpy as np
import pytest
import scipy.signal
import xarray

from analysis.inference.mixing import rhat_and_ess


@pytest.mark.parametrize("count", [20, 101, 400])
def test_the_diagnostics_are_arvizs(count):
    rng = np.random.default_rng(count)
    noise = rng.standard_t(3, (4, count, 12))
    memories = np.resize([-0.6, 0, 0.5, 0.95], 12)
    draws = np.dstack(
        [scipy.signal.lfilter([1], [1, -it], noise[..., at]) for at, it in enumerate(memories)]
    )
    draws[0, :, :4] += 1
    for at in np.flatnonzero(rng.random(count - 1) < 0.3):
        draws[1:, at + 1] = draws[1:, at]
    data = xarray.Dataset({"x": (("chain", "draw", "parameter"), draws)})
    bulk = arviz.ess(data, method="bulk")["x"]
    tail = arviz.ess(data, method="tail", prob=(0.05, 0.95))["x"]
    rhat, ess = rhat_and_ess(draws)
    assert rhat == pytest.approx(arviz.rhat(data)["x"].to_numpy(), rel=1e-9)
    assert ess == pytest.approx(np.minimum(bulk, tail).to_numpy(), rel=1e-9)
