"""What the model expects of each animal's own stays, or each treatment's, beside what was seen."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.core.arrays import Integers
from analysis.core.intervals import median_and_interval
from analysis.models.survival.answers.observed import Observed, observe
from analysis.models.survival.answers.prediction import Prediction, Risk
from analysis.models.survival.answers.quantities import KEYS, answers_of
from analysis.models.survival.hazards.mixtures import Outcome
from analysis.models.survival.inference import Fitted
from analysis.models.survival.stays.scenarios import Scenario

_FEWEST_STAYS, _MOST_ANIMALS, _DRAWS = 10, 200, 100
_CELLS_FOR_AN_ANIMAL, _CELLS_FOR_MANY = 60, 3000


class Subset(NamedTuple):
    """The stays in one state of a `group`'s `level`, such as those of one animal."""

    group: str
    level: str
    risk: Risk
    stays: int
    observed: Observed
    expected: Outcome


def subsets_of(
    fitted: Fitted, risks: Sequence[Risk], scenarios: Sequence[Scenario]
) -> Iterator[Subset]:
    """For all animals, for each class of a treatment, and for each animal."""
    draws = np.ascontiguousarray(fitted.draws[:, :: max(fitted.draws.shape[1] // _DRAWS, 1)])
    for risk in risks:
        places: dict[tuple[str, str], Integers] = {("all", "all"): np.arange(len(risk.stays))}
        for scenario in scenarios:
            if scenario.is_class and scenario.variable not in ("all", "animal"):
                places[scenario.variable, scenario.level] = risk.having(scenario.values)
        if fitted.stays.table["animal"].nunique() > 1:
            animals = list(risk.stays.groupby("animal").indices.items())[:_MOST_ANIMALS]
            places |= {("animal", animal): own for animal, own in animals}
        if not (places := {key: own for key, own in places.items() if len(own) >= _FEWEST_STAYS}):
            continue
        samples = [
            risk.sample(_CELLS_FOR_AN_ANIMAL if group == "animal" else _CELLS_FOR_MANY, own)
            for (group, _), own in places.items()
        ]
        outcomes = Prediction(fitted, samples).outcomes(draws)
        for (key, own), outcome in zip(places.items(), outcomes, strict=True):
            yield Subset(*key, risk, len(own), observe(risk, own), outcome)


def animal_table(subsets: Sequence[Subset], competing: bool) -> pd.DataFrame:
    """Each animal's own median stays and chances, in the states where she has enough stays."""
    rows, draws = [], []
    for each in subsets:
        if each.group == "animal":
            seen = each.observed.answers(each.risk.state, each.risk.exits["to"])
            for key, values in answers_of(each.risk, each.expected, competing).items():
                if key[2] != "mean_s":
                    rows.append((each.level, *key, each.stays, seen.get(key, np.nan)))
                    draws.append(values)
    if not rows:
        return pd.DataFrame()
    table = pd.DataFrame(rows, columns=["animal", *KEYS, "stays", "observed"])
    observed = table.pop("observed")
    return table.assign(**median_and_interval(np.transpose(draws)), observed=observed)
