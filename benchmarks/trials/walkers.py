"""Tagged animals that switch between a slow and a fast state, and their population's truth."""

import functools
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from benchmarks.trials.answers import ANY, Answers, Measure, Mixture
from benchmarks.trials.paths import degrees

SLOW, FAST = STATES = ("state_1", "state_2")
_POPULATION = 2_000_000
_STEP_M, _STEP_SHAPE, _TURN_CONCENTRATION = (20, 200), (2, 4), (0.3, 4)


@dataclass(frozen=True)
class Walk:
    """`leaving` is a typical animal's chance of leaving each state in a step.

    Animals differ by `sd` in the log odds of each, and by `stride_sd` in the log of their steps.
    The treatment multiplies the odds of leaving the slow state by `effect`.
    """

    leaving: tuple[float, float]
    sd: float
    stride_sd: float
    steps: int
    effect: float

    def simulate(
        self, sessions: pd.DataFrame, doses: np.ndarray, rng: np.random.Generator
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The rows of a file, indexed by their animal; and measures of each one's true states."""
        leaving, animals = self.chances(doses, rng), np.arange(len(sessions))
        states = np.empty((len(animals), self.steps), int)
        state = (rng.random(len(animals)) < leaving[:, 0] / leaving.sum(axis=1)).astype(int)
        for step in range(self.steps):
            states[:, step] = state
            state = state ^ (rng.random(len(animals)) < leaving[animals, state])
        shape = np.take(_STEP_SHAPE, states)
        stride = rng.lognormal(0, self.stride_sd, (len(animals), 1))
        step_m = rng.gamma(shape, stride * np.take(_STEP_M, states) / shape)
        heading = rng.vonmises(0, np.take(_TURN_CONCENTRATION, states)).cumsum(axis=1)
        place_m = np.pad((step_m * np.exp(1j * heading)).cumsum(axis=1), [(0, 0), (1, 0)]).ravel()
        times = pd.date_range("2023-06-01", periods=self.steps + 1, freq="min")
        longitude, latitude = degrees(place_m)
        fixes = {
            "timestamp": np.tile(times, len(animals)),
            "longitude": longitude,
            "latitude": latitude,
        }
        return pd.DataFrame(fixes, animals.repeat(len(times))), _measures(states)

    def chances(self, doses: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Of leaving, with shape (animals, states)."""
        log_odds = rng.normal(logit(self.leaving), self.sd, (len(doses), 2))
        log_odds[:, 0] += doses * np.log(self.effect)
        return expit(log_odds)

    def truth(self, mixture: Mixture) -> Answers:
        """Means over animals."""
        means = [_means(self, dose) for dose in mixture]
        starts, stops, fast = np.average(means, axis=0, weights=list(mixture.values()))
        return {
            Measure(SLOW, ANY, "share"): 1 - fast,
            Measure(FAST, ANY, "share"): fast,
            Measure(SLOW, SLOW, "probability"): 1 - starts,
            Measure(SLOW, FAST, "probability"): starts,
            Measure(FAST, SLOW, "probability"): stops,
            Measure(FAST, FAST, "probability"): 1 - stops,
        }


@functools.cache
def _means(walk: Walk, dose: float) -> tuple[float, float, float]:
    starts, stops = walk.chances(np.full(_POPULATION, dose), np.random.default_rng(0)).T
    return starts.mean(), stops.mean(), (starts / (starts + stops)).mean()


def _measures(states: np.ndarray) -> pd.DataFrame:
    before, switched = pd.DataFrame(states[:, :-1]), pd.DataFrame(np.diff(states) != 0, dtype=float)
    return pd.DataFrame(
        {
            Measure(FAST, ANY, "share"): states.mean(axis=1),
            Measure(SLOW, FAST, "probability"): switched[before == 0].mean(axis=1),
            Measure(FAST, SLOW, "probability"): switched[before == 1].mean(axis=1),
        }
    )
