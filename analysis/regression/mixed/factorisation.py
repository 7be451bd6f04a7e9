"""The curvature of a model with frailties, factored block by block.

Groupings with few levels come first, then the coefficients, then groupings with many levels. Each
block's M and C are its own curvature and its coupling to earlier blocks, once the later blocks
are integrated out. They leave out the block's own frailty prior, which can then be changed freely.
"""

import itertools
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse

from analysis.core.arrays import Floats, Integers
from analysis.regression.matrices import Matrix
from analysis.regression.mixed.problem import Variance

# Groupings are factored exactly until they have this many levels in all; larger ones as diagonal.
_DENSE_LEVELS, _DENSE_LEVELS_OF_A_TERM = 700, 150
_DRAWS = 32
# A column or a matrix is full if this share of its cells are.
_FULL = 0.1
_FEWEST_FOR_DENSE, _MOST_DENSE = 50_000, 30_000_000


@dataclass(frozen=True)
class Block:
    """vectors' M vectors = diag(values), and `coupling` is vectors' C. No `vectors` is identity."""

    span: slice
    grouping: int | None
    prior_precision: float
    values: Floats
    vectors: Floats | None
    coupling: Floats | Matrix

    def rotate(self, x: Floats) -> Floats:
        return x if self.vectors is None else self.vectors.T @ x

    def unrotate(self, y: Floats) -> Floats:
        return y if self.vectors is None else self.vectors @ y


