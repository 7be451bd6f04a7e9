"""What a model of shares says: estimates for each group, and contrasts."""

import itertools
from collections.abc import Iterator

import numpy as np
import pandas as pd
import scipy.special

from analysis.arrays import Floats
from analysis.budgets.share_model import ShareFit
from analysis.design import build_design
from analysis.formulas import Formula
from analysis.intervals import median_and_interval
from analysis.variables import in_natural_order
from tracks import InputError

_MOST_CELLS = 5000
_MOST_LEVELS_CONTRASTED = 12


def _levels(column: pd.Series) -> list[object]:
    return (
        sorted(column.unique())
        if column.dtype.kind == "f"
        else [*in_natural_order(column.unique())]
    )


def _grid(formula: Formula, fit: ShareFit) -> tuple[pd.DataFrame, Floats]:
    """Every combination of the variables that the data can speak of, and draws of its share.

    A number takes its three quartiles. Random effects are zero: the share is a typical unit's.
    """
    values = fit.design.values
    axes = {
        name: column.quantile([0.25, 0.5, 0.75]).unique()
        if column.dtype.kind == "f" and column.nunique() > 3
        else _levels(column)
        for name, column in values.items()
    }
    if np.prod([len(axis) for axis in axes.values()]) > _MOST_CELLS:
        raise InputError(f"The formula's factors make over {_MOST_CELLS:,} groups. Simplify it.")
    grid = pd.DataFrame(list(itertools.product(*axes.values())), columns=list(axes)).astype(
        values.dtypes
    )
    both = build_design(formula.terms, pd.concat([values, grid], ignore_index=True))
    seen, wanted = np.split(both.matrix.toarray(), [len(values)])
    # A combination with no data has an estimate only if the formula's terms imply one.
    weights = np.linalg.lstsq(seen.T, wanted.T)[0].T
    estimable = np.isclose(weights @ seen, wanted, atol=1e-6 * np.abs(seen).max()).all(axis=1)
    rows = weights[estimable] @ fit.design.predictor.fixed.encode(values)
    shares = scipy.special.expit(fit.mixed.posterior.of("coefficient") @ rows.T)
    return grid[estimable].map(lambda it: it if isinstance(it, str) else f"{it:.6g}").reset_index(
        drop=True
    ), shares


def estimates_and_contrasts(formula: Formula, fit: ShareFit) -> tuple[pd.DataFrame, pd.DataFrame]:
    grid, shares = _grid(formula, fit)
    names = [
        ", ".join(f"{name}={level}" for name, level in row.items()) or "all"
        for _, row in grid.iterrows()
    ]
    estimates = pd.DataFrame({"group": names, **median_and_interval(shares, "share")})
    rows = []
    for variable, within, first, second, difference in _differences(formula, grid, shares):
        interval = {
            name: float(value[0])
            for name, value in median_and_interval(difference[:, None], "difference").items()
        }
        names_ = {"variable": variable, "level": first, "versus": second, "within": within}
        rows.append(names_ | interval | {"p_greater": float((difference > 0).mean())})
    columns = ["variable", "level", "versus", "within", "difference", "lower", "upper", "p_greater"]
    return estimates, pd.DataFrame(rows, columns=columns)


def _differences(
    formula: Formula, grid: pd.DataFrame, shares: Floats
) -> Iterator[tuple[str, str, str, str, Floats]]:
    """Between two levels: averaged over all else, and within each level of an interaction."""
    for variable in grid:
        partners = {
            str(each) for term in formula.terms if variable in map(str, term) for each in term
        }
        strata = {"all": grid} | {
            f"{other}={level}": part
            for other in grid.columns.drop(variable)
            if other in partners
            for level, part in grid.groupby(other, sort=False)
        }
        levels, others = list(grid[variable].unique()), list(grid.columns.drop(variable))
        pairs = list(itertools.combinations(levels, 2))
        for second, first in (
            pairs if len(levels) <= _MOST_LEVELS_CONTRASTED else pairs[: len(levels) - 1]
        ):
            for within, part in strata.items():
                sides = [
                    part[part[variable] == level].rename_axis("|cell").reset_index()
                    for level in (first, second)
                ]
                alike = (
                    sides[0].merge(sides[1], on=others)
                    if others
                    else sides[0].merge(sides[1], how="cross")
                )
                if len(alike):
                    difference = shares[:, alike["|cell_x"]] - shares[:, alike["|cell_y"]]
                    yield variable, within, first, second, difference.mean(axis=1)
