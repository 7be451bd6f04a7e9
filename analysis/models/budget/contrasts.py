"""Differences in share between groups, and which of them survive the search."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logit

from analysis.core.arrays import Floats, Integers
from analysis.models.budget.estimates import Estimates, interval_around
from analysis.models.budget.grid import Grid
from analysis.regression.formulas import Formula, columns_of
from analysis.regression.mixed.predictor import names_in
from analysis.regression.study.judging import Judging
from analysis.regression.study.search import survive_search

_MOST_LEVELS_CONTRASTED = 12
_NAMES = ["variable", "level", "versus", "within"]


class _Pair(NamedTuple):
    """Two levels, and the cells of each that are alike in all else."""

    variable: str
    level: str
    versus: str
    within: str
    cells: Integers
    other_cells: Integers
    repeats_another: bool


def contrast_table(estimates: Estimates, formula: Formula, judging: Judging) -> pd.DataFrame:
    """The search is on the log odds, where the draws are about symmetric."""
    pairs = list(_pairs(formula, estimates.grid))
    if not pairs:
        return pd.DataFrame(columns=["state", *_NAMES, "difference", "lower", "upper"])

    def sides(values: Floats) -> Floats:
        """From (..., cells) to (2, ..., pairs)."""
        means = [
            [values[..., own].mean(axis=-1) for own in (pair.cells, pair.other_cells)]
            for pair in pairs
        ]
        return np.moveaxis(np.array(means), 0, -1)

    names = pd.DataFrame([pair[:4] for pair in pairs], columns=_NAMES).assign(
        searched=[
            judging.may_name(*pair[:3], _classes(pair[3], judging)) and not pair.repeats_another
            for pair in pairs
        ],
        replicates=[judging.replicates(*pair[:3], _classes(pair[3], judging)) for pair in pairs],
    )
    table = pd.DataFrame({"state": estimates.states}).merge(names, how="cross")
    shares, others = sides(estimates.draws).reshape(2, len(estimates.draws), -1)
    difference = np.subtract(*sides(estimates.shares)).ravel()
    table = table.assign(
        difference=difference,
        **interval_around(difference, shares - others),
        p_greater=(shares > others).mean(axis=0),
        clear=survive_search(logit(shares) - logit(others), table["searched"].to_numpy()),
        observed=np.subtract(*sides(estimates.observed)).ravel(),
        misfit=sides(estimates.misfit.astype(float)).any(axis=0).ravel(),
    )
    numbers = ["difference", "lower", "upper", "p_greater"]
    return table[
        ["state", *_NAMES, *numbers, "searched", "clear", "replicates", "observed", "misfit"]
    ]


def _pairs(formula: Formula, cells: Grid) -> Iterator[_Pair]:
    """Averaged over all else, and within each level of an interaction."""
    grid = cells.levels
    for variable in grid:
        # One slope is one question, which the number's highest and lowest levels stand for.
        forms = names_in(
            [tuple(it for it in term if it.column == variable) for term in formula.terms]
        )
        is_slope = len(forms) == 1 and cells.values[forms[0]].dtype.kind == "f"
        partners = columns_of(term for term in formula.terms if variable in columns_of([term]))
        strata = {"all": grid} | {
            f"{other}={level}": part
            for other in grid.columns.drop(variable)
            if other in partners
            for level, part in grid.groupby(other, sort=False)
        }
        levels, others = list(grid[variable].unique()), list(grid.columns.drop(variable))
        pairs = list(itertools.combinations(levels, 2))
        if len(levels) > _MOST_LEVELS_CONTRASTED:
            pairs = pairs[: len(levels) - 1]
        for (versus, level), (within, part) in itertools.product(pairs, strata.items()):
            these, those = (part[part[variable] == it] for it in (level, versus))
            if others:
                keys, other_keys = (pd.MultiIndex.from_frame(it[others]) for it in (these, those))
                these, those = these[keys.isin(other_keys)], those[other_keys.isin(keys)]
            if len(these) and len(those):
                repeats = is_slope and (versus, level) != (levels[0], levels[-1])
                sides = these.index.to_numpy(), those.index.to_numpy()
                yield _Pair(variable, level, versus, within, *sides, repeats)


def _classes(within: str, judging: Judging) -> dict[str, str]:
    """From such as sex=f."""
    treatments = judging.design.treatments.items()
    names = [name for name, it in treatments if within.startswith(f"{name}=") and not it.is_number]
    return {name: within.removeprefix(f"{name}=") for name in names}
