"""Coordinates in which a model with frailties is about standard normal, whatever their SDs.

Near its mode the posterior of the latent vector x (effects and shape coefficients) is about
Gaussian. With the blocks M and C of its `Factorisation`, and p = 1 / sd^2 for a grouping:

    x_b = mode_b + (M + p)^-1 ((p_at_mode - p) mode_b - C (x - mode)_earlier) + (M + p)^-1/2 z_b

Levels with much data thus come out centred, those with little come out non-centred, and no ridge is
left between intercepts and frailties. The map from z is one to one for any SDs, so the
approximations cost some speed but never accuracy.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse

from analysis.arrays import Floats, Integers
from analysis.engine.kernels import kernel, vector_log
from analysis.engine.sparse import Rows, add_transposed, multiply, to_rows
from analysis.mixed.factorisation import Factorisation


class Whitening(NamedTuple):
    """The blocks, stacked. Columns of `coupling` and `vectors` (transposed) are the model's.

    A position is z, then each log SD's distance from `log_sds` in units of `log_sd_scales`.
    """

    mode: Floats
    log_sds: Floats
    log_sd_scales: Floats
    bounds: Integers
    groupings: Integers
    values: Floats
    rotated_mode: Floats
    vectors: Rows
    coupling: Rows


def whiten(factors: Factorisation, mode: Floats, log_sd_scales: Floats) -> Whitening:
    blocks, size = factors.blocks, len(mode)
    couplings = [scipy.sparse.csr_array(block.coupling) for block in blocks]
    for coupling in couplings:
        coupling.resize((coupling.shape[0], size))
    back = np.argsort(factors.order)
    rotations = [scipy.sparse.csr_array(block.vectors.T) for block in blocks]
    vectors = scipy.sparse.block_diag(rotations, format="csr")[:, back]
    return Whitening(
        mode,
        factors.log_sds,
        log_sd_scales,
        np.array([block.span.start for block in blocks] + [size]),
        np.array([-1 if block.grouping is None else block.grouping for block in blocks]),
        np.concatenate([block.values for block in blocks]),
        vectors @ mode,
        to_rows(vectors),
        to_rows(scipy.sparse.vstack(couplings, format="csr")[:, back]),
    )


@kernel
def to_model(whitening: Whitening, position: Floats) -> tuple[Floats, float, Floats]:
    """The model's vector, the log Jacobian less a constant, and a tape for `pull_back`."""
    size = len(whitening.mode)
    point, tape = np.zeros(len(position)), np.empty((3, size))
    for grouping in range(len(whitening.log_sds)):
        distance = whitening.log_sd_scales[grouping] * position[size + grouping]
        point[size + grouping] = whitening.log_sds[grouping] + distance

    log_jacobian = 0.0
    for block, grouping in enumerate(whitening.groupings):
        first, end = whitening.bounds[block], whitening.bounds[block + 1]
        prior = np.exp(-2 * point[size + grouping]) if grouping >= 0 else 0.0
        slack = np.exp(-2 * whitening.log_sds[grouping]) - prior if grouping >= 0 else 0.0
        change = multiply(whitening.coupling, point, first, end)
        values, mode = whitening.values[first:end], whitening.rotated_mode[first:end]
        z, variances = position[first:end], tape[0, first:end]
        shrinkages, sensitivities = tape[1, first:end], tape[2, first:end]
        for row in range(end - first):
            variances[row] = variance = 1 / (values[row] + prior)
            shift, noise = variance * (slack * mode[row] - change[row]), np.sqrt(variance) * z[row]
            change[row] = shift + noise
            log_jacobian += vector_log(variance) / 2
            shrinkages[row], sensitivities[row] = prior * variance, 2 * (mode[row] + shift) + noise
        add_transposed(point, whitening.vectors, change, first)
    for index in range(size):
        point[index] += whitening.mode[index]
    return point, log_jacobian, tape


@kernel
def pull_back(whitening: Whitening, gradient: Floats, tape: Floats) -> Floats:
    """From the gradient by the model's vector, that by the position, with the Jacobian's added."""
    size = len(whitening.mode)
    by_point, by_position = gradient.copy(), np.empty(len(gradient))
    for block in range(len(whitening.groupings) - 1, -1, -1):
        first, end = whitening.bounds[block], whitening.bounds[block + 1]
        by_change = multiply(whitening.vectors, by_point, first, end)
        by_z, variances = by_position[first:end], tape[0, first:end]
        shrinkages, sensitivities = tape[1, first:end], tape[2, first:end]
        by_log_sd = 0.0
        for row in range(end - first):
            by_z[row] = np.sqrt(variances[row]) * by_change[row]
            by_log_sd += shrinkages[row] * (by_change[row] * sensitivities[row] + 1)
            by_change[row] *= -variances[row]
        add_transposed(by_point, whitening.coupling, by_change, first)
        grouping = whitening.groupings[block]
        if grouping >= 0:
            by_log_sd += gradient[size + grouping]
            by_position[size + grouping] = whitening.log_sd_scales[grouping] * by_log_sd
    return by_position
