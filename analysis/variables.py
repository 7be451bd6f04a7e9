"""The values of a formula's variables, from a dataset's columns of text."""

from collections.abc import Callable, Collection, Iterable

import numpy as np
import pandas as pd

from analysis.arrays import Integers
from analysis.formulas import Variable, column_aliases
from tracks import Dataset, InputError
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


def nameable_columns(dataset: Dataset) -> pd.DataFrame:
    """The covariates, also under the names of their roles and of the calendar's parts."""
    aliases = column_aliases(dataset.outline())
    return dataset.covariates.assign(
        **{alias: dataset.covariates[name] for alias, name in aliases.items()}
    )


def is_unknown(values: pd.Series, factors: Collection[str] = ("animal",)) -> pd.Series:
    if values.name in factors or values.dtype.kind == "f":
        return values.isna()
    # Among words, "none" is a level like any other.
    return is_missing(values) if looks_numeric(values) else values.isin(["", "NA"])


def typed(values: pd.Series, factors: Collection[str]) -> pd.Series:
    """Floats if the values are numbers, and else text. None of them is missing."""
    if values.dtype.kind == "f" or values.name in factors or not looks_numeric(values):
        return values
    return parse_numbers(values).astype(float)


def evaluate(variable: Variable, values: pd.Series, fitted: pd.Series | None = None) -> pd.Series:
    """From a `typed` column. New values are centred and scaled as the `fitted` ones were."""
    if values.dtype.kind != "f":
        if variable.function not in (None, "factor"):
            raise InputError(f"{variable} needs numbers, but the column holds text.")
        return values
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


def time_of_day(instants: pd.Series, zone: str) -> pd.Series:
    """In hours, rounded to a quarter of one so that rows can share a predictor."""
    local = instants.dt.tz_convert(zone).dt.tz_localize(None)
    return ((local - local.dt.normalize()).dt.total_seconds() // 900 + 0.5) / 4
