import numpy as np
import pytest
import scipy.stats
from scipy.stats import norm

from analysis.hmm.estimation.evidence import weigh_evidence
from analysis.hmm.estimation.model import compile_model
from analysis.models.flight.priors import FlightPriors
from tests.analysis.hmm.cases import flight_case, movement_case
from tracks import InputError


def no_data(parameters):
    return 0.0, np.zeros_like(parameters)


def test_the_prior_on_the_transition_matrix_is_flat():
    setup, _ = flight_case(0)
    model = compile_model(setup)
    log_density, rng = model.log_density(no_data), np.random.default_rng(0)

    def switches(point):
        return setup.switching.transition(model.parameters(point))[:, 1:].ravel()

    nudges = np.eye(model.size) * 1e-5
    nudges = nudges[[(switches(each) != switches(0 * each)).any() for each in nudges]]
    excesses = []
    for point in rng.normal(2, 3, (3, len(nudges))) @ nudges / 1e-5:
        slopes = [switches(point + each) - switches(point - each) for each in nudges]
        excesses.append(log_density(point)[0] - np.linalg.slogdet(slopes)[1])
    assert np.ptp(excesses) < 1e-3


def test_the_prior_on_the_first_state_is_flat():
    model = compile_model(flight_case(0)[0])
    log_density, points = model.log_density(no_data), np.zeros((4000, model.size))
    points[:, -4:] = np.random.default_rng(0).normal(size=(4000, 4))
    assert log_density(points[0])[1][-4:] == pytest.approx(-points[0, -4:])
    chances = np.array([model.parameters(point)[-5:] for point in points])
    assert chances.sum(axis=1) == pytest.approx(1)
    for column in chances.T:
        assert scipy.stats.kstest(column, scipy.stats.beta(1, 4).cdf).pvalue > 0.001


def test_the_coordinates_of_random_effects_leave_the_priors_as_they_are():
    setup, parameters = movement_case(1, segments=(30, 20), driven=True)
    switching = setup.switching
    model = compile_model(setup, weigh_evidence(setup, switching.table(parameters).ravel()))
    start = np.zeros(model.size)

    def chain(point):
        own = model.parameters(point)
        _, effects, sds = switching.extras(own)
        return np.r_[switching.transition(own)[:, 1:].ravel(), effects.ravel(), sds.ravel()]

    nudges = np.eye(model.size) * 1e-5
    nudges = nudges[[(chain(each) != chain(start)).any() for each in nudges]]
    excesses = []
    for point in np.random.default_rng(0).normal(size=(3, len(nudges))) @ nudges / 1e-5:
        slopes = [chain(point + each) - chain(point - each) for each in nudges]
        _, effects, sds = switching.extras(model.parameters(point))
        prior = norm.logpdf(effects[0]).sum() + norm.logpdf(effects[1:], 0, sds).sum()
        prior += norm.logpdf(sds).sum()
        excesses.append(model.log_prior(point)[0] - np.linalg.slogdet(slopes)[1] - prior)
    assert np.ptp(excesses) < 1e-3


def test_priors_can_be_typed_back_as_they_are_shown():
    priors = FlightPriors().with_changes(["min_climb_m=20", "flight_scale_m=100, 3000"])
    shown = priors.table()
    again = FlightPriors().with_changes(shown["prior"] + "=" + shown["value"])
    assert (again.min_climb_m, again.flight_scale_m) == (20, (100, 3000))
    with pytest.raises(InputError, match="not a range"):
        priors.with_changes(["climb_sd_m=9,1"])
