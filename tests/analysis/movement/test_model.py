import numpy as np
import pytest

from analysis.movement.model import compile_model
from analysis.movement.parameters import TRANSITION, as_table
from analysis.movement.priors import FlightPriors, with_changes
from tracks import InputError


def no_data(parameters):
    return 0.0, np.zeros_like(parameters)


def test_the_prior_on_the_transition_matrix_is_flat():
    model = compile_model(FlightPriors(), no_data, has_terrain=True)
    log_density, rng = model.log_density(no_data), np.random.default_rng(0)

    def switches(point):
        return as_table(model.parameters(point))[TRANSITION][:, 1:].ravel()

    nudges = np.eye(model.size) * 1e-5
    nudges = nudges[[(switches(each) != switches(0 * each)).any() for each in nudges]]
    excesses = []
    for point in rng.normal(2, 3, (3, len(nudges))) @ nudges / 1e-5:
        slopes = [switches(point + each) - switches(point - each) for each in nudges]
        excesses.append(log_density(point)[0] - np.linalg.slogdet(slopes)[1])
    assert np.ptp(excesses) < 1e-3


def test_priors_can_be_typed_back_as_they_are_shown():
    priors = with_changes(FlightPriors(), ["min_climb_m=20", "flight_scale_m=100, 3000"])
    shown = priors.table()
    again = with_changes(FlightPriors(), shown["prior"] + "=" + shown["value"])
    assert (again.min_climb_m, again.flight_scale_m) == (20, (100, 3000))
    with pytest.raises(InputError, match="not a range"):
        with_changes(priors, ["climb_sd_m=9,1"])
