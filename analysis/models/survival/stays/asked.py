"""What some specs ask of the stays' columns: formulas, treatments, and which are classes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from analysis.models.survival.spec import FACTORS, OUTCOMES, SurvivalSpec
from analysis.models.survival.stays.columns import spells_out_the_exit
from analysis.regression.formulas import Formula, parse_formula, written
from analysis.regression.study.formulas import fixed_columns
from analysis.regression.variables import factors_of
from tracks import Dataset, InputError


class Asked(NamedTuple):
    """`formulas` has each spec's typed one, or None. The `columns` must have a value."""

    formulas: list[Formula | None]
    shape_formula: Formula
    treatments: list[str]
    columns: list[str]
    factors: set[str]


def what_is_asked(
    dataset: Dataset,
    specs: Sequence[SurvivalSpec],
    columns: pd.DataFrame,
    bouts: pd.DataFrame,
    notes: list[str],
) -> Asked:
    """Each spec's formula, with the first's shape formula and treatments, and the columns needed.

    Remarks on the formulas are added to `notes`.
    """
    spec = specs[0]
    formulas = [
        _by_transition(it.formula, columns, bouts, notes) if it.formula else None for it in specs
    ]
    shape_formula = _by_transition(spec.shape_formula or "0 + state", columns, bouts, notes)
    treatments = [*spec.treatment, "previous"] if spec.memory else [*spec.treatment]
    if formulas[0]:
        treatments = fixed_columns(formulas[0])
    treatments = [name for name in treatments + shape_formula.columns if name not in OUTCOMES]
    given = [each for each in (*formulas, shape_formula) if each]
    names = [*treatments, *spec.grouped_by, *(name for each in given for name in each.columns)]
    needed = [name for name in dict.fromkeys(names) if name != "transition"]
    return Asked(formulas, shape_formula, treatments, needed, _factors(dataset, given))


def _factors(dataset: Dataset, formulas: Sequence[Formula]) -> set[str]:
    """The columns that are classes: by their kind, unless a formula says otherwise."""
    functions = {
        it.column: it.function for each in formulas for it in each.variables if it.function
    }
    numbers = {name for name, function in functions.items() if function != "factor"}
    numbers |= {smooth.column for each in formulas for smooth in each.smooths}
    return {*FACTORS, *({*factors_of(dataset), *functions} - numbers)}


def _by_transition(
    text: str, columns: pd.DataFrame, bouts: pd.DataFrame, notes: list[str]
) -> Formula:
    """As a covariate, a column that tells the exit would give the outcome away."""
    for name in parse_formula(text).columns:
        if name not in FACTORS and spells_out_the_exit(columns[name], bouts):
            spelling = rf"`{re.escape(name)}`|(?<![\w.`]){re.escape(written(name))}(?![\w.`])"
            text = re.sub(spelling, "transition", text)
            if (note := f"'{name}' is taken as the transition.") not in notes:
                notes.append(note)
    formula = parse_formula(re.sub(r"factor\( *transition *\)", "transition", text))
    for variable in formula.variables:
        if variable.column == "transition" and variable.function:
            raise InputError(f"Write transition in place of {variable}.")
    return formula
