"""Hamiltonian Monte Carlo for a posterior that is near standard normal.

There a trajectory is a rotation, and a quarter turn gives an independent draw. The leapfrog's steps
of h and h / 2 are replaced by sin(h) and tan(h / 2), which follow a standard normal exactly,
wherever it is centred. Only what is not normal then limits h, and not the number of dimensions. The
map stays reversible and keeps volume, so the usual test of acceptance makes it exact for any
target.
"""

import math
from typing import TypedDict

import numpy as np

from analysis.core.arrays import Floats, LogDensity

_QUARTER_RAD, _SPREAD_RAD = math.pi / 2 + 0.1, 0.4
# A short step now and then lets a chain out of a narrow place.
_STEP_FACTORS = (0.6, 1.3)
FIRST_STEP_RAD, _STEPS_RAD = 0.5, (0.02, 3.0)
# As in PyMC and Stan.
_DIVERGENT_ENERGY = 1000


class StepStatistics(TypedDict):
    """Under ArviZ's names."""

    diverging: bool
    energy: float
    n_steps: int
    step_size: float


class QuarterTurns:
    """One chain's sampler. Its step adapts to the `target_accept` until it stops tuning.

    The `long_share` of its trajectories make three quarter turns, to cross what is wider than the
    rest. Where the target `alternates` with other unknowns, it changes between trajectories.
    """

    def __init__(
        self,
        log_density: LogDensity,
        target_accept: float,
        rng: np.random.Generator,
        *,
        step_rad: float = FIRST_STEP_RAD,
        long_share: float = 0,
        alternates: bool = False,
    ) -> None:
        self._log_density, self._target_accept, self._rng = log_density, target_accept, rng
        self.step_rad, self._long_share, self._alternates = step_rad, long_share, alternates
        self._position: Floats | None = None
        self._tuned: int | None = 0

    def stop_tuning(self) -> None:
        self._tuned = None

    def step(self, position: Floats) -> tuple[Floats, StepStatistics]:
        """Leaves the `gradient` at the position that it gives."""
        if position is not self._position or self._alternates:
            self._position, (self._value, self.gradient) = position, self._log_density(position)
        count, angle = self._draw_steps()
        drift, kick, gradient = math.sin(angle), math.tan(angle / 2), self.gradient
        momentum = self._rng.standard_normal(len(position))
        energy = float(momentum @ momentum) / 2 - self._value
        with np.errstate(all="ignore"):
            for taken in range(1, count + 1):
                momentum += (kick if taken == 1 else 2 * kick) * gradient
                position = position + drift * momentum
                value, gradient = self._log_density(position)
                if not math.isfinite(value):
                    break
            momentum += kick * gradient
            error = float(momentum @ momentum) / 2 - value - energy
        diverging = not abs(error) < _DIVERGENT_ENERGY
        chance = 0.0 if diverging else math.exp(min(-error, 0))
        if self._rng.random() < chance:
            self._position, self._value, self.gradient = position, value, gradient
            energy += error
        self._tune(chance)
        return self._position, StepStatistics(
            diverging=diverging, energy=energy, n_steps=taken, step_size=angle
        )

    def _draw_steps(self) -> tuple[int, float]:
        """Their number, and the angle of each."""
        turn = _QUARTER_RAD + self._rng.uniform(-_SPREAD_RAD, _SPREAD_RAD)
        if self._rng.random() < self._long_share:
            turn += math.pi
        count = math.ceil(turn / (self.step_rad * self._rng.uniform(*_STEP_FACTORS)))
        return count, min(turn / count, math.pi / 2)

    def _tune(self, chance: float) -> None:
        """By Robbins and Monro's rule."""
        if self._tuned is not None:
            self._tuned += 1
            change = 2 * (chance - self._target_accept) / (self._tuned + 3) ** 0.7
            self.step_rad = float(np.clip(self.step_rad * math.exp(change), *_STEPS_RAD))
