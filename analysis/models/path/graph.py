"""The priors of the correlated random walk, in PyMC.

The sampler knows an animal by its speed over one usual interval, and by its persistence τ. Fixes
tell those two apart, where s and τ trade off if the animal turns many times between them.

The speed wanders from spell to spell, and the persistence follows it: animals go straighter when
they go faster.
"""

from types import SimpleNamespace

import numpy as np
import pymc as pm
import pytensor.tensor as pt

# For the log speed and the log persistence: the SD of the population's prior, and of its animals.
_POPULATION_SDS, _ANIMAL_SDS = (2.0, 1.5), (0.5, 0.7)
# The power of the speed that the persistence follows. Chains cannot agree on a free one.
_STRAIGHTENING = 0.5


def walk(given: SimpleNamespace) -> list[pt.TensorVariable]:
    population = given.expected + pm.Normal("population", shape=2) * np.array(_POPULATION_SDS)
    own = pm.Normal("own", shape=(2, given.shortest.shape[0]))
    logs = population[:, None] + own * np.reshape(_ANIMAL_SDS, (2, 1))
    owners = given.owners
    activities = _activities(given, logs[0][owners])
    persistences = logs[1][owners] + _STRAIGHTENING * (activities - logs[0][owners])
    # The fixes cannot show a shorter persistence, and it would let the path leap between them.
    persistences = pt.logaddexp(persistences, given.shortest[owners])
    logs = pt.stack([logs[0], pt.logaddexp(logs[1], given.shortest)])
    winding = pt.softplus(given.log_usual - np.log(2) - persistences) / 2

    excess = given.excess + pt.dot(given.root, pm.Normal("errors", shape=(given.root.shape[0],)))
    log_factors = pt.softplus(excess) / 2
    reported = [logs.ravel(), population, log_factors]
    return [activities + winding, persistences, log_factors, *reported]


def _activities(given: SimpleNamespace, usual: pt.TensorVariable) -> pt.TensorVariable:
    """Each spell's log speed, which wanders about its animal's `usual` one."""
    activities = pm.Flat("activities", shape=(given.memories.shape[0],))
    offsets = activities - usual
    news = offsets - given.memories * pt.concatenate([np.zeros(1), offsets[:-1]])
    pm.Potential("activity_prior", -(given.precisions * news**2).sum() / 2)
    return activities
