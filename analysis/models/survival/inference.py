"""From cells and priors to the survival model's posterior."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats, Integers
from analysis.core.progress import Report
from analysis.core.spec import SamplingSpec
from analysis.inference.posterior import pool_posteriors
from analysis.models.survival.hazards.shapes import Drawing, Hazards, Shape
from analysis.models.survival.stays.cells import Cells
from analysis.models.survival.stays.keys import PROFILE, RISK
from analysis.models.survival.stays.table import Stays, with_exits
from analysis.regression.matrices import Matrix
from analysis.regression.mixed.inference import MixedFit, Reporting, sample_mixed
from analysis.regression.mixed.problem import MixedPriors

_KEPT_DRAWS = 100
# The latent vector, with a column for each draw.
Draws = np.typing.NDArray[np.float32]


@dataclass(frozen=True)
class Encoded:
    """Some profiles, whose cells are the rows of `design` from each of the `bounds`."""

    design: Matrix
    bounds: Integers
    drawing: Drawing

    def hazards(self, profiles: slice, draws: Draws) -> Hazards:
        """Of some consecutive profiles, all of one state."""
        effects, terms = np.split(draws, [self.design.shape[1]])
        cells = self.design[self.bounds[profiles.start] : self.bounds[profiles.stop]]
        predictor = np.ascontiguousarray((cells @ effects).T, float)
        shape = (draws.shape[1], profiles.stop - profiles.start, -1)
        return self.drawing(profiles, predictor.reshape(shape), np.asarray(terms, float))


@dataclass(frozen=True)
class Fitted:
    """`draws` are some evenly chosen ones, and `spreads` has a row of the same for each."""

    stays: Stays
    cells: Cells
    shape: Shape
    mixed: MixedFit
    draws: Draws
    spreads: Floats

    @cached_property
    def _cell_bounds(self) -> Integers:
        return np.searchsorted(self.cells.profile, np.arange(len(self.cells.profiles) + 1))

    def encode_stays(self, stays: Integers) -> Encoded:
        """Just as they were."""
        profiles = self.cells.stay_profile[stays]
        firsts, counts = self._cell_bounds[profiles], np.diff(self._cell_bounds)[profiles]
        bounds = np.r_[0, counts.cumsum()]
        design = self.cells.design(np.repeat(firsts - bounds[:-1], counts) + np.arange(bounds[-1]))
        table = self.cells.profiles.iloc[profiles].reset_index(drop=True)
        return Encoded(design.astype(np.float32), bounds, self.shape.encode(table))

    def encode(self, columns: pd.DataFrame, risks: pd.Series) -> Encoded:
        """Stays with any values of the columns."""
        profiles = self.stays.variables(columns.reset_index(drop=True))
        profiles = profiles.assign(**{RISK: risks.array})
        table = with_exits(profiles, self.stays.transitions)
        bounds = np.searchsorted(table[PROFILE], np.arange(len(profiles) + 1))
        design = self.cells.predictor.encode(table).astype(np.float32)
        return Encoded(design, bounds, self.shape.encode(profiles))


def infer(
    stays: Stays,
    cells: Cells,
    shape: Shape,
    priors: MixedPriors,
    spec: SamplingSpec,
    report: Report,
) -> Fitted:
    """Samples the model, reporting the fixed coefficients and what the shape lists."""
    names, listing, effects = cells.predictor.fixed.names, shape.listing(), cells.predictor.size
    reporting = Reporting(
        [("coefficient", name) for name in names] + listing.labels,
        lambda latent: np.concatenate([latent[: len(names)], listing.pick(latent[effects:])]),
        _KEPT_DRAWS,
    )
    mixed = sample_mixed(shape.problem(cells), priors, reporting, spec, report)
    return _with_draws(stays, cells, shape, mixed)


def pool(fits: list[Fitted]) -> Fitted:
    """Fits to several drawn sequences as one, whose own stays are those of the first."""
    each = [fit.mixed for fit in fits]
    latent, spreads = np.vstack([it.latent for it in each]), np.vstack([it.spreads for it in each])
    mixed = MixedFit(
        each[0].priors, pool_posteriors([it.posterior for it in each]), latent, spreads
    )
    return _with_draws(fits[0].stays, fits[0].cells, fits[0].shape, mixed)


def _with_draws(stays: Stays, cells: Cells, shape: Shape, mixed: MixedFit) -> Fitted:
    chosen = np.linspace(0, len(mixed.latent) - 1, min(4 * _KEPT_DRAWS, len(mixed.latent)))
    draws = np.ascontiguousarray(mixed.latent[chosen.astype(int)].T)
    return Fitted(stays, cells, shape, mixed, draws, mixed.spreads[chosen.astype(int)])
