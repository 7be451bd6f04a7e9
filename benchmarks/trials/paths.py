"""Where animals truly go, and the file that their tags make of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.stats

from benchmarks.trials.ethograms import drifting

START = pd.Timestamp("2023-06-01", tz="UTC")
_METRES_IN_A_DEGREE = 111_200
_HOME = (8.0, 47.0)


class Gait(NamedTuple):
    """Steps are gamma, and turns von Mises."""

    name: str
    step_m: float
    shape: float
    concentration: float
    turn_rad: float = 0


@dataclass(frozen=True)
class Path:
    """One animal's `states`, a step each, and its places at the steps' ends, as east + i north."""

    step_s: float
    states: np.ndarray
    place_m: np.ndarray
    height_m: np.ndarray | None = None

    @property
    def times_s(self) -> np.ndarray:
        return self.step_s * np.arange(len(self.place_m))

    def step_at(self, times_s: np.ndarray) -> np.ndarray:
        return np.clip(times_s // self.step_s, 0, len(self.states) - 1).astype(int)

    def fixes(self, times_s: np.ndarray, error_m: float, rng: np.random.Generator) -> pd.DataFrame:
        errors_m = rng.normal(0, error_m, (len(times_s), 2)) @ [1, 1j]
        longitude, latitude = degrees(np.interp(times_s, self.times_s, self.place_m) + errors_m)
        times = START + pd.to_timedelta(times_s.round(), unit="s")
        return pd.DataFrame({"timestamp": times, "longitude": longitude, "latitude": latitude})


@dataclass(frozen=True)
class Tracked:
    """The file that a biologist would have, and the paths behind it, by animal."""

    table: pd.DataFrame
    paths: dict[str, Path]

    @classmethod
    def of(cls, animals: Sequence[tuple[Path, pd.DataFrame]]) -> "Tracked":
        named = {f"a{number}": it for number, it in enumerate(animals, 1)}
        table = pd.concat([fixes.assign(animal=name) for name, (_, fixes) in named.items()])
        return cls(table.reset_index(drop=True), {name: it[0] for name, it in named.items()})

    @property
    def states(self) -> np.ndarray:
        return np.concatenate([path.states for path in self.paths.values()])


def degrees(place_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    east = place_m.real / _METRES_IN_A_DEGREE / np.cos(np.radians(_HOME[1]))
    return (_HOME[0] + east).round(7), (_HOME[1] + place_m.imag / _METRES_IN_A_DEGREE).round(7)


def long_run(chances: Sequence[Sequence[float]]) -> np.ndarray:
    return np.linalg.matrix_power(np.array(chances), 10_000)[0]


def chain(chances: Sequence[Sequence[float]], steps: int, rng: np.random.Generator) -> np.ndarray:
    edges, states = np.cumsum(chances, axis=1), [rng.choice(len(chances), p=long_run(chances))]
    for chance in rng.random(steps - 1):
        states.append(np.searchsorted(edges[states[-1], :-1], chance))
    return np.array(states)


def places(
    gaits: Sequence[Gait], states: np.ndarray, rng: np.random.Generator, carry_over: float = 0
) -> np.ndarray:
    """Steps keep their gamma distribution, while their normal scores correlate by `carry_over`."""
    own = pd.DataFrame(gaits).take(states)
    ranks = scipy.stats.norm.cdf(drifting(rng.normal(size=(len(states), 1)), carry_over)[:, 0])
    step_m = scipy.stats.gamma.ppf(ranks, own["shape"], scale=own["step_m"] / own["shape"])
    heading = rng.vonmises(own["turn_rad"], own["concentration"]).cumsum()
    return np.pad((step_m * np.exp(1j * heading)).cumsum(), (1, 0))
