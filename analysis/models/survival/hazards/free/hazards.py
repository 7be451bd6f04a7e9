"""Drawn hazards that are constant within bins of time."""

from dataclasses import dataclass

import numpy as np

from analysis.core.arrays import Floats, Integers
from analysis.inference.kernels import kernel
from analysis.models.survival.hazards.free.baselines import Baseline
from analysis.models.survival.hazards.mixtures import Outcome, add_profile, finish_draw


@dataclass(frozen=True)
class FreeHazards:
    """Of some profiles of one state: hazard = rate of (profile, exit) times two factors by bin.

    Attributes
    ----------
    rates
        Shape (draws, profiles, exits).
    of_exits, of_classes
        Shapes (draws, exits, bins) and (draws, classes, bins).
    own_class
        Each profile's.
    """

    baseline: Baseline
    floor_s: float
    rates: Floats
    of_exits: Floats
    of_classes: Floats
    own_class: Integers

    def outcome(self, weights: Floats, times_s: Floats) -> Outcome:
        """`times_s` includes the edges of the bins."""
        times_s = np.maximum(times_s, self.floor_s)
        bins = self.baseline.bin_of(np.r_[times_s * (1 - 1e-9), times_s[-1]])
        factors = (self.rates, self.of_exits, self.of_classes, self.own_class)
        parts = _mix(*factors, bins, np.r_[self.floor_s, times_s], weights / weights.sum())
        return Outcome(np.log(times_s), *parts)

    def log_likelihoods(self, durations_s: Floats, taken: Integers, resolution_s: float) -> Floats:
        timed, stays = durations_s > 0, np.arange(len(taken))
        times_s = np.where(timed, durations_s, resolution_s)
        at_risk_s = self.baseline.time_in_bins_s(times_s) * np.where(timed, 1, 0.5)[:, None]
        at_risk_s -= self.baseline.time_in_bins_s(np.array([self.floor_s]))
        own = self.of_classes[:, self.own_class]
        bins = self.baseline.bin_of(np.where(timed, durations_s, resolution_s / 2))
        hazards = self.rates[:, stays, taken] * self.of_exits[:, taken, bins] * own[:, stays, bins]
        ends = np.log(hazards * np.where(timed, 1, resolution_s)) * (taken >= 0)
        return np.asarray(ends - (self.rates @ self.of_exits * own * at_risk_s).sum(axis=2)).T

    def draw_waits_s(self, count: int, rng: np.random.Generator) -> Floats:
        """In each bin, a wait is exponential. The first that ends within its bin counts."""
        by_class = self.of_classes[:, self.own_class, None]
        hazards = self.rates[..., None] * self.of_exits[:, None] * by_class
        starts_s = np.maximum(self.baseline.starts_s, self.floor_s)
        ends_s = starts_s + rng.exponential(size=(count, *hazards.shape)) / hazards
        within = ends_s <= np.r_[starts_s[1:], np.inf]
        return np.asarray(np.where(within, ends_s, np.inf).min(axis=-1))


@kernel
def _mix(
    rates: Floats,
    of_exits: Floats,
    of_classes: Floats,
    own_class: Integers,
    bins: Integers,
    times_s: Floats,
    weights: Floats,
) -> tuple[Floats, Floats, Floats]:
    """`times_s` begins with the floor. `bins` has the one that follows each of them."""
    (draws, profiles, exits), count = rates.shape, len(times_s) - 1
    survival, (hazard, incidence) = np.zeros((draws, count)), np.zeros((2, draws, exits, count))
    gains, slopes, work = (
        np.empty((exits, count)),
        np.empty((exits, count)),
        np.empty((3, count + 1)),
    )
    by_exit, by_class = np.empty((exits, count + 1)), np.empty(count + 1)
    for draw in range(draws):
        for way in range(exits):
            for time in range(count + 1):
                by_exit[way, time] = of_exits[draw, way, bins[time]]
        for profile in range(profiles):
            for time in range(count + 1):
                by_class[time] = of_classes[draw, own_class[profile], bins[time]]
            for way in range(exits):
                rate = rates[draw, profile, way]
                for time in range(count):
                    before = rate * by_exit[way, time] * by_class[time]
                    after = rate * by_exit[way, time + 1] * by_class[time + 1]
                    gains[way, time] = before * (times_s[time + 1] - times_s[time])
                    slopes[way, time] = (before + after) / 2
            totals = (survival[draw], hazard[draw], incidence[draw])
            add_profile(*totals, gains, slopes, weights[profile], work)
        finish_draw(survival[draw], hazard[draw], incidence[draw])
    return survival, hazard, incidence
