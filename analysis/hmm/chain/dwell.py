"""Stays that last one step plus a negative binomial number more, as odds of leaving by age."""

import math

import numpy as np

from analysis.core.arrays import Floats
from analysis.inference.kernels import kernel

_FEWEST_AGES, _MOST_AGES, _AGES_IN_A_MEAN = 10, 100, 3
_FAR = 1000


def ages_for(mean_stays: Floats) -> tuple[int, ...]:
    """How many ages to tell apart in each state."""
    return tuple(int(it) for it in np.clip(_AGES_IN_A_MEAN * mean_stays, _FEWEST_AGES, _MOST_AGES))


@kernel
def by_age(log_odds: float, log_size: float, ages: int) -> Floats:
    """Two rows: the odds of leaving over a geometric stay's, and the share of the state's time.

    The mean is a geometric stay's with those odds, and size 1 is that stay. With f(a + 1) / f(a) =
    q (a + size) / (a + 1), the odds of staying obey s_a = (1 + s_{a+1}) f(a + 1) / f(a), which is
    stable from far ages down. Stays end at a constant rate from the last age on: the one that keeps
    their mean exact.
    """
    mean, size = math.exp(-log_odds), math.exp(log_size)
    q, table = mean / (mean + size), np.empty((2, ages))
    staying = still_to_come = mean / size
    for age in range(ages + _FAR, -1, -1):
        staying = (1 + staying) * q * (age + size) / (age + 1)
        if age >= ages - 1:
            still_to_come = staying / (1 + staying) * (1 + still_to_come)
        if age < ages:
            table[0, age] = mean / (still_to_come if age == ages - 1 else staying)
    share = 1 / (1 + mean)
    for age in range(ages):
        table[1, age] = share * (1 + still_to_come) if age == ages - 1 else share
        share *= mean / (mean + table[0, age])
    return table
