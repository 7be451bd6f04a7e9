"""Which bouts tell something about durations, and the variables that formulas ask of them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.design import evaluate, is_unknown, nameable_columns
from analysis.formulas import Formula, parse_formula
from analysis.survival.spec import FACTORS, SurvivalSpec
from tracks import Dataset, InputError
from tracks.errors import quoted

MAX_TRANSITIONS = 500
_FEWEST_EVENTS = 10
_FEWEST_LEVELS = 3


@dataclass(frozen=True)
class Stays:
    """
    Attributes
    ----------
    table
        `state`, `next` (missing where censored), `duration_s` and `animal`.
    variables
        For the same rows, `state` and every variable of the formulas except `transition`, under
        its name there. Groupings' columns are text, under their name after a "|".
    transitions
        `from`, `to` and `count` for each transition seen, in order.
    """

    table: pd.DataFrame
    variables: pd.DataFrame
    transitions: pd.DataFrame
    formula: Formula
    shape_formula: Formula
    notes: list[str]


def select_stays(dataset: Dataset, spec: SurvivalSpec) -> Stays:
    bouts, columns = dataset.table, _columns(dataset)
    notes = []
    usable = (bouts["kind"] == "state") & ((bouts["duration_s"] > 0) | bouts["next"].notna())
    if (unknown := usable & ~bouts["start_known"]).any():
        usable &= ~unknown
        notes.append(
            f"{unknown.sum():,} stays may have begun before they were first seen. They count in "
            "the budget, but not in the durations."
        )
    formula = parse_formula(spec.formula or _default_formula(bouts[usable]))
    shape_formula = parse_formula(spec.shape_formula)
    for name in dict.fromkeys(formula.columns + shape_formula.columns):
        if name != "transition" and (lacking := usable & is_unknown(columns[name], FACTORS)).any():
            usable &= ~lacking
            notes.append(f"{lacking.sum():,} stays have no value for '{name}', and are left out.")

    transitions = _count_transitions(bouts[usable], notes)
    has_exit = bouts["behaviour"].isin(transitions["from"])
    if never_left := sorted(bouts["behaviour"][usable & ~has_exit].unique()):
        notes.append(f"No exit from {quoted(never_left)} was seen, so its stays are not modelled.")
    usable &= has_exit
    if not {"transition"} <= set(formula.columns) and transitions["from"].duplicated().any():
        notes.append(
            "The formula lacks 'transition', so it takes a state's exits as equally likely."
        )

    table = bouts.loc[usable, ["behaviour", "next", "duration_s", "animal"]]
    variables = _variables(columns[usable], formula, shape_formula)
    return Stays(
        table.rename(columns={"behaviour": "state"}).reset_index(drop=True),
        variables.reset_index(drop=True),
        transitions,
        formula,
        shape_formula,
        notes,
    )


def _columns(dataset: Dataset) -> pd.DataFrame:
    bouts = dataset.table
    before = bouts.groupby("observation")[
        ["behaviour", "next", "duration_s", "start_known"]
    ].shift()
    linked = before["next"] == bouts["behaviour"]
    return nameable_columns(dataset).assign(
        state=bouts["behaviour"],
        behaviour=bouts["behaviour"],
        animal=bouts["animal"],
        observation=bouts["observation"],
        previous=before["behaviour"].where(linked),
        previous_duration=before["duration_s"].where(linked & before["start_known"].eq(True)),
    )


def _default_formula(bouts: pd.DataFrame) -> str:
    animals, observations = bouts["animal"].nunique(), bouts["observation"].nunique()
    replicated = len(bouts) / 2
    terms = ["0 + transition"]
    if _FEWEST_LEVELS <= animals <= replicated:
        terms.append("(1|animal)")
    if _FEWEST_LEVELS <= observations <= replicated and observations > animals + 1:
        terms.append("(1|observation)")
    return " + ".join(terms)


def _count_transitions(bouts: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    counts = bouts.groupby(["behaviour", "next"]).size()
    if counts.sum() < _FEWEST_EVENTS or not (bouts["duration_s"] > 0).any():
        raise InputError(
            f"Too few stays: {counts.sum()} are seen from their start to a change of behaviour, "
            f"and the model needs {_FEWEST_EVENTS} that last some time. Upload longer "
            "observations or, if gaps follow the bouts, name the time in them (--uncoded-as). "
            + " ".join(notes)
        )
    if len(counts) > MAX_TRANSITIONS:
        raise InputError(
            f"The {bouts['behaviour'].nunique()} behaviours make {len(counts):,} transitions, over "
            f"the limit of {MAX_TRANSITIONS}. Check the behaviour column, or merge rare behaviours."
        )
    return counts.rename_axis(["from", "to"]).reset_index(name="count")


def _variables(columns: pd.DataFrame, formula: Formula, shape_formula: Formula) -> pd.DataFrame:
    variables = {"state": columns["state"]}
    for variable in {each for term in formula.terms + shape_formula.terms for each in term}:
        if variable.column != "transition":
            variables[str(variable)] = evaluate(variable, columns[variable.column], FACTORS)
        elif variable.function:
            raise InputError(f"Write transition in place of {variable}.")
    for variable in {each for grouping in formula.groupings for each in grouping}:
        if variable.column != "transition":
            variables[f"|{variable.column}"] = columns[variable.column].astype(str)
    return pd.DataFrame(dict(sorted(variables.items())))


def resolution_s(durations_s: pd.Series) -> float:
    """The clock's tick, for all that the data show: a stay of zero was shorter than this."""
    return float(np.min(durations_s[durations_s > 0]))
