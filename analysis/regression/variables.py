"""The values of a formula's variables, from a dataset's columns of text."""

from collections.abc import Callable, Collection, Iterable

import numpy as np
import pandas as pd

from analysis.core.arrays import Integers
from analysis.regression.formulas import Variable, column_aliases
from tracks import Dataset, InputError
from tracks.columns.kinds import guess_column_kind, holds_classes
from tracks.dataset import LIGHT
from tracks.reading.numbers import is_missing, looks_numeric, parse_numbers

# Each takes the values, and those that the model was fitted to.
_FUNCTIONS: dict[str | None, Callable[[pd.Series, pd.Series], pd.Series]] = {
    None: lambda values, _: values,
    "log": lambda values, _: np.log(values),
    "log1p": lambda values, _: np.log1p(values),
    "sqrt": lambda values, _: np.sqrt(values),
    "square": lambda values, _: values**2,
    "cube": lambda values, _: values**3,
    "center": lambda values, fitted: values - fitted.mean(),
    "scale": lambda values, fitted: (values - fitted.mean()) / fitted.std(),
    "sin": lambda hours, _: np.sin(hours * np.pi / 12),
    "cos": lambda hours, _: np.cos(hours * np.pi / 12),
}
# The kind of the derived light. It is a class that every animal passes through, so the design must
# not take it for a grouping, or for a treatment's twin, where short tracks each have one level.
_PHASE = "phase"
# Reading has checked these, and an animal or a behaviour may really be called NA.
_UNITS = ("animal", "track", "observation")
_BEHAVIOURS = ("transition", "state", "behaviour", "previous", "before_previous")


def nameable_columns(dataset: Dataset) -> pd.DataFrame:
    """The covariates, also under the names of their roles and of the calendar's parts."""
    aliases = column_aliases(dataset.outline())
    return dataset.covariates.assign(
        **{alias: dataset.covariates[name] for alias, name in aliases.items()}
    )


def kinds_of(dataset: Dataset) -> dict[str, str]:
    """The kind of each of the `nameable_columns`. One added since reading is guessed here."""
    kinds = {
        name: dataset.column_kinds.get(name) or guess_column_kind(values, dataset.roles)
        for name, values in dataset.covariates.items()
    }
    if LIGHT in dataset.derived and LIGHT in kinds:
        kinds[LIGHT] = _PHASE
    aliases = column_aliases(dataset.outline())
    return kinds | {alias: kinds[name] for alias, name in aliases.items()}


def factors_of(dataset: Dataset) -> frozenset[str]:
    """The `nameable_columns` that a model must take as classes, even if they hold numbers."""
    kinds = kinds_of(dataset)
    columns = nameable_columns(dataset).items()
    return frozenset(
        name for name, it in columns if kinds[name] == _PHASE or holds_classes(it, kinds[name])
    )


def is_unknown(values: pd.Series, factors: Collection[str] = ("animal",)) -> pd.Series:
    """Which values are missing. What counts depends on the column.

    Any spelling of a missing value counts among numbers, but only a blank or "NA" among words. A
    unit or a behaviour that is one of the `factors` may even be called "NA".
    """
    is_factor = values.name in factors
    if values.dtype.kind == "f" or (is_factor and values.name in _UNITS):
        return values.isna()
    if is_factor and values.name in _BEHAVIOURS:
        return values.isna() | (values == "")
    text = values.astype(str).fillna("")
    # Among words, "none" is a level like any other.
    return is_missing(text) if looks_numeric(text.drop_duplicates()) else text.isin(["", "NA"])


def typed(values: pd.Series, factors: Collection[str]) -> pd.Series:
    """Floats if the values are numbers, and else text. None of them is missing."""
    if values.dtype.kind == "f" or values.name in factors or not looks_numeric(values):
        return values
    return parse_numbers(values).astype(float)


def evaluate(variable: Variable, values: pd.Series, fitted: pd.Series | None = None) -> pd.Series:
    """From a `typed` column. New values are centred and scaled as the `fitted` ones were."""
    if values.dtype.kind != "f":
        if variable.function in (None, "factor"):
            return values
        values = _as_numbers(variable, values)
        fitted = None if fitted is None else _as_numbers(variable, fitted)
    if variable.function == "factor":
        codes, numbers = pd.factorize(values)
        return pd.Series(numbers.map("{:.15g}".format).take(codes), values.index)
    with np.errstate(all="ignore"):
        numbers = _FUNCTIONS[variable.function](values, values if fitted is None else fitted)
    if not np.isfinite(numbers).all():
        raise InputError(
            f"{variable} is undefined for the value {values[~np.isfinite(numbers)].iloc[0]:g}. "
            "Use another function (log1p allows zero), or none."
        )
    return numbers


def _as_numbers(variable: Variable, values: pd.Series) -> pd.Series:
    """A function asks for the numbers that a category's levels are, as in log(dose)."""
    if values.dtype.kind == "f":
        return values
    if not looks_numeric(text := values.astype(str)):
        raise InputError(f"{variable} needs numbers, but the column holds text.")
    return parse_numbers(text).astype(float)


def distinct_rows(table: pd.DataFrame) -> tuple[Integers, pd.DataFrame]:
    """The table's distinct rows in sorted order, and which of them each row is."""
    if table.columns.empty:
        return np.zeros(len(table), dtype=np.int64), table.iloc[:1].reset_index(drop=True)
    index = table.groupby(list(table.columns), observed=True).ngroup().to_numpy()
    return index, table.iloc[np.unique(index, return_index=True)[1]].reset_index(drop=True)


def in_natural_order(levels: Iterable[str]) -> list[str]:
    """So that 250 g comes before 1000 g."""
    names = pd.Series(list(levels), dtype=str)
    numbers = names.str.extract(r"^(-?\d+\.?\d*)", expand=False).astype(float)
    return list(pd.DataFrame({"n": numbers, "name": names}).sort_values(["n", "name"])["name"])


def time_of_day(local: pd.Series) -> pd.Series:
    """In hours, from what the clock showed, rounded to a quarter so that rows share a predictor."""
    return ((local - local.dt.normalize()).dt.total_seconds() // 900 + 0.5) / 4
