"""The collapsed likelihood of competing exits whose hazards are constant within bins of time.

In bin b, a cell's hazard is exp(-predictor + w_b + v_b), where w is the curve of its exit and v
that of its profile's class. A cell thus needs only its profile's time at risk in each bin, and the
events need only their counts. Stays of zero and minimum bouts are treated as in the Weibull's.
"""

from typing import NamedTuple, cast

import numpy as np
import scipy.sparse

from analysis.core.arrays import Floats, Integers
from analysis.inference.kernels import kernel, vector_exp
from analysis.inference.sparse import Rows, add_transposed, multiply, to_rows
from analysis.models.survival.hazards.free.baselines import BINS, CURVES, Baseline
from analysis.models.survival.hazards.free.terms import Terms
from analysis.models.survival.stays.cells import Cells
from analysis.models.survival.stays.keys import RISK
from analysis.regression.matrices import Matrix, indicators

_CELLS_AT_ONCE = 100_000


class _Packed(NamedTuple):
    """There is a curve for each transition and then each class. `by_events` is constant.

    A cell's predictor is the sum of two of the `rows`. A profile's cells begin at its bound. Each
    of the shape's values adds a multiple of a row of `bases` to one *piece*, and `pieces` says of
    which ones each curve is the sum.
    """

    rows: Rows
    exit_row: Integers
    profile_row: Integers
    cell_bounds: Integers
    exit_curve: Integers
    profile_curve: Integers
    piece: Integers
    basis: Integers
    pieces: Rows
    bases: Floats
    exposures_s: Floats
    by_events: Floats


class FreeLikelihood:
    """The effects, then the shape's, to the log-likelihood and its gradient."""

    def __init__(self, cells: Cells, terms: Terms, baselines: dict[str, Baseline]) -> None:
        own_class, class_risks, of_classes = terms.encode_profiles(cells.profiles)
        names = list(baselines)
        risks = np.array([names.index(it) for it in [*terms.exits[RISK], *class_risks]])
        curves = np.array([cells.transition, len(terms.exits) + own_class[cells.profile]])
        bases = np.array([each.curves for each in baselines.values()])
        shape = scipy.sparse.vstack([terms.encode_exits(), of_classes], format="csr")
        exposures_s, bins = _exposures(cells, baselines)

        ended, events = cells.taken >= 0, np.zeros((len(risks), BINS))
        np.add.at(events, (curves[:, cells.taken[ended]], bins[ended]), 1)
        self._design = cells.design()
        by_curves = np.einsum("ckb,cb->ck", bases[risks], events).ravel()
        (piece, basis), entries = terms.effects(), shape.tocoo()
        curve, value = entries.row // CURVES, entries.col
        basis[value] = risks[curve] * CURVES + entries.row % CURVES
        pieces = Matrix((entries.data, (curve, piece[value])), (len(risks), piece.max() + 1))
        self._packed = _Packed(
            to_rows(scipy.sparse.vstack([cells.by_exit.rows, cells.by_profile.rows])),
            cells.by_exit.index.astype(np.uint32),
            (cells.by_profile.index + cells.by_exit.rows.shape[0]).astype(np.uint32),
            np.searchsorted(cells.profile, np.arange(len(own_class) + 1)).astype(np.uint32),
            cells.transition.astype(np.uint32),
            (len(terms.exits) + own_class).astype(np.uint32),
            piece.astype(np.uint32),
            basis.astype(np.uint32),
            to_rows(pieces),
            bases.reshape(-1, BINS),
            exposures_s,
            np.r_[-cells.events @ self._design, by_curves @ shape],
        )
        # Numba tells the type of a plain tuple much faster.
        self._fields = cast(_Packed, tuple(self._packed))
        self._profile, self._shape, self._curves = cells.profile, shape, curves
        self._bases, self._risks = bases, risks

    def __call__(self, latent: Floats) -> tuple[float, Floats]:
        return _evaluate(latent, self._fields)

    def likelihood_near(self, latent: Floats) -> "FreeLikelihood":
        return self

    def curvature(self, latent: Floats) -> Matrix:
        """Exact: over cells and bins, the expected events times the log hazard's slopes squared."""
        packed, (effects, shape) = self._packed, np.split(latent, [self._design.shape[1]])
        bases, coefficients = self._bases, (self._shape @ shape).reshape(-1, CURVES)
        factors = np.exp(np.einsum("ck,ckb->cb", coefficients, bases[self._risks]))
        expected = packed.exposures_s[self._profile] * factors[self._curves].prod(axis=0)
        expected *= np.exp(-self._design @ effects)[:, None]

        # Cells of one transition and class are a kind, and share their curve.
        count = len(self._risks)
        pairs, kind = np.unique(self._curves[0] * count + self._curves[1], return_inverse=True)
        kinds = np.array(np.divmod(pairs, count))
        of_kind, risk = indicators(kind, kinds.shape[1]), self._risks[kinds[0]]
        rows = [(it[:, None] * CURVES + np.arange(CURVES)).ravel() for it in kinds]
        to_kinds = self._shape[rows[0]] + self._shape[rows[1]]
        seconds = (bases[risk] * (of_kind.T @ expected)[:, None]) @ bases[risk].swapaxes(1, 2)
        diagonal = np.arange(len(seconds) + 1)
        seconds = Matrix(scipy.sparse.bsr_array((seconds, diagonal[:-1], diagonal)))
        firsts = np.empty((len(kind), 1, CURVES))
        for at, basis in enumerate(bases):
            own = risk[kind] == at
            firsts[own, 0] = expected[own] @ basis.T
        layout = (firsts, kind, np.arange(len(kind) + 1))
        mixed = -(self._design.T @ Matrix(scipy.sparse.bsr_array(layout))) @ to_kinds
        plain = self._design.T @ scipy.sparse.diags_array(expected.sum(axis=1)) @ self._design
        # SciPy joins blocks many times faster if all are compressed by rows.
        blocks = [[plain, mixed], [mixed.T, to_kinds.T @ seconds @ to_kinds]]
        return scipy.sparse.block_array([list(map(Matrix, row)) for row in blocks], format="csr")


