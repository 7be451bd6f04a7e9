"""The stays that a survival model is fitted to, and the variables that formulas ask of them."""

from dataclasses import dataclass, replace

import pandas as pd

from analysis.models.survival.spec import Family
from analysis.models.survival.stays.keys import EXIT, PROFILE, RISK
from analysis.regression.formulas import Formula
from analysis.regression.own_columns import grouping_key
from analysis.regression.study.design import StudyDesign
from analysis.regression.variables import evaluate


@dataclass(frozen=True)
class Stays:
    """
    Attributes
    ----------
    table
        `state`, `next` (missing where censored), `duration_s`, `animal`, `observation`, `floor_s`
        (a shorter stay would not have been recorded), `risk`, which names its possible exits,
        and its `weight` in the population.
        Decoded tracks have the stays of several drawn sequences, told apart by `sequence`.
    columns
        For the same rows, `state` and the typed values of each column that the formulas name.
    transitions
        `from`, `to`, `name`, `risk` and `count` for each possible transition, in order.
    scaled_by
        The columns whose means and SDs `center` and `scale` use, if these are not its own.
    shrinks
        Whether a prior holds the interactions with the transition, so that none need be left out.
    """

    table: pd.DataFrame
    columns: pd.DataFrame
    transitions: pd.DataFrame
    formula: Formula
    shape_formula: Formula
    family: Family
    design: StudyDesign
    notes: list[str]
    scaled_by: pd.DataFrame | None = None
    shrinks: bool = True

    def variables(self, columns: pd.DataFrame) -> pd.DataFrame:
        """As a predictor wants them, but for `transition`. The rows may be other than our own."""
        fitted = self.columns if self.scaled_by is None else self.scaled_by
        variables = {
            str(each): evaluate(each, columns[each.column], fitted[each.column])
            for each in self.formula.variables + self.shape_formula.variables
            if each.column != "transition"
        }
        for name in set(self.formula.group_columns) - {"transition"}:
            variables[grouping_key(name)] = columns[grouping_key(name)]
        return pd.DataFrame(dict(sorted(variables.items())), columns.index)

    def of_sequence(self, number: int) -> "Stays":
        own = self.table["sequence"] == number
        table, columns = (it[own].reset_index(drop=True) for it in (self.table, self.columns))
        counts = self.transitions["name"].map((table["state"] + ">" + table["next"]).value_counts())
        transitions = self.transitions.assign(count=counts.fillna(0).astype(int))
        return replace(
            self, table=table, columns=columns, transitions=transitions, scaled_by=self.columns
        )

    @property
    def resolution_s(self) -> float:
        """The clock's tick, for all that the data show: a stay of zero was shorter than this."""
        return float(self.table["duration_s"][self.table["duration_s"] > 0].min())


def with_exits(profiles: pd.DataFrame, transitions: pd.DataFrame) -> pd.DataFrame:
    """A row for each exit of each profile's `|risk`, numbered in `|profile` and `|exit`."""
    exits = pd.DataFrame(
        {RISK: transitions["risk"], EXIT: transitions.index}
        | dict.fromkeys(["transition", grouping_key("transition")], transitions["name"])
    )
    return profiles.assign(**{PROFILE: range(len(profiles))}).merge(exits, "left", RISK)
