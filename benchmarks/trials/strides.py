"""Walkers who differ in their states' mean steps, and whose steps follow on from the last."""

from dataclasses import dataclass

import numpy as np

from benchmarks.trials.paths import Gait, Path, Tracked, chain, places


@dataclass(frozen=True)
class Strides:
    """Every other animal is male, which multiplies each state's steps by its `ratios`.

    Animals differ by `sd` in the log of each state's mean.
    """

    gaits: tuple[Gait, ...]
    chances: tuple[tuple[float, ...], ...]
    ratios: tuple[float, ...]
    sd: float
    carry_over: float
    animals: int
    steps: int

    def simulate(self, rng: np.random.Generator) -> Tracked:
        animals = []
        for is_male in np.arange(self.animals) % 2:
            factors = rng.lognormal(is_male * np.log(self.ratios), self.sd)
            gaits = [
                gait._replace(step_m=gait.step_m * factor)
                for gait, factor in zip(self.gaits, factors, strict=True)
            ]
            states = chain(self.chances, self.steps, rng)
            path = Path(60, states, places(gaits, states, rng, self.carry_over))
            animals.append((path, path.fixes(path.times_s, 0, rng).assign(sex="fm"[is_male])))
        return Tracked.of(animals)
