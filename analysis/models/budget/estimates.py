"""The population's shares in each group, from the states' models, beside the animals' own."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats, Integers
from analysis.core.intervals import TAIL
from analysis.models.budget.grid import Grid
from analysis.models.budget.prediction import population_shares
from analysis.models.budget.share_model import ShareFit
from analysis.models.budget.units import Units

_DRAWS_FOR_CHECKS = 100
_ROUNDS = 50
# A model misses an observed mean by over this much of it, and over this share of the time...
_RELATIVE_GAP, _LEAST_GAP = 0.1, 0.005
# ...and by over this much of the way to its interval's end.
_OF_THE_INTERVAL = 0.5


@dataclass(frozen=True)
class Estimates:
    """`draws` has shape (draws, states, cells), and the other arrays (states, cells).

    `observed` is the mean of the animals' own shares. Where units only lie near their cell's
    numbers, it is the estimate plus what the model misses of those units.
    """

    grid: Grid
    states: list[str]
    draws: Floats
    shares: Floats
    observed: Floats
    misfit: np.typing.NDArray[np.bool_]

    def table(self) -> pd.DataFrame:
        keys = pd.MultiIndex.from_product([self.states, self.grid.names], names=["state", "group"])
        return keys.to_frame(index=False).assign(
            share=self.shares.ravel(),
            **interval_around(self.shares, self.draws),
            observed=self.observed.ravel(),
            misfit=self.misfit.ravel(),
        )


def interval_around(centres: Floats, draws: Floats) -> dict[str, Floats]:
    """The 95% interval over the draws' first axis, widened to hold the centres, and flattened."""
    lower, upper = np.quantile(draws, [TAIL, 1 - TAIL], axis=0)
    return {
        "lower": np.minimum(lower, centres).ravel(),
        "upper": np.maximum(upper, centres).ravel(),
    }


def estimate_shares(fits: dict[str, ShareFit], units: Units, grid: Grid) -> Estimates:
    """A state that has no model keeps its observed share."""
    observed = _mean_of_animals(units, grid, units.shares)
    modelled = np.isin(units.states, list(fits))
    each = [population_shares(fit, grid.values) for fit in fits.values()]
    count = min(map(len, each))
    draws = np.stack([it[np.linspace(0, len(it) - 1, count).astype(int)] for it in each], axis=1)
    lower, medians, upper = np.quantile(draws, [TAIL, 0.5, 1 - TAIL], axis=0)
    totals, observed = 1 - np.nansum(observed[~modelled], axis=0), observed[modelled]
    if not grid.exact:
        expected = _mean_of_animals(units, grid, _expected_of_units(fits))
        observed = np.clip(medians + observed - expected, 0, 1)
    shares = _calibrated(medians, observed, totals)
    reach = np.where(observed > shares, upper - shares, shares - lower)
    allowed = np.maximum(_RELATIVE_GAP * np.minimum(observed, 1 - observed), _LEAST_GAP)
    misfit = np.abs(observed - shares) > np.maximum(allowed, _OF_THE_INTERVAL * reach)
    misfit |= np.maximum(lower - observed, observed - upper) > _LEAST_GAP
    return Estimates(grid, list(fits), draws, shares, observed, misfit)


def rare_estimates(units: Units, grid: Grid, rare: list[str]) -> pd.DataFrame:
    """Rows for the states that have no model: what was observed, with no interval."""
    shares = _mean_of_animals(units, grid, units.shares)[np.isin(units.states, rare)].ravel()
    keys = pd.MultiIndex.from_product([rare, grid.names], names=["state", "group"])
    return keys.to_frame(index=False).assign(
        share=np.nan_to_num(shares), observed=shares, misfit=False
    )


def own_shares(units: Units, grid: Grid) -> pd.DataFrame:
    """Each animal's share in each group. Where animals are compared, each of its units'."""
    rows, owners = _owners(units, grid, each_unit="animal" in grid.levels)
    shares = _means_by(owners, units.shares[rows], units.lengths[rows])
    firsts = rows[np.unique(owners, return_index=True)[1]]
    keys = {
        "group": np.take(grid.names, grid.nearest[firsts]),
        "animal": units.table["animal"].to_numpy()[firsts],
    }
    parts = [
        pd.DataFrame({"state": state, **keys, "share": own})
        for state, own in zip(units.states, shares.T, strict=True)
    ]
    return pd.concat(parts, ignore_index=True)


def _calibrated(medians: Floats, observed: Floats, totals: Floats) -> Floats:
    """Raked, so that each cell has its total and each state, over all cells, its observed mean.

    A rare state's mean lies in the tail of its random effects, of which few levels say little. So
    the data give each state's level, and the model the differences between groups. Draws are left
    alone: the states' models see the same data, which making each draw add up would count twice.
    """
    seen, shares = ~np.isnan(observed[0]), medians
    wanted = np.maximum(observed[:, seen].sum(axis=1, keepdims=True), 1e-12)
    for _ in range(_ROUNDS):
        shares = shares * wanted / shares[:, seen].sum(axis=1, keepdims=True)
        shares = shares * totals / shares.sum(axis=0)
    return shares


def _expected_of_units(fits: dict[str, ShareFit]) -> Floats:
    """The population's shares at each unit's own values, with shape (units, states)."""
    medians = [
        np.median(population_shares(fit, fit.design.table, _DRAWS_FOR_CHECKS), axis=0)
        for fit in fits.values()
    ]
    return np.transpose(medians)


def _owners(units: Units, grid: Grid, each_unit: bool = False) -> tuple[Integers, Integers]:
    """The units that have a cell, and a number for each one's animal within its cell."""
    rows = np.flatnonzero(grid.nearest >= 0)
    animals = rows if each_unit else pd.factorize(units.table["animal"])[0][rows]
    return rows, np.unique(grid.nearest[rows] * len(units.table) + animals, return_inverse=True)[1]


def _means_by(codes: Integers, values: Floats, weights: Floats) -> Floats:
    sums = pd.DataFrame(values * weights[:, None]).groupby(codes).sum().to_numpy()
    return np.asarray(sums / np.bincount(codes, weights)[:, None])


def _mean_of_animals(units: Units, grid: Grid, shares: Floats) -> Floats:
    """With shape (states, cells), from `shares` of shape (units, states). NaN in an empty cell."""
    rows, owners = _owners(units, grid)
    own = pd.DataFrame(_means_by(owners, shares[rows], units.lengths[rows]))
    cells = grid.nearest[rows[np.unique(owners, return_index=True)[1]]]
    return np.asarray(own.groupby(cells).mean().reindex(grid.levels.index).T)
