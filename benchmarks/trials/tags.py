"""Walking animals whose tags keep awkward schedules."""

from dataclasses import dataclass

import numpy as np

from benchmarks.trials.paths import Gait, Path, Tracked, chain, places


@dataclass(frozen=True)
class SlowsAtRest:
    """A fix at every step in motion, and every `resting_steps` in the first state."""

    resting_steps: int

    def times_s(self, path: Path, animal: int, rng: np.random.Generator) -> np.ndarray:
        fixed = [0]
        for step in range(1, len(path.states)):
            if path.states[step - 1 : step + 1].any() or step - fixed[-1] >= self.resting_steps:
                fixed.append(step)
        return path.times_s[[*fixed, -1]]


@dataclass(frozen=True)
class StartsOffSchedule:
    """A fix at every step, but for the first, which comes when the tag is switched on."""

    def times_s(self, path: Path, animal: int, rng: np.random.Generator) -> np.ndarray:
        return np.r_[rng.uniform(0.3, 0.7) * path.step_s, path.times_s[1:]]


@dataclass(frozen=True)
class Changing:
    """Each animal's tag runs through its own `programmes` of intervals, in equal spells.

    Fixes come up to `jitter_s` late, a share are `missed`, and each tag has `outages` of 3-8 hours.
    """

    programmes: tuple[tuple[int, ...], ...]
    jitter_s: float
    missed: float
    outages: int

    def intervals_s(self, path: Path, animal: int) -> np.ndarray:
        """What the tag is set to, at each step."""
        programme, steps = self.programmes[animal], len(path.states)
        return np.take(programme, np.arange(steps) * len(programme) // steps)

    def times_s(self, path: Path, animal: int, rng: np.random.Generator) -> np.ndarray:
        due_s = path.times_s[:-1]
        kept = (due_s % self.intervals_s(path, animal) == 0) & (
            rng.random(len(due_s)) > self.missed
        )
        for start_s in rng.uniform(0, due_s[-1], self.outages):
            kept &= (due_s < start_s) | (due_s > start_s + 3600 * rng.uniform(3, 8))
        return due_s[kept] + rng.uniform(0, self.jitter_s, kept.sum())


@dataclass(frozen=True)
class Tagged:
    """`gaits` run from the slowest, and `chances` are those of each one in the next step."""

    gaits: tuple[Gait, ...]
    chances: tuple[tuple[float, ...], ...]
    tag: SlowsAtRest | StartsOffSchedule | Changing
    animals: int
    steps: int
    step_s: float
    error_m: float

    def simulate(self, rng: np.random.Generator) -> Tracked:
        animals = []
        for animal in range(self.animals):
            states = chain(self.chances, self.steps, rng)
            path = Path(self.step_s, states, places(self.gaits, states, rng))
            animals.append(
                (path, path.fixes(self.tag.times_s(path, animal, rng), self.error_m, rng))
            )
        return Tracked.of(animals)
