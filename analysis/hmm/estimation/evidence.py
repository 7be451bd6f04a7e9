"""Coordinates in which the data speak of each random effect on switching by itself.

If all animals' effects rise and the intercept falls, nothing changes, and how far that can go
depends on their SD. No fixed scaling suits such a funnel, so it gets a coordinate of its own.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse

from analysis.core.arrays import Floats
from analysis.hmm.likelihood import Likelihood
from analysis.hmm.setup import Setup
from analysis.regression.matrices import Matrix


class Evidence(NamedTuple):
    """
    Attributes
    ----------
    basis
        From the coordinates to the intercept, the fixed effects and the random ones. It only
        rotates the effects that share an SD, so their prior is the same in either form.
    information, pull
        The log-likelihood's curvature and slope near zero, of shape (coordinates, switches).
    """

    basis: Floats
    information: Floats
    pull: Floats


def weigh_evidence(setup: Setup, plain: Floats) -> Evidence | None:
    """`plain` has the parameters of a fit with no extras. None if there are no random effects."""
    switching, regression = setup.switching, setup.switching.regression
    if not regression or not regression.variances:
        return None
    parameters = np.append(plain, np.zeros(switching.extra_count))
    probabilities = np.zeros((switching.states, len(setup.steps)))
    pull = switching.extras(Likelihood(setup)(parameters, probabilities)[1]).effects

    rows = switching.design.shape[0]
    design = scipy.sparse.hstack([Matrix(np.ones((rows, 1))), switching.design], format="csr")
    visits = [np.bincount(setup.streams.profiles[1:], own[:-1], rows) for own in probabilities]
    grams = np.array([(design.T @ (design * own[:, None])).toarray() for own in visits])
    spans = [variance.span for variance in regression.variances]
    basis = _basis(grams.sum(axis=0), 1 + len(regression.names), spans)

    by_state = np.maximum((grams @ basis * basis).sum(axis=1), 0)
    transition = switching.transition(parameters)
    information = by_state.T[..., None] * transition * (1 - transition)
    return Evidence(basis, information[:, switching.switches], basis[1:].T @ pull)


def _basis(gram: Floats, fixed: int, spans: list[slice]) -> Floats:
    """The first `fixed` columns make up for whatever part of the others they can mimic."""
    basis = np.eye(len(gram))
    basis[:fixed] = -np.linalg.lstsq(gram[:fixed, :fixed], gram[:fixed])[0]
    for span in spans:
        own = basis[:, span]
        basis[:, span] = own @ np.linalg.eigh(own.T @ gram @ own)[1]
    return np.ascontiguousarray(basis[:, fixed:])
