"""The values of a covariate that are held against one another."""

import itertools
import math
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.hmm.regression import StepRegression
from analysis.models.hidden_states.planning import Plan
from analysis.regression.formulas import Variable
from analysis.regression.variables import in_natural_order

# A class with more levels has each compared with the first alone.
_MOST_PAIRED_LEVELS = 12
_CYCLE_SHARES, _CURVE_SHARES = (np.arange(8) + 0.5) / 8, (0.05, 0.25, 0.5, 0.75, 0.95)


class Compared(NamedTuple):
    """`draws` has those of each row's contrast, on the scale where it is searched."""

    rows: pd.DataFrame
    draws: Floats


class Comparison(NamedTuple):
    """Each of the `pairs` has the positions of two `values`: the baseline, and then the other."""

    name: str
    plan: Plan
    labels: list[str]
    values: list[str | float]
    pairs: list[tuple[int, int]]

    @classmethod
    def of(cls, regression: StepRegression, name: str, plan: Plan) -> Self:
        is_number = plan.judging.design.treatments[name].is_number
        values = _numbers(regression, name) if is_number else _levels(regression, name)
        pairs = list(itertools.combinations(range(len(values)), 2))
        if len(values) > _MOST_PAIRED_LEVELS:
            pairs = pairs[: len(values) - 1]
        return cls(name, plan, list(values), list(values.values()), pairs)

    def differences(self, answers: Floats) -> Floats:
        """From shape (draws, values, cells) to (draws, `rows`)."""
        others, owns = np.array(self.pairs, int).reshape(-1, 2).T
        count = len(self.pairs) * answers.shape[2]
        return np.asarray((answers[:, owns] - answers[:, others]).reshape(len(answers), count))

    def rows(self, cells: list[tuple[str, str, str]]) -> pd.DataFrame:
        """For each pair, one for each cell's `from`, `to` and `quantity`."""
        name, labels, judging = self.name, self.labels, self.plan.judging
        is_number = judging.design.treatments[name].is_number
        rows = [
            (
                name if is_number else f"{name}={labels[own]} against {labels[other]}",
                f"{name}={labels[own]}",
                f"{name}={labels[other]}",
                *cell,
                judging.may_name(name, labels[own], labels[other]),
                judging.replicates(name, labels[own], labels[other]),
            )
            for other, own in self.pairs
            for cell in cells
        ]
        names = ["effect", "setting", "versus", "from", "to", "quantity", "searched", "replicates"]
        return pd.DataFrame(rows, columns=names).astype({"searched": bool})


def _levels(regression: StepRegression, name: str) -> dict[str, str | float]:
    column = regression.rows[name]
    if column.dtype.kind == "f":
        return {f"{value:.15g}": value for value in np.unique(column)}
    return {level: level for level in in_natural_order(column.unique())}


def _numbers(regression: StepRegression, name: str) -> dict[str, str | float]:
    """The quartiles or, where the effect may rise and fall, values across the range."""
    formula = regression.formula
    shares: Floats | tuple[float, ...] = (0.25, 0.75)
    if Variable(name, "sin") in formula.variables:
        shares = _CYCLE_SHARES
    elif any(smooth.column == name for smooth in formula.smooths) or any(
        Variable(name, power) in formula.variables for power in ("square", "cube")
    ):
        shares = _CURVE_SHARES
    values = np.unique(regression.quantiles(name, shares))
    if len(values) == 1:  # As for rain, which is mostly zero.
        values = np.unique([*values, *regression.rows[name].agg(["min", "max"])])
    places = max(0, 1 - math.floor(math.log10(np.diff(values).min()))) if len(values) > 1 else 6
    return {f"{round(value, places):z.15g}": value for value in values}
