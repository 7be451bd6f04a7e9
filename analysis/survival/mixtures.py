"""How the stays in one state end, over a mixture of profiles."""

from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats
from analysis.engine.kernels import kernel, vector_exp
from analysis.survival.families import Curve, log_cumulative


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


def mixture(
    curve: Curve, linear: tuple[Floats, Floats], weights: Floats, times_s: Floats, floor_s: float
) -> Outcome:
    """`linear` is the predictor and the log shape, with a row for each exit of each profile.

    Everything is conditional on lasting until `floor_s`.
    """
    log_times = np.log(np.maximum(times_s, floor_s))
    by_draw = [np.ascontiguousarray(it.T).reshape(it.shape[1], len(weights), -1) for it in linear]
    parts = _mix(curve, by_draw[0], by_draw[1], weights / weights.sum(), log_times, floor_s > 0)
    return Outcome(log_times, *parts)


@kernel
def _mix(
    curve: Curve,
    predictor: Floats,
    log_shape: Floats,
    weights: Floats,
    log_times: Floats,
    truncated: bool,
) -> tuple[Floats, Floats, Floats]:
    """Stays that end between two times are shared among the exits as their cumulative hazards grow.

    That is exact where the hazards are proportional.
    """
    (draws, profiles, exits), count = predictor.shape, len(log_times)
    survival, (hazard, incidence) = np.zeros((draws, count)), np.zeros((2, draws, exits, count))
    cumulative, rates = np.zeros((exits, count + 1)), np.empty((exits, count))
    total, staying, ending = np.zeros(count + 1), np.ones(count + 1), np.empty(count)
    for draw in range(draws):
        for profile in range(profiles):
            total.fill(0.0)
            for way in range(exits):
                own, rate = cumulative[way], rates[way]
                at = (predictor[draw, profile, way], log_shape[draw, profile, way])
                _cumulative_and_rate(own[1:], rate, curve, at[0], at[1], log_times)
                own[0] = own[1] * truncated
                for time in range(count + 1):
                    total[time] += own[time] - own[0]
            for time in range(count + 1):
                staying[time] = weights[profile] * vector_exp(-min(total[time], 300.0))
            for time in range(count):
                survival[draw, time] += staying[time + 1]
                left = staying[time] - staying[time + 1] * (time < count - 1)
                ending[time] = left / max(total[time + 1] - total[time], 1e-100)
            for way in range(exits):
                own = cumulative[way]
                rate = rates[way]
                ended = incidence[draw, way]
                risk = hazard[draw, way]
                for time in range(count):
                    ended[time] += ending[time] * (own[time + 1] - own[time] + 1e-100 / exits)
                    risk[time] += staying[time + 1] * rate[time]
        for way in range(exits):
            for time in range(count):
                hazard[draw, way, time] /= survival[draw, time] * vector_exp(log_times[time])
                incidence[draw, way, time] += incidence[draw, way, time - 1] if time else 0.0
    return survival, hazard, incidence


@kernel
def _cumulative_and_rate(
    cumulative: Floats,
    rates: Floats,
    curve: Curve,
    predictor: float,
    log_shape: float,
    log_times: Floats,
) -> None:
    """Writes H, and its derivative by log t."""
    stretch = vector_exp(curve.power * log_shape)
    if curve.straight:
        offset = log_cumulative(curve.spline, 0.0, log_shape)[0]
        for time in range(len(log_times)):
            cumulative[time] = vector_exp(
                min(offset + stretch * (log_times[time] - predictor), 200.0)
            )
            rates[time] = stretch * cumulative[time]
    else:
        for time in range(len(log_times)):
            log, slope, _ = log_cumulative(
                curve.spline, stretch * (log_times[time] - predictor), log_shape
            )
            cumulative[time] = vector_exp(min(log, 200.0))
            rates[time] = stretch * slope * cumulative[time]