def _exposures(cells: Cells, baselines: dict[str, Baseline]) -> tuple[Floats, Integers]:
    """Each profile's seconds at risk in each bin, and the bin of each of the cells' times."""
    owners = np.repeat(np.arange(len(cells.profiles)), np.diff(cells.stay_bounds))
    exposures_s, times_s = np.zeros((len(cells.profiles), BINS)), np.exp(cells.log_times)
    bins = np.empty(len(owners), dtype=int)
    for risk, baseline in baselines.items():
        own = np.flatnonzero((cells.profiles[RISK] == risk).to_numpy()[owners])
        # A stay of zero stands at the clock's tick, and ended at some time before it.
        bins[own] = baseline.bin_of(times_s[own] * np.where(cells.weights[own] == 0.5, 0.5, 1))
        for some in np.array_split(own, len(own) // _CELLS_AT_ONCE + 1):
            spent_s = baseline.time_in_bins_s(times_s[some]) * cells.weights[some, None]
            exposures_s += indicators(owners[some], len(exposures_s)).T @ spent_s
    return np.maximum(exposures_s, 0), bins


@kernel
def _evaluate(latent: Floats, fields: _Packed) -> tuple[float, Floats]:
    """by_events . latent, less the sum over cells and bins of the hazard times the time at risk."""
    data = _Packed(*fields)
    # With a constant here, the loops would be unrolled, and not vectorised.
    bins = data.bases.shape[1]
    (bounds, members, _), first = data.pieces, len(latent) - len(data.piece)
    pieces = np.zeros((data.piece[-1] + 1, bins))
    for at in range(len(data.piece)):
        size, piece, basis = latent[first + at], data.piece[at], data.basis[at]
        for time in range(bins):
            pieces[piece, time] += size * data.bases[basis, time]
    factors, by_factors = np.zeros((len(bounds) - 1, bins)), np.zeros((len(bounds) - 1, bins))
    for curve in range(len(factors)):
        for member in range(bounds[curve], bounds[curve + 1]):
            for time in range(bins):
                factors[curve, time] += pieces[members[member], time]
    flat = factors.ravel()
    for at in range(len(flat)):
        flat[at] = vector_exp(flat[at])

    row_values = multiply(data.rows, latent, 0, len(data.rows[0]) - 1)
    rates, by_rows = np.empty(len(data.exit_row)), np.zeros(len(row_values))
    for cell in range(len(rates)):
        rates[cell] = -row_values[data.exit_row[cell]] - row_values[data.profile_row[cell]]
    for cell in range(len(rates)):
        rates[cell] = vector_exp(rates[cell])
    value, at_risk, leaving = 0.0, np.empty(bins), np.empty(bins)
    exposures_s, cell_bounds, exit_curve = data.exposures_s, data.cell_bounds, data.exit_curve
    exit_row, profile_row = data.exit_row, data.profile_row
    for profile, own in enumerate(data.profile_curve):
        for time in range(bins):
            at_risk[time], leaving[time] = exposures_s[profile, time] * factors[own, time], 0.0
        for cell in range(cell_bounds[profile], cell_bounds[profile + 1]):
            way, rate, expected = exit_curve[cell], rates[cell], 0.0
            for time in range(bins):
                events = rate * at_risk[time] * factors[way, time]
                by_factors[way, time] -= events
                leaving[time] += events
                expected += events
            value -= expected
            by_rows[exit_row[cell]] += expected
            by_rows[profile_row[cell]] += expected
        for time in range(bins):
            by_factors[own, time] -= leaving[time]

    gradient = data.by_events.copy()
    for at in range(len(latent)):
        value += gradient[at] * latent[at]
    add_transposed(gradient, data.rows, by_rows, 0)
    pieces.fill(0.0)
    for curve in range(len(factors)):
        for member in range(bounds[curve], bounds[curve + 1]):
            for time in range(bins):
                pieces[members[member], time] += by_factors[curve, time]
    for at in range(len(data.piece)):
        slope, piece, basis = 0.0, data.piece[at], data.basis[at]
        for time in range(bins):
            slope += pieces[piece, time] * data.bases[basis, time]
        gradient[first + at] += slope
    return value, gradient
