"""The sampler's log density and gradient against those of plain PyMC models."""

import numpy as np
import pytensor
import pytest
from pymc.model.transform.conditioning import remove_value_transforms

from analysis.hmm.estimation.evidence import weigh_evidence
from analysis.hmm.estimation.model import compile_model, draw_start
from analysis.hmm.likelihood import Likelihood
from tests.analysis.hmm.cases import flight_case, movement_case
from tests.analysis.hmm.twins import flight_twin, movement_twin


def slopes(function, point, nudge):
    nudges = np.eye(len(point)) * nudge
    return np.array([function(point + it) - function(point - it) for it in nudges]) / (2 * nudge)


def assert_twins(setup, model, likelihood, twin, values):
    """They differ by the Jacobian of the sampler's coordinates, and by a constant."""
    twin = remove_value_transforms(twin)
    variables, logp = twin.value_vars, twin.logp()
    with pytensor.config.change_flags(cxx=""):
        outputs = [logp, *pytensor.grad(logp, variables)]
        plain = pytensor.function(variables, outputs, mode="FAST_COMPILE")

    def natural(point):
        own = values(model.parameters(point))
        return [own[variable.name] for variable in variables]

    def jacobian(point):
        return slopes(lambda at: np.concatenate(natural(at), axis=None), point, 1e-5)

    def log_volume(point):
        return np.log(np.linalg.svd(jacobian(point), compute_uv=False)).sum()

    rng, constants = np.random.default_rng(0), []
    for _ in range(2):
        start = draw_start(setup, rng)
        point = np.append(start, np.zeros(model.size - len(start))) + rng.normal(0, 0.3, model.size)
        value, gradient = model.log_density(likelihood)(point)
        plain_value, *by_variable = plain(*natural(point))
        constants.append(value - plain_value - log_volume(point))
        expected = jacobian(point) @ np.concatenate(by_variable, axis=None)
        expected += slopes(log_volume, point, 1e-3)
        np.testing.assert_allclose(gradient, expected, rtol=1e-5, atol=1e-4)
    assert np.ptp(constants) < 1e-5


def test_flight_is_its_twin():
    setup, _ = flight_case(3, segments=(5, 1, 4))
    setup.steps["terrain"] = 0.3 + setup.steps["terrain"] / 10
    likelihood, climbs = Likelihood(setup), np.random.default_rng(0).normal(0, 60, 10)
    likelihood.set_true_changes(climbs)
    assert (setup.steps["step_m"] == 0).any()
    assert_twins(setup, compile_model(setup), likelihood, *flight_twin(setup, climbs))


@pytest.mark.parametrize(("seed", "driven"), [(0, False), (1, False), (2, True)])
def test_movement_is_its_twin(seed, driven):
    setup, parameters = movement_case(seed, driven=driven)
    evidence = weigh_evidence(setup, setup.switching.table(parameters).ravel())
    assert_twins(setup, compile_model(setup, evidence), Likelihood(setup), *movement_twin(setup))
