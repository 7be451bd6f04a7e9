"""Coordinates in which a model with random effects is about standard normal, whatever their SDs.

Near its mode the posterior of the latent vector x is about Gaussian. A block's effects have a
normal prior with precision p about a mean m, which is zero unless they are correlated with earlier
ones. With the blocks M and C of the `Factorisation`:

    x_b = mode_b + (M + p)^-1 (p_at_mode mode_b + p (m - mode_b) - C (x - mode)_earlier)
          + (M + p)^-1/2 z_b

Levels with much data thus come out centred, those with little come out non-centred, and no ridge is
left between intercepts and frailties. The map from z is one to one for any SDs and correlations, so
the approximations cost some speed but never accuracy.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse

from analysis.arrays import Floats, Integers
from analysis.engine.kernels import kernel, vector_log
from analysis.engine.sparse import Rows, add_transposed, multiply, to_rows
from analysis.mixed.factorisation import Factorisation
from analysis.mixed.problem import Variance


class Whitening(NamedTuple):
    """The blocks, stacked. Columns of `coupling` and `vectors` (transposed) are the model's.

    The model's vector is x, the log SDs, and the logits of the partial correlations. A position is
    z, then the distance of the last two from `centre` in units of `scales`. `starts`, `firsts` and
    `linked` say for each variance where its effects begin, the first one that it is correlated
    with, and whether there is any such other.
    """

    mode: Floats
    centre: Floats
    scales: Floats
    starts: Integers
    firsts: Integers
    linked: Integers
    bounds: Integers
    groupings: Integers
    values: Floats
    rotated_mode: Floats
    vectors: Rows
    coupling: Rows


def whiten(
    factors: Factorisation, variances: list[Variance], mode: Floats, centre: Floats, scales: Floats
) -> Whitening:
    blocks, size = factors.blocks, len(mode)
    couplings = [scipy.sparse.csr_array(block.coupling) for block in blocks]
    for coupling in couplings:
        coupling.resize((coupling.shape[0], size))
    back = np.argsort(factors.order)
    rotations = [scipy.sparse.csr_array(block.vectors.T) for block in blocks]
    vectors = scipy.sparse.block_diag(rotations, format="csr")[:, back]
    firsts = np.array([each.first for each in variances], dtype=int)
    return Whitening(
        mode,
        centre,
        scales,
        np.array([each.span.start for each in variances], dtype=int),
        firsts,
        np.bincount(firsts)[firsts] - 1,
        np.array([block.span.start for block in blocks] + [size]),
        np.array([-1 if block.grouping is None else block.grouping for block in blocks]),
        np.concatenate([block.values for block in blocks]),
        vectors @ mode,
        to_rows(vectors),
        to_rows(scipy.sparse.vstack(couplings, format="csr")[:, back]),
    )


@kernel
def covariance_factor(spreads: Floats, firsts: Integers) -> Floats:
    """The Cholesky factor of a level's covariance, from the log SDs and the logits."""
    factor, pair = np.zeros((len(firsts), len(firsts))), len(firsts)
    for row in range(len(firsts)):
        rest = np.exp(spreads[row])
        for column in range(firsts[row], row):
            factor[row, column] = rest * np.tanh(spreads[pair] / 2)
            rest /= np.cosh(spreads[pair] / 2)
            pair += 1
        factor[row, row] = rest
    return factor


@kernel
def to_model(whitening: Whitening, position: Floats) -> tuple[Floats, float, Floats, Floats]:
    """The model's vector, the effects' log prior plus the log Jacobian, and two tapes."""
    size = len(whitening.mode)
    point, tape = np.zeros(len(position)), np.empty((5, size))
    point[size:] = whitening.centre + whitening.scales * position[size:]
    factor = covariance_factor(point[size:], whitening.firsts)
    means, standard, log_density = tape[3], tape[4], 0.0
    for block, at in enumerate(whitening.groupings):
        first, end = whitening.bounds[block], whitening.bounds[block + 1]
        prior = 1 / factor[at, at] ** 2 if at >= 0 else 0.0
        at_mode = np.exp(-2 * whitening.centre[at]) if at >= 0 else 0.0
        linked = at >= 0 and whitening.linked[at] > 0
        start = whitening.starts[at] if linked else 0
        own, rotated_means = means[start : start + end - first], np.zeros(end - first)
        if linked:
            own.fill(0.0)
            for other in range(whitening.firsts[at], at):
                earlier, loading = standard[whitening.starts[other] :], factor[at, other]
                for level in range(len(own)):
                    own[level] += loading * earlier[level]
            rotated_means = multiply(whitening.vectors, means, first, end)
        change = multiply(whitening.coupling, point, first, end)
        values, mode = whitening.values[first:end], whitening.rotated_mode[first:end]
        z, variances = position[first:end], tape[0, first:end]
        residuals, sensitivities = tape[1, first:end], tape[2, first:end]
        for row in range(end - first):
            variances[row] = variance = 1 / (values[row] + prior)
            gap, noise = rotated_means[row] - mode[row], np.sqrt(variance) * z[row]
            residual = variance * (at_mode * mode[row] - change[row] - values[row] * gap) + noise
            change[row] = residual + gap
            residuals[row], sensitivities[row] = residual, 2 * residual - noise
        if at >= 0:
            for row in range(end - first):
                log_density += (
                    vector_log(prior * variances[row]) - prior * residuals[row] ** 2
                ) / 2
        add_transposed(point, whitening.vectors, change, first)
        if linked:
            standard[start : start + len(own)].fill(0.0)
            add_transposed(standard, whitening.vectors, residuals / factor[at, at], first)
    for index in range(size):
        point[index] += whitening.mode[index]
    return point, log_density, tape, factor


