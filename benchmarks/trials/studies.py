"""One draw of a trial, and the truth about the population that it is drawn from."""

import math
import zlib
from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from benchmarks.trials.answers import Answers, Claim
from benchmarks.trials.designs import Design
from benchmarks.trials.ethograms import Ethogram
from benchmarks.trials.t_tests import holm
from benchmarks.trials.walkers import Walk

# Smaller changes are side effects, such as on which animals give the most stays.
_LEAST_LOG_RATIO, _LEAST_DIFFERENCE = 0.03, 0.01
_RECORDED = ["animal", "observation", "pen"]


@dataclass(frozen=True)
class Trial:
    name: str
    title: str
    model: Literal["survival", "budget", "movement"]
    design: Design
    process: Ethogram | Walk


class Study:
    """`strength` multiplies the trial's effect on the log scale, so zero is its null form."""

    def __init__(self, trial: Trial, strength: float, seed: int) -> None:
        self.trial, self._strength, design = trial, strength, trial.design
        rng = np.random.default_rng([zlib.crc32(f"{trial.name} {strength:g}".encode()), seed])
        self.sessions = design.sessions(rng)
        doses = strength * self.sessions["level"].map(design.dose).to_numpy(float)
        self._rows, self._measures = trial.process.simulate(self.sessions, doses, rng)

    def table(self) -> pd.DataFrame:
        """The file that a biologist would have."""
        columns = self.sessions.filter(["animal"] if self.trial.model == "movement" else _RECORDED)
        columns = columns.assign(**{self.trial.design.treatment: self.sessions["level"]})
        return columns.take(self._rows.index).assign(**self._rows.to_dict("list"))

    def truth(self, level: str | None = None) -> Answers:
        """At one level of the treatment, or else for the levels mixed as in this study."""
        levels = self.sessions["level"] if level is None else [level]
        doses = Counter(self._strength * self.trial.design.dose(each) for each in levels)
        return self.trial.process.truth(doses)

    def bears_out(self, claim: Claim) -> bool:
        """Whether the treatment truly changes that measure, and in that direction."""
        new, old = (self.truth(level)[claim.measure] for level in (claim.level, claim.versus))
        if not claim.greater:
            new, old = old, new
        if claim.measure.quantity.endswith("_s"):
            return math.log(new / old) > _LEAST_LOG_RATIO
        return bool(new - old > _LEAST_DIFFERENCE)

    def claims_of_t_tests(self) -> list[Claim]:
        measures = self._measures
        if self.trial.model == "budget":
            measures = measures[[it for it in measures if it[2] == "share"]]
        return holm(self.trial.design.t_test(self.sessions, measures))
