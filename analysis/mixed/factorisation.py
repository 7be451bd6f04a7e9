"""The curvature of a model with frailties, factored block by block.

Groupings with few levels come first, then the coefficients, then groupings with many levels. Each
block's M and C are its own curvature and its coupling to earlier blocks, once the later blocks
are integrated out. They leave out the block's own frailty prior, which can then be changed freely.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse

from analysis.arrays import Floats, Integers
from analysis.mixed.problem import Variance

# Groupings are factored exactly until they have this many levels in all; larger ones as diagonal.
_DENSE_LEVELS = 700


@dataclass(frozen=True)
class Block:
    """vectors' M vectors = diag(values), and `coupling` is vectors' C."""

    span: slice
    grouping: int | None
    prior_precision: float
    values: Floats
    vectors: Any
    coupling: Any


class Factorisation:
    def __init__(
        self, curvature: scipy.sparse.csr_array, variances: list[Variance], log_sds: Floats
    ) -> None:
        """`curvature` includes the coefficients' priors, but not the frailties'."""
        self.log_sds = log_sds
        members = [np.arange(each.span.start, each.span.stop) for each in variances]
        by_size = sorted(range(len(members)), key=lambda at: variances[at].term_size)
        totals = np.cumsum([len(members[at]) for at in by_size])
        sizes = np.array([variances[at].term_size for at in by_size])
        dense = int(np.sum((totals <= _DENSE_LEVELS) & (sizes <= _DENSE_LEVELS / 2)))
        fixed = np.setdiff1d(np.arange(curvature.shape[0]), np.concatenate([[], *members]))
        sequence: list[int | None] = [*by_size[:dense], None, *by_size[dense:]]
        parts = [fixed if grouping is None else members[grouping] for grouping in sequence]
        self.order: Integers = np.concatenate(parts)

        remaining = curvature[self.order][:, self.order]
        self.blocks: list[Block] = []
        for position in reversed(range(len(sequence))):
            if position == dense:
                remaining = remaining.toarray()
            start = remaining.shape[0] - len(parts[position])
            block, remaining = self._eliminate(remaining, start, sequence[position])
            self.blocks.insert(0, block)

    def _eliminate(self, matrix: Any, start: int, grouping: int | None) -> tuple[Block, Any]:
        span = slice(start, matrix.shape[0])
        own, coupling, earlier = matrix[span, span], matrix[span, :start], matrix[:start, :start]
        prior = 0.0 if grouping is None else float(np.exp(-2 * self.log_sds[grouping]))
        if isinstance(matrix, np.ndarray):
            # Coefficients come in any units, which eigh would resolve only roughly.
            units = np.sqrt(own.diagonal()) if grouping is None else np.ones(len(own))
            values, vectors = np.linalg.eigh(own / np.outer(units, units))
            values = np.maximum(values, 1e-13 if grouping is None else 0)
            vectors = vectors / units[:, None]
            coupling = vectors.T @ coupling
            reduced = earlier - coupling.T / (values + prior) @ coupling
        else:
            values, vectors = np.maximum(own.diagonal(), 0), scipy.sparse.eye_array(own.shape[0])
            gain = scipy.sparse.diags_array(1 / (values + prior)) @ coupling
            # Unlike Schur's complement, this stays positive where `own` is not truly diagonal.
            between_levels = own - scipy.sparse.diags_array(values)
            reduced = (earlier - coupling.T @ gain + gain.T @ between_levels @ gain).tocsr()
        return Block(span, grouping, prior, values, vectors, coupling), reduced

    def solve(self, gradient: Floats) -> Floats:
        """The Newton step for a gradient."""
        pull = gradient[self.order]
        for block in reversed(self.blocks):
            pull[block.span] = own = block.vectors.T @ pull[block.span]
            pull[: block.span.start] -= block.coupling.T @ (
                own / (block.values + block.prior_precision)
            )
        for block in self.blocks:
            own = pull[block.span] - block.coupling @ pull[: block.span.start]
            pull[block.span] = block.vectors @ (own / (block.values + block.prior_precision))
        step = np.empty_like(pull)
        step[self.order] = pull
        return step
