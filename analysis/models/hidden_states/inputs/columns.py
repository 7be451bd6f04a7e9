"""The values that a dataset's columns have at each step."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from analysis.core.arrays import Integers
from analysis.hmm.regression import STEPS
from analysis.regression.formulas import Formula
from analysis.regression.study.drift import STUDY_DAY, study_days
from analysis.regression.variables import (
    distinct_rows,
    factors_of,
    is_unknown,
    nameable_columns,
    time_of_day,
    typed,
)
from tracks import Dataset, InputError
from tracks.reading.numbers import is_missing

STRETCH = "stretch"
_BINS, _STRETCHES = 128, 12
_FACTORS = ("animal", "track")


def _by_fix(dataset: Dataset, name: str) -> pd.Series:
    fixes, columns = dataset.table, nameable_columns(dataset)
    if name in columns and name not in _FACTORS:
        values = columns[name]
    elif name == "time_of_day":
        values = time_of_day(dataset.local_times(fixes["time"])).where(
            np.full(len(fixes), dataset.on_clock)
        )
    elif name == STUDY_DAY and dataset.on_clock:
        values = study_days(fixes, (fixes["time"] - fixes["time"].min()).dt.total_seconds())
    elif name == STRETCH and dataset.on_clock:
        values = runs_of_days(dataset)
    else:
        values = fixes.get({"altitude": "altitude_m"}.get(name, name), pd.Series([]))
    if (known := values[~is_unknown(values.rename(name), _FACTORS)]).empty:
        raise InputError(f"These tracks have no values for '{name}', which the model needs.")
    return known.rename(name)


def runs_of_days(dataset: Dataset) -> pd.Series:
    """About a dozen runs of whole days, which are the replicates where animals are few."""
    fixes = dataset.table
    tracks = [fixes["animal"], fixes["track"]]
    days = (fixes["time"] - fixes["time"].groupby(tracks).transform("min")).dt.days
    length = -(-days.groupby(tracks).nunique().sum() // _STRETCHES)
    return fixes["animal"] + ", " + fixes["track"] + ", " + (days // length + 1).astype(str)


def measure_at_steps(dataset: Dataset, steps: pd.DataFrame, name: str) -> pd.Series:
    """The mean over each step's fixes, and missing where the step fills a gap."""
    values = typed(_by_fix(dataset, name), ())
    if values.dtype.kind != "f":
        raise InputError(f"The measure '{name}' must be numbers, but it holds text.")
    first = steps["fix"].to_numpy()
    spans = np.c_[first, np.maximum(steps["end_fix"], first + 1)].ravel()
    values = values.reindex(range(len(dataset.table) + 1))
    sums, counts = (
        np.add.reduceat(it.to_numpy(float), spans)[::2] for it in (values.fillna(0), values.notna())
    )
    return (pd.Series(sums) / counts).where(steps["on_fix"])


def labels_at_steps(dataset: Dataset, steps: pd.DataFrame) -> pd.Series:
    """The label of each step's first fix; missing if it has none, or the step begins at no fix."""
    labels = dataset.covariates[dataset.roles["label"]].iloc[steps["fix"]].reset_index(drop=True)
    return labels.mask(is_missing(labels) | ~steps["on_fix"])


def class_columns(dataset: Dataset, formula: Formula) -> frozenset[str]:
    """Those that a new fit takes as classes, even if they hold numbers."""
    curved = {smooth.column for smooth in formula.smooths}
    return (factors_of(dataset) - curved).union(_FACTORS, formula.group_columns)


def values_at(stepped: Dataset, name: str, factors: Collection[str], notes: list[str]) -> pd.Series:
    """A column of a dataset `at_steps`, typed, with none missing."""
    values = typed(_by_fix(stepped, name), factors).reindex(stepped.table.index)
    if lacking := values.isna().sum():
        notes.append(
            f"{lacking:,} steps have no '{name}'. They take the animal's last known value, or "
            "the usual one."
        )
        animals = stepped.table["animal"]
        values = values.groupby(animals).ffill().groupby(animals).bfill()
        values = values.fillna(values.median() if values.dtype.kind == "f" else values.mode()[0])
    return _binned(values) if values.dtype.kind == "f" else values


def profiles_of(columns: Mapping[str, pd.Series]) -> tuple[Integers, pd.DataFrame]:
    """Which of the columns' distinct rows each step has, and those rows."""
    profiles, rows = distinct_rows(pd.DataFrame(columns))
    return profiles, rows.assign(**{STEPS: np.bincount(profiles)})


def _binned(values: pd.Series) -> pd.Series:
    """So that steps can share their odds. Their bin's mean leaves slopes unbiased."""
    if values.nunique() <= 2 * _BINS:
        return values
    shares = np.linspace(0, 1, _BINS + 1)
    edges = np.sort(np.r_[values.quantile(shares), values.min() + shares * np.ptp(values)])
    return values.groupby(np.searchsorted(edges, values)).transform("mean")
