"""Who is watched, when, and under which treatment.

A design gives a row for each session: its `animal` and `observation`, the treatment's `level`, the
`unit` that replicates the treatment, and how long it is `watched`, in ordinary sessions.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from benchmarks.trials import t_tests
from benchmarks.trials.ethograms import drifting


def _sessions(animals: np.ndarray, **columns: object) -> pd.DataFrame:
    sessions = pd.DataFrame({"animal": [f"a{it + 1}" for it in animals], "watched": 1})
    visit = sessions.groupby("animal").cumcount() + 1
    sessions["observation"] = sessions["animal"] + "-" + visit.astype(str)
    return sessions.assign(**{"unit": sessions["animal"]} | columns)


@dataclass(frozen=True)
class _Categories:
    """`treated` is the one level of the `treatment` that has the effect."""

    treatment: str
    treated: str

    def dose(self, level: str) -> float:
        return float(level == self.treated)


@dataclass(frozen=True)
class Groups(_Categories):
    """Each animal has one level. The first is watched `first_watched` times as long."""

    animals: dict[str, int]
    first_watched: int = 1
    t_test: ClassVar = staticmethod(t_tests.between_units)

    def sessions(self, rng: np.random.Generator) -> pd.DataFrame:
        levels = np.repeat(list(self.animals), list(self.animals.values()))
        sessions = _sessions(np.arange(len(levels)), level=levels)
        sessions.loc[0, "watched"] = self.first_watched
        return sessions


@dataclass(frozen=True)
class Pens(_Categories):
    """Each pen has one level."""

    control: str
    pens: int
    animals_in_a_pen: int
    t_test: ClassVar = staticmethod(t_tests.between_units)

    def sessions(self, rng: np.random.Generator) -> pd.DataFrame:
        pen = np.arange(self.pens).repeat(self.animals_in_a_pen)
        names, levels = (
            [f"pen-{it + 1}" for it in pen],
            np.where(pen % 2, self.treated, self.control),
        )
        return _sessions(np.arange(len(pen)), level=levels, pen=names, unit=names)


@dataclass(frozen=True)
class Crossover(_Categories):
    """Each animal has the two levels on alternate days, and half begin with each."""

    control: str
    animals: int
    days: int
    t_test: ClassVar = staticmethod(t_tests.within_units)

    def sessions(self, rng: np.random.Generator) -> pd.DataFrame:
        animal, day = np.divmod(np.arange(self.animals * self.days), self.days)
        return _sessions(animal, level=np.where((animal + day) % 2, self.treated, self.control))


@dataclass(frozen=True)
class Weather:
    """All animals are watched daily, and share each day's value. A dose is one SD of it."""

    treatment: str
    mean: float
    sd: float
    carry_over: float
    animals: int
    days: int
    days_in_a_block: int
    t_test: ClassVar = staticmethod(t_tests.of_slopes)

    def dose(self, level: str) -> float:
        return (float(level) - self.mean) / self.sd

    def sessions(self, rng: np.random.Generator) -> pd.DataFrame:
        animal, day = np.divmod(np.arange(self.animals * self.days), self.days)
        values = self.mean + drifting(rng.normal(0, self.sd, self.days), self.carry_over)
        return _sessions(
            animal,
            level=[f"{it:.1f}" for it in values[day]],
            date=pd.date_range("2023-05-01", periods=self.days)[day],
            unit=day // self.days_in_a_block,
        )


Design = Groups | Pens | Crossover | Weather
