"""The groups that a comparison gives estimates for."""

import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.core.arrays import Integers
from analysis.models.budget.share_model import ShareDesign
from analysis.regression.matrices import build_design
from analysis.regression.mixed.predictor import names_in
from analysis.regression.study.formulas import fixed_columns
from analysis.regression.variables import in_natural_order
from tracks import InputError

_MOST_CELLS = 5000


@dataclass(frozen=True)
class Grid:
    """A cell is a combination of the fixed terms' columns. A number takes its three quartiles.

    Attributes
    ----------
    levels, values
        Each cell's columns as text, and its variables as the model takes them.
    nearest
        Each unit's cell, or -1.
    exact
        Whether units have just the values of their cells.
    """

    levels: pd.DataFrame
    values: pd.DataFrame
    nearest: Integers
    exact: bool

    @property
    def names(self) -> list[str]:
        return [
            ", ".join(f"{name}={level}" for name, level in row.items()) or "all"
            for _, row in self.levels.iterrows()
        ]


def make_grid(design: ShareDesign) -> Grid:
    """Of every combination that the data can speak of."""
    formula = design.predictor.formula
    columns = design.columns[fixed_columns(formula)]
    as_classes = {it.column for it in formula.variables if it.function == "factor"}
    axes = {name: _axis(values, name in as_classes) for name, values in columns.items()}
    if np.prod([len(axis) for axis in axes.values()], dtype=float) > _MOST_CELLS:
        raise InputError(f"The formula's factors make over {_MOST_CELLS:,} groups. Simplify it.")
    cells = pd.DataFrame(list(itertools.product(*axes.values())), columns=list(axes))
    cells = cells.astype(columns.dtypes)
    values = design.evaluate(cells)
    estimable = _estimable(design, values)
    positions = np.zeros(len(columns), dtype=np.int64)
    for name, axis in axes.items():
        positions = positions * len(axis) + _nearest(columns[name], axis)
    return Grid(
        cells[estimable].map(_as_text).reset_index(drop=True),
        values[estimable].reset_index(drop=True),
        np.where(estimable, estimable.cumsum() - 1, -1)[positions],
        all(columns[name].isin(axis).all() for name, axis in axes.items()),
    )


def _as_text(level: str | float) -> str:
    return level if isinstance(level, str) else f"{level:.6g}"


def _axis(values: pd.Series, as_classes: bool) -> pd.Index:
    if values.dtype.kind != "f":
        return pd.Index(in_natural_order(values.unique()))
    if as_classes or values.nunique() <= 3:
        return pd.Index(sorted(values.unique()))
    quartiles = values.quantile([0.25, 0.5, 0.75]).unique()
    return pd.Index(quartiles if len(quartiles) > 1 else [values.min(), values.max()])


def _nearest(values: pd.Series, axis: pd.Index) -> Integers:
    return np.asarray(axis.get_indexer(values, "nearest" if values.dtype.kind == "f" else None))


def _estimable(design: ShareDesign, cells: pd.DataFrame) -> np.typing.NDArray[np.bool_]:
    """A combination with no data has an estimate only if the formula's terms imply one."""
    terms = design.predictor.formula.terms
    values = design.table[names_in(terms)]
    values = values.drop_duplicates() if len(values.columns) else values.head(1)
    both = build_design(terms, pd.concat([values, cells[values.columns]], ignore_index=True))
    seen, wanted = np.split(both.matrix.toarray(), [len(values)])
    implied = wanted @ np.linalg.pinv(seen) @ seen
    return np.asarray(np.isclose(implied, wanted, atol=1e-6 * np.abs(seen).max()).all(axis=1))
