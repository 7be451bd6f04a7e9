"""Coordinates in which a model with frailties is about standard normal, whatever their SDs.

Near its mode the posterior of the latent vector x (effects and shape coefficients) is about
Gaussian, with precision H + D(sd). It is factored block by block, groupings with few levels first:

    x_b = mode_b + (M_b + I / sd_b^2)^-1 (pull_b - C_b (x - mode)_earlier) + (M_b + I / sd_b^2)^-1/2 z_b

M_b and C_b are H's blocks once the later blocks are integrated out, and pull_b is how the block's
prior has changed since the mode was found. Levels with much data thus come out centred, those with
little come out non-centred, and no ridge is left between intercepts and frailties. The map is
one to one for any SDs, so the approximations cost some speed but never accuracy.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse

from analysis.arrays import Floats, Integers

# Groupings are factored exactly until they have this many levels in all; larger ones as diagonal.
_DENSE_LEVELS = 700


@dataclass(frozen=True)
class Block:
    """M = vectors diag(values) vectors', and `coupling` is vectors' C. None is the identity."""

    span: slice
    grouping: int | None
    values: Floats
    vectors: Floats | None
    coupling: Any
    coupling_transposed: Any

    def rotate(self, x: Floats) -> Floats:
        return x if self.vectors is None else x @ self.vectors

    def unrotate(self, x: Floats) -> Floats:
        return x if self.vectors is None else self.vectors @ x

    def prior_precision(self, log_sds: Floats) -> float:
        return 0.0 if self.grouping is None else float(np.exp(-2 * log_sds[self.grouping]))


class Factorisation:
    """The blocks of H, which includes the coefficients' priors but not the frailties'."""

    def __init__(
        self, curvature: scipy.sparse.csr_array, groupings: list[slice], log_sds: Floats
    ) -> None:
        self.log_sds = log_sds
        members = [np.arange(levels.start, levels.stop) for levels in groupings]
        by_size = sorted(range(len(members)), key=lambda grouping: len(members[grouping]))
        dense = int(np.sum(np.cumsum([len(members[each]) for each in by_size]) <= _DENSE_LEVELS))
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
        prior = 0.0 if grouping is None else np.exp(-2 * self.log_sds[grouping])
        if isinstance(matrix, np.ndarray):
            # Coefficients come in any units, which eigh would resolve only roughly.
            units = np.sqrt(own.diagonal()) if grouping is None else np.ones(len(own))
            values, vectors = np.linalg.eigh(own / np.outer(units, units))
            values = np.maximum(values, 1e-13 if grouping is None else 0)
            vectors = vectors / units[:, None]
            coupling = vectors.T @ coupling
            block = Block(span, grouping, values, vectors, coupling, coupling.T)
            return block, earlier - coupling.T / (values + prior) @ coupling

        values = np.maximum(own.diagonal(), 0)
        gain = scipy.sparse.diags_array(1 / (values + prior)) @ coupling
        # Unlike Schur's complement, this form stays positive where `own` is not truly diagonal.
        between_levels = own - scipy.sparse.diags_array(values)
        reduced = earlier - coupling.T @ gain + gain.T @ between_levels @ gain
        block = Block(span, grouping, values, None, coupling, coupling.T.tocsr())
        return block, reduced.tocsr()

    def solve(self, gradient: Floats) -> Floats:
        """(H + D)^-1 gradient: a Newton step."""
        pull = gradient[self.order]
        for block in reversed(self.blocks):
            pull[block.span] = block.rotate(pull[block.span])
            precision = block.values + block.prior_precision(self.log_sds)
            pull[: block.span.start] -= block.coupling_transposed @ (pull[block.span] / precision)
        for block in self.blocks:
            own = pull[block.span] - block.coupling @ pull[: block.span.start]
            precision = block.values + block.prior_precision(self.log_sds)
            pull[block.span] = block.unrotate(own / precision)
        step = np.empty_like(pull)
        step[self.order] = pull
        return step


class Whitening:
    """The map from a position to the model's vector: the latent vector, then the log SDs."""

    def __init__(self, factors: Factorisation, mode: Floats, log_sd_scales: Floats) -> None:
        self._factors, self._mode, self._scales = factors, mode, log_sd_scales
        ordered = mode[factors.order]
        self._rotated_modes = [block.rotate(ordered[block.span]) for block in factors.blocks]
        self._priors_at_mode = [block.prior_precision(factors.log_sds) for block in factors.blocks]
        self._back = np.argsort(factors.order)
        self.size = len(mode) + len(log_sd_scales)

    def forward(self, position: Floats) -> tuple[Floats, float, list[Any]]:
        """The model's vector, the log Jacobian less a constant, and notes for `pull_back`."""
        log_sds = self._factors.log_sds + self._scales * position[len(self._mode) :]
        change = np.empty(len(self._mode))
        log_jacobian, tape = 0.0, []
        blocks = zip(self._factors.blocks, self._rotated_modes, self._priors_at_mode, strict=True)
        for block, mode, prior_at_mode in blocks:
            prior = block.prior_precision(log_sds)
            variance = 1 / (block.values + prior)
            root = np.sqrt(variance)
            pull = (prior_at_mode - prior) * mode - block.coupling @ change[: block.span.start]
            shift, noise = variance * pull, root * position[block.span]
            change[block.span] = block.unrotate(shift + noise)
            log_jacobian += np.log(root).sum()
            tape.append((block, prior, variance, root, mode + shift + noise / 2))
        return np.concatenate([self._mode + change[self._back], log_sds]), log_jacobian, tape

    def pull_back(self, gradient: Floats, tape: list[Any]) -> Floats:
        """From the gradient by the model's vector, that by the position, with the Jacobian's."""
        by_change = gradient[self._factors.order]
        by_log_sds = gradient[len(self._mode) :].copy()
        for block, prior, variance, root, sensitivity in reversed(tape):
            rotated = block.rotate(by_change[block.span])
            by_pull = variance * rotated
            by_change[: block.span.start] -= block.coupling_transposed @ by_pull
            by_change[block.span] = root * rotated
            if block.grouping is not None:
                by_log_sds[block.grouping] += prior * (2 * by_pull @ sensitivity + variance.sum())
        return np.concatenate([by_change, self._scales * by_log_sds])