class Factorisation:
    def __init__(
        self, curvature: scipy.sparse.csr_array, variances: list[Variance], log_sds: Floats
    ) -> None:
        """`curvature` includes the coefficients' priors, but not the frailties'."""
        self.log_sds = log_sds
        self._members = [np.arange(each.span.start, each.span.stop) for each in variances]
        by_size = sorted(range(len(variances)), key=lambda at: variances[at].term_size)
        totals = np.cumsum([len(self._members[at]) for at in by_size])
        sizes = np.array([variances[at].term_size for at in by_size])
        dense = int(np.sum((totals <= _DENSE_LEVELS) & (sizes <= _DENSE_LEVELS_OF_A_TERM)))
        few, many = by_size[:dense], by_size[dense:]
        fixed = np.setdiff1d(np.arange(curvature.shape[0]), np.concatenate([[], *self._members]))
        self.order: Integers = np.concatenate(
            [*(self._members[at] for at in few), fixed, *(self._members[at] for at in many)]
        )

        remaining = curvature[self.order][:, self.order]
        self.blocks: list[Block] = []
        # The effects in a pool never meet in one row of the data, so they can go at once.
        for _, pool in itertools.groupby(reversed(many), lambda at: variances[at].pool or at):
            if scipy.sparse.issparse(remaining) and remaining.nnz > _FULL * remaining.shape[0] ** 2:
                remaining = remaining.toarray()
            remaining = self._eliminate_diagonal(remaining, list(pool)[::-1])
        remaining = remaining.toarray() if scipy.sparse.issparse(remaining) else remaining
        remaining = self._eliminate_dense(remaining, len(fixed), None)
        for at in reversed(few):
            remaining = self._eliminate_dense(remaining, len(self._members[at]), at)

    def _eliminate_dense(self, matrix: Floats, size: int, grouping: int | None) -> Floats:
        span = slice(len(matrix) - size, len(matrix))
        own, earlier = matrix[span, span], matrix[: span.start, : span.start]
        prior = 0.0 if grouping is None else float(np.exp(-2 * self.log_sds[grouping]))
        # Coefficients come in any units, which eigh would resolve only roughly.
        units = np.sqrt(own.diagonal()) if grouping is None else np.ones(size)
        values, vectors = np.linalg.eigh(own / np.outer(units, units))
        values = np.maximum(values, 1e-13 if grouping is None else 0)
        vectors = vectors / units[:, None]
        coupling = vectors.T @ matrix[span, : span.start]
        earlier -= coupling.T / (values + prior) @ coupling
        self.blocks.insert(0, Block(span, grouping, prior, values, vectors, coupling))
        return earlier

    def _eliminate_diagonal(self, matrix: Matrix | Floats, groupings: list[int]) -> Matrix | Floats:
        sizes = [len(self._members[at]) for at in groupings]
        start, priors = matrix.shape[0] - sum(sizes), np.exp(-2 * self.log_sds[groupings])
        own, coupling = Matrix(matrix[start:, start:]), Matrix(matrix[start:, :start])
        values, ends = np.maximum(own.diagonal(), 0), np.cumsum([0, *sizes])
        blocks = []
        for at, prior, first, end in zip(groupings, priors, ends, ends[1:], strict=False):
            span, rows = slice(start + first, start + end), slice(first, end)
            blocks.append(Block(span, at, prior, values[rows], None, coupling[rows]))
        self.blocks[:0] = blocks
        precisions = values + np.repeat(priors, sizes)
        # Unlike Schur's complement, this stays positive where `own` is not truly diagonal.
        between_levels = own - scipy.sparse.diags_array(values)
        if isinstance(matrix, np.ndarray):
            gain = matrix[start:, :start] / precisions[:, None]
            matrix[:start, :start] += gain.T @ (between_levels @ gain - matrix[start:, :start])
            return matrix[:start, :start]
        reduced = matrix[:start, :start] - _gram(
            scipy.sparse.diags_array(precisions**-0.5) @ coupling
        )
        if between_levels.nnz:
            gain = scipy.sparse.diags_array(1 / precisions) @ coupling
            reduced += gain.T.tocsr() @ (between_levels @ gain)
        return reduced.tocsr()

    @cached_property
    def simulated(self) -> tuple[Floats, Floats]:
        """From a few draws of the normal approximation: variances of the latent values, in order.

        And for each block's rotated values, the variance that earlier blocks add to 1 / (M + p).
        """
        draws = np.random.default_rng(0).standard_normal((len(self.order), _DRAWS))
        added = np.empty(len(draws))
        for block in self.blocks:
            precision = (block.values + block.prior_precision)[:, None]
            moved = block.coupling @ draws[: block.coupling.shape[1]] / precision
            added[block.span] = (moved**2).mean(axis=1)
            draws[block.span] = block.unrotate(draws[block.span] / np.sqrt(precision) - moved)
        return (draws**2).mean(axis=1), added

    def solve(self, gradient: Floats) -> Floats:
        """The Newton step for a gradient."""
        pull = gradient[self.order]
        for block in reversed(self.blocks):
            pull[block.span] = own = block.rotate(pull[block.span])
            earlier = slice(block.coupling.shape[1])
            pull[earlier] -= block.coupling.T @ (own / (block.values + block.prior_precision))
        for block in self.blocks:
            own = pull[block.span] - block.coupling @ pull[: block.coupling.shape[1]]
            pull[block.span] = block.unrotate(own / (block.values + block.prior_precision))
        step = np.empty_like(pull)
        step[self.order] = pull
        return step


def _gram(matrix: Matrix) -> Matrix:
    """matrix' matrix. The columns that many rows have are multiplied far faster as dense ones."""
    is_full = np.bincount(matrix.indices, minlength=matrix.shape[1]) > _FULL * matrix.shape[0]
    if matrix.nnz < _FEWEST_FOR_DENSE or is_full.sum() * matrix.shape[0] > _MOST_DENSE:
        return matrix.T @ matrix
    dense, sparse = matrix[:, is_full].toarray(), matrix[:, ~is_full]
    mixed, whole = sparse.T @ dense, scipy.sparse.eye_array(len(is_full), format="csr")
    full, others = whole[is_full], whole[~is_full]
    # The full columns' rows, with half of what their transpose has too.
    rows = np.empty((dense.shape[1], len(is_full)))
    rows[:, is_full], rows[:, ~is_full] = dense.T @ dense / 2, mixed.T
    half, sparse = full.T.tocsr() @ Matrix(rows), sparse @ others
    return half + half.T + sparse.T.tocsr() @ sparse
