"""Drawn hazards that follow a family."""

from dataclasses import dataclass

import numpy as np

from analysis.core.arrays import Floats, Integers
from analysis.inference.kernels import kernel, vector_exp
from analysis.inference.numba_internals import borrowed
from analysis.models.survival.hazards.mixtures import Outcome, add_profile, finish_draw
from analysis.models.survival.hazards.parametric.families import (
    Curve,
    curve_of,
    log_cumulative,
    new_section,
)
from analysis.models.survival.simulation import draw_waits_s
from analysis.models.survival.spec import Family


@dataclass(frozen=True)
class FamilyHazards:
    """Of some profiles of one state. Both arrays have shape (draws, profiles, exits)."""

    family: Family
    floor_s: float
    predictor: Floats
    log_shape: Floats

    def outcome(self, weights: Floats, times_s: Floats) -> Outcome:
        log_times = np.log(np.maximum(times_s, self.floor_s))
        linear, shares = (self.predictor, self.log_shape), weights / weights.sum()
        parts = _mix(curve_of(self.family), *linear, shares, log_times, self.floor_s > 0)
        return Outcome(log_times, *parts)

    def log_likelihoods(self, durations_s: Floats, taken: Integers, resolution_s: float) -> Floats:
        linear, floor_s = (self.predictor, self.log_shape), self.floor_s
        curve = curve_of(self.family)
        return _log_likelihoods(curve, *linear, taken, durations_s, floor_s, resolution_s)

    def draw_waits_s(self, count: int, rng: np.random.Generator) -> Floats:
        predictor = np.repeat(self.predictor[None], count, axis=0)
        return draw_waits_s(self.family, predictor, np.exp(self.log_shape), rng, self.floor_s)


@kernel
def _mix(
    curve: Curve,
    predictor: Floats,
    log_shape: Floats,
    weights: Floats,
    log_times: Floats,
    truncated: bool,
) -> tuple[Floats, Floats, Floats]:
    """If stays are `truncated`, the first time is their minimum."""
    (draws, profiles, exits), count = predictor.shape, len(log_times)
    survival, (hazard, incidence) = np.zeros((draws, count)), np.zeros((2, draws, exits, count))
    gains, slopes, work = (
        np.empty((exits, count)),
        np.empty((exits, count)),
        np.empty((3, count + 1)),
    )
    cumulative, per_second = np.empty(count), np.exp(-log_times)
    sections = [new_section(curve.spline) for _ in range(exits)]
    for draw in range(draws):
        for profile in range(profiles):
            for way in range(exits):
                at = (predictor[draw, profile, way], log_shape[draw, profile, way])
                _cumulative_and_rate(cumulative, slopes[way], curve, sections[way], *at, log_times)
                gains[way, 0] = 0.0 if truncated else cumulative[0]
                for time in range(1, count):
                    gains[way, time] = cumulative[time] - cumulative[time - 1]
                for time in range(count):
                    slopes[way, time] *= per_second[time]
            totals = (survival[draw], hazard[draw], incidence[draw])
            add_profile(*totals, gains, slopes, weights[profile], work)
        finish_draw(survival[draw], hazard[draw], incidence[draw])
    return survival, hazard, incidence


@kernel
def _cumulative_and_rate(
    cumulative: Floats,
    rates: Floats,
    curve: Curve,
    section: Floats,
    predictor: float,
    log_shape: float,
    log_times: Floats,
) -> None:
    """Writes H, and its derivative by log t."""
    stretch = vector_exp(curve.power * log_shape)
    spline, section = borrowed(curve.spline), borrowed(section)
    if curve.straight:
        offset = log_cumulative(spline, section, 0.0, log_shape)[0]
        for time in range(len(log_times)):
            cumulative[time], rates[time] = offset + stretch * (log_times[time] - predictor), 1.0
    else:
        for time in range(len(log_times)):
            z = stretch * (log_times[time] - predictor)
            cumulative[time], rates[time], _ = log_cumulative(spline, section, z, log_shape)
    for time in range(len(log_times)):
        cumulative[time] = vector_exp(min(cumulative[time], 200.0))
        rates[time] *= stretch * cumulative[time]


@kernel
def _log_likelihoods(
    curve: Curve,
    predictor: Floats,
    log_shape: Floats,
    taken: Integers,
    durations_s: Floats,
    floor_s: float,
    resolution_s: float,
) -> Floats:
    """log h_taken(t) - sum over exits of (H(t) - H(floor)), with shape (stays, draws).

    `predictor` and `log_shape` have shape (draws, stays, exits). For a stay of zero, t is the
    clock's tick, and it gives log H_taken(t) - sum over exits of (H(t) / 2 - H(floor)).
    """
    draws, stays, exits = predictor.shape
    values, spline, section = np.zeros((stays, draws)), curve.spline, new_section(curve.spline)
    for stay in range(stays):
        timed = durations_s[stay] > 0
        log_time = np.log(durations_s[stay] if timed else resolution_s)
        for way in range(exits):
            for draw in range(draws):
                centre, shape = predictor[draw, stay, way], log_shape[draw, stay, way]
                stretch = vector_exp(curve.power * shape)
                log, slope, _ = log_cumulative(
                    spline, section, stretch * (log_time - centre), shape
                )
                value = -vector_exp(log) * (1.0 if timed else 0.5)
                if way == taken[stay]:
                    value += log + (np.log(stretch * slope) - log_time if timed else 0.0)
                if floor_s > 0:
                    z = stretch * (np.log(floor_s) - centre)
                    value += vector_exp(log_cumulative(spline, section, z, shape)[0])
                values[stay, draw] += value
    return values
