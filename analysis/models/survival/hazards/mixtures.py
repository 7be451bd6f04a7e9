"""How the stays in one state end, over a mixture of profiles."""

from typing import NamedTuple

import numpy as np

from analysis.core.arrays import Floats
from analysis.inference.kernels import kernel, vector_exp


class Outcome(NamedTuple):
    """With shapes (draws, times), (draws, exits, times) and the same again.

    The stays that outlast the last time count as ending at it, so that incidences add up to one.
    """

    log_times: Floats
    survival: Floats
    hazard: Floats
    incidence: Floats

    def mean_s(self) -> tuple[Floats, Floats]:
        """Of all stays, and of those that take each exit."""
        middles = np.exp(np.r_[self.log_times[0], (self.log_times[1:] + self.log_times[:-1]) / 2])
        totals = np.diff(self.incidence, prepend=0) @ middles
        return totals.sum(axis=1), totals / self.incidence[..., -1]

    def median_s(self) -> tuple[Floats, Floats]:
        ended = self.incidence.sum(axis=1)
        return self._halfway(ended), self._halfway(self.incidence / self.incidence[..., -1:])

    def _halfway(self, ended: Floats) -> Floats:
        after = np.maximum((ended < 0.5).sum(axis=-1, keepdims=True), 1)
        low, high = (np.take_along_axis(ended, at, -1) for at in (after - 1, after))
        share = np.clip((0.5 - low) / np.maximum(high - low, 1e-12), 0, 1)
        logs = self.log_times[after - 1] + share * np.diff(self.log_times)[after - 1]
        return np.asarray(np.exp(logs[..., 0]))


@kernel
def add_profile(
    survival: Floats,
    hazard: Floats,
    incidence: Floats,
    gains: Floats,
    hazards: Floats,
    weight: float,
    work: Floats,
) -> None:
    """Add a profile to one draw's sums, from its exits' hazards and their integrals' `gains`.

    Both have shape (exits, times), and a gain is since the time before. Stays that end between two
    times are shared among the exits as their gains, which is exact where hazards are proportional.
    """
    exits, count = gains.shape
    total, staying, ending = work[0], work[1], work[2]
    total.fill(0.0)
    for way in range(exits):
        for time in range(count):
            total[time] += gains[way, time]
    staying[0] = 0.0
    for time in range(count):
        staying[time + 1] = staying[time] + total[time]
    for time in range(count + 1):
        staying[time] = weight * vector_exp(-min(staying[time], 300.0))
    for time in range(count):
        survival[time] += staying[time + 1]
        left = staying[time] - staying[time + 1] * (time < count - 1)
        ending[time] = left / max(total[time], 1e-100)
    for way in range(exits):
        for time in range(count):
            incidence[way, time] += ending[time] * (gains[way, time] + 1e-100 / exits)
            hazard[way, time] += staying[time + 1] * hazards[way, time]


@kernel
def finish_draw(survival: Floats, hazard: Floats, incidence: Floats) -> None:
    """From the sums over profiles, to the hazard among stays still going, and running totals."""
    for way in range(len(hazard)):
        for time in range(len(survival)):
            hazard[way, time] /= survival[time]
            incidence[way, time] += incidence[way, time - 1] if time else 0.0