@kernel
def pull_back(whitening: Whitening, gradient: Floats, tape: Floats, factor: Floats) -> Floats:
    """From a gradient by the model's vector, that by the position, with `to_model`'s term added."""
    size, standard = len(whitening.mode), tape[4]
    by_point, by_position, by_factor = gradient.copy(), np.empty(len(gradient)), 0 * factor
    by_standard, by_means = np.zeros((2, size if len(gradient) > size + len(factor) else 0))
    for block in range(len(whitening.groupings) - 1, -1, -1):
        first, end, at = (
            whitening.bounds[block],
            whitening.bounds[block + 1],
            whitening.groupings[block],
        )
        prior = 1 / factor[at, at] ** 2 if at >= 0 else 0.0
        linked = at >= 0 and whitening.linked[at] > 0
        by_change, by_gap = multiply(whitening.vectors, by_point, first, end), np.empty(end - first)
        by_later = np.zeros(end - first)
        if linked:
            by_later = multiply(whitening.vectors, by_standard, first, end) / factor[at, at]
        by_z, variances = by_position[first:end], tape[0, first:end]
        residuals, sensitivities = tape[1, first:end], tape[2, first:end]
        by_log_sd = 0.0
        for row in range(end - first):
            shrinkage, by_own = prior * variances[row], by_later[row] - prior * residuals[row]
            by_residual = by_change[row] + by_own
            by_z[row] = np.sqrt(variances[row]) * by_residual
            by_log_sd += (
                shrinkage * (by_residual * sensitivities[row] + 1) - 1 - by_own * residuals[row]
            )
            by_gap[row] = shrinkage * by_residual - by_own
            by_change[row] = -variances[row] * by_residual
        add_transposed(by_point, whitening.coupling, by_change, first)
        if at >= 0:
            by_factor[at, at] = by_log_sd / factor[at, at]
        if linked:
            add_transposed(by_means, whitening.vectors, by_gap, first)
            own = by_means[whitening.starts[at] :]
            for other in range(whitening.firsts[at], at):
                earlier, by_earlier = (
                    standard[whitening.starts[other] :],
                    by_standard[whitening.starts[other] :],
                )
                total, loading = 0.0, factor[at, other]
                for level in range(end - first):
                    total += own[level] * earlier[level]
                    by_earlier[level] += loading * own[level]
                by_factor[at, other] = total
    by_spreads = gradient[size:] + _pull_back_factor(factor, by_factor, whitening.firsts)
    by_position[size:] = whitening.scales * by_spreads
    return by_position


@kernel
def _pull_back_factor(factor: Floats, by_factor: Floats, firsts: Integers) -> Floats:
    by_spreads = np.empty(len(firsts) + (np.arange(len(firsts)) - firsts).sum())
    pair = len(by_spreads)
    for row in range(len(firsts) - 1, -1, -1):
        rest, by_log_rest = factor[row, row], by_factor[row, row] * factor[row, row]
        for column in range(row - 1, firsts[row] - 1, -1):
            pair, before = pair - 1, np.hypot(rest, factor[row, column])
            by_tanh = by_factor[row, column] * rest * rest - by_log_rest * factor[row, column]
            by_spreads[pair] = by_tanh / before / 2
            rest, by_log_rest = before, by_log_rest + by_factor[row, column] * factor[row, column]
        by_spreads[row] = by_log_rest
    return by_spreads
