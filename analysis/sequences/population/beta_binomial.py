"""The mean of a probability that differs between animals, from each one's events and chances.

Their probabilities follow a beta distribution with mean m and shapes 1 / (s^2 (1 - m)) and
1 / (s^2 m), so that s is about the SD of their log odds. m has Jeffreys' prior, and s a half normal
one. With two unknowns, the posterior is worked out on a grid.
"""

import numpy as np
from scipy.special import expit, gammaln, log_expit, logit

from analysis.core.arrays import Floats, Integers

# Roots of s over its prior's scale, evenly spaced so that small values are well resolved.
_ROOTS = (np.arange(20) + 0.5) * 0.095
# Edges of the cells of log odds, about a centre. They widen away from it.
_EDGES = 0.03 * np.sinh(np.linspace(-6.5, 6.5, 66))


def draw_means(
    events: Integers, chances: Integers, sd_scale: float, count: int, rng: np.random.Generator
) -> Floats:
    """`count` draws for each version of the data. Both counts have shape (versions, animals)."""
    centre = logit((events[0].sum() + 0.5) / (chances[0].sum() + 1))
    # The pooled rate may lie far from the animals' mean, so a first pass finds the centre.
    rough = _cumulative(events[:1], chances[:1], centre + _EDGES, sd_scale)[0]
    edges = np.interp(0.5, rough, centre + _EDGES) + _EDGES
    shares = (np.arange(count) + rng.random((len(events), count))) / count
    cumulative = _cumulative(events, chances, edges, sd_scale)
    log_odds = [np.interp(*pair, edges) for pair in zip(shares, cumulative, strict=True)]
    return np.asarray(expit(np.ravel(log_odds)))


def _cumulative(events: Integers, chances: Integers, edges: Floats, sd_scale: float) -> Floats:
    """For each version, the posterior probability that the mean's log odds lie below each edge."""
    middles = (edges[1:] + edges[:-1])[:, None] / 2
    variances = (sd_scale * _ROOTS**2) ** 2
    first, second = 1 / (variances * expit(-middles)), 1 / (variances * expit(middles))
    log_density = (
        _log_rising(first, events)
        + _log_rising(second, chances - events)
        - _log_rising(first + second, chances)
    )
    log_density += (log_expit(middles) + log_expit(-middles)) / 2 + np.log(_ROOTS) - _ROOTS**4 / 2
    density = np.exp(log_density - log_density.max(axis=(1, 2), keepdims=True))
    below = (density.sum(axis=2) * np.diff(edges)).cumsum(axis=1)
    return np.asarray(np.c_[np.zeros(len(below)), below / below[:, -1:]])


def _log_rising(shapes: Floats, counts: Integers) -> Floats:
    """For each version, the sum over animals of log Gamma(shape + count) - log Gamma(shape)."""
    values, places = np.unique(counts, return_inverse=True)
    times = [np.bincount(own, minlength=len(values)) for own in places.reshape(counts.shape)]
    table = gammaln(shapes + values[:, None, None]) - gammaln(shapes)
    return np.tensordot(np.array(times, float), table, 1)
