"""Coordinates in which a model with random effects is about standard normal, whatever their SDs.

Near its mode the posterior of the latent vector x is about Gaussian. A block's effects have a
normal prior with precision p about a mean m, which is zero unless they are correlated with earlier
ones. With the blocks M and C of the `Factorisation`, the data's pull g = p_at_mode mode_b, and the
pull h that the data of later, correlated effects have on these, to first order:

    x_b = mode_b + (M + p)^-1 (g + h + p (m - mode_b) - C (x - mode)_earlier) + (M + p)^-1/2 z_b

Levels with much data thus come out centred, those with little come out non-centred, and no ridge is
left between intercepts and frailties. The map from z is one to one for any SDs and correlations, so
the approximations cost some speed but never accuracy.
"""

from typing import NamedTuple, cast

import numpy as np
import scipy.sparse

from analysis.core.arrays import Floats, Integers
from analysis.inference.kernels import kernel, vector_log
from analysis.inference.sparse import Rows, add_transposed, multiply, to_rows
from analysis.regression.mixed.factorisation import Factorisation
from analysis.regression.mixed.problem import Variance
from analysis.regression.mixed.pruning import prune_couplings
from analysis.regression.mixed.sds import Sds

_KNEE = 2.0
# The rows of the tape that `to_model` leaves for `pull_back`, each as long as x: 1 / (M + p), the
# rotated x - m, that one's slope by the log SD, and the effects in units of their SDs.
_VARIANCES, _RESIDUALS, _SENSITIVITIES, _STANDARDISED = range(4)


class Whitening(NamedTuple):
    """The blocks, stacked. `order` has their places in the model, as have `coupling`'s columns.

    The model's vector is x, the log SDs, and the logits of the partial correlations. A position is
    z, then the distance of the last two from `centre` in units of `scales`, near there. For each
    variance, `starts` says where its effects begin, and it is correlated with those from `firsts`
    up to `ends`. `narrowing` is the share of a logit's precision that grows with its variance.
    Each block's transposed `vectors` lie row after row from its `vector_bounds`; with none, they
    are the identity. `mixing` and `straight` are as in `Sds`.
    """

    mode: Floats
    centre: Floats
    scales: Floats
    narrowing: Floats
    starts: Integers
    firsts: Integers
    ends: Integers
    bounds: Integers
    groupings: Integers
    order: Integers
    values: Floats
    rotated_mode: Floats
    vectors: Floats
    vector_bounds: Integers
    coupling: Rows
    mixing: Rows
    straight: np.typing.NDArray[np.bool_]

    def fields(self) -> "Whitening":
        """As a plain tuple, whose type Numba tells much faster. Only kernels may be given it."""
        return cast(Whitening, tuple(self))


def whiten(
    factors: Factorisation,
    variances: list[Variance],
    mode: Floats,
    sds: Sds,
    logits: Floats,
    logit_scales: Floats,
    narrowing: Floats,
) -> Whitening:
    """Packs the approximation at the `mode`. The last three have a value for each correlation."""
    blocks, back = factors.blocks, np.argsort(factors.order)
    vectors = [np.empty(0) if it.vectors is None else it.vectors.T.ravel() for it in blocks]
    firsts = np.array([each.first for each in variances], dtype=int)
    return Whitening(
        mode,
        np.r_[sds.logs, logits],
        np.r_[sds.scales, logit_scales],
        narrowing,
        np.array([each.span.start for each in variances], dtype=int),
        firsts,
        firsts + np.bincount(firsts)[firsts],
        np.array([block.span.start for block in blocks] + [len(mode)]),
        np.array([-1 if block.grouping is None else block.grouping for block in blocks]),
        factors.order.astype(np.uint32),
        np.concatenate([block.values for block in blocks]),
        np.concatenate([block.rotate(mode[factors.order[block.span]]) for block in blocks]),
        np.concatenate(vectors),
        np.cumsum([0, *map(len, vectors)]),
        to_rows(prune_couplings(factors)[:, back]),
        to_rows(scipy.sparse.block_diag([sds.mixing, scipy.sparse.eye_array(len(logits))])),
        sds.straight,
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
def _stretch(whitening: Whitening, z: Floats) -> tuple[Floats, Floats, Floats]:
    """Each spread's distance from its centre, that one's slope by z, and the log slope's.

    The last is by z for an SD, and by its row's log SD for a logit. Data tell less of a correlation
    the smaller the SD is, so its scale widens to that of the prior, which leaves no funnel.

    On a log scale, an SD with little data has a long tail below and a wall above, at which
    trajectories diverge. So an SD is a softplus of z: linear, but for its smallest values.
    """
    shifts, slopes, bends = whitening.scales * z, whitening.scales.copy(), np.zeros(len(z))
    usual, pair = np.logaddexp(0, _KNEE), len(whitening.firsts)
    for at in range(len(whitening.firsts)):
        if whitening.straight[at]:
            continue
        rate = whitening.scales[at] * usual * (1 + np.exp(-_KNEE))
        x = _KNEE + rate * z[at]
        size, rising = np.logaddexp(0, x), 1 / (1 + np.exp(-x))
        shifts[at], slopes[at] = np.log(size / usual), rate * rising / size
        bends[at] = rate * (1 - rising) - slopes[at]
        for _ in range(whitening.firsts[at], at):
            share = whitening.narrowing[pair - len(whitening.firsts)]
            from_data = share * (size / usual) ** 2
            slopes[pair] /= np.sqrt(1 - share + from_data)
            shifts[pair], bends[pair] = slopes[pair] * z[pair], -from_data / (1 - share + from_data)
            pair += 1
    return shifts, slopes, bends


@kernel
def _pull_back_stretch(whitening: Whitening, z: Floats, by_spreads: Floats) -> Floats:
    """From a gradient by `_stretch`'s distances, that by z, with its log Jacobian's added."""
    shifts, slopes, bends = _stretch(whitening, z)
    by_z, pair = slopes * by_spreads, len(whitening.firsts)
    for at in range(len(whitening.firsts)):
        by_z[at] += bends[at]
        for _ in range(whitening.firsts[at], at):
            by_z[at] += slopes[at] * bends[pair] * (by_spreads[pair] * shifts[pair] + 1)
            pair += 1
    return by_z


@kernel
def _rotate(whitening: Whitening, block: int, x: Floats) -> Floats:
    """From the model's vector, the block's values along its vectors."""
    places = whitening.order[whitening.bounds[block] : whitening.bounds[block + 1]]
    vectors = whitening.vectors[whitening.vector_bounds[block] : whitening.vector_bounds[block + 1]]
    own = np.empty(len(places))
    for at in range(len(own)):
        own[at] = x[places[at]]
    return np.dot(vectors.reshape(len(own), len(own)), own) if len(vectors) else own


@kernel
def _add_unrotated(total: Floats, whitening: Whitening, block: int, y: Floats) -> None:
    """total[the block's places] += vectors y, which is the transpose of `_rotate`."""
    places = whitening.order[whitening.bounds[block] : whitening.bounds[block + 1]]
    vectors = whitening.vectors[whitening.vector_bounds[block] : whitening.vector_bounds[block + 1]]
    own = np.dot(y, vectors.reshape(len(y), len(y))) if len(vectors) else y
    for at in range(len(own)):
        total[places[at]] += own[at]


@kernel
def _add_multiple(total: Floats, factor: float, x: Floats) -> None:
    """total[:n] += factor x, where x has shape (n,)."""
    for index in range(len(x)):
        total[index] += factor * x[index]


@kernel
def _dot(x: Floats, y: Floats) -> float:
    """x . y[:n], where x has shape (n,)."""
    total = 0.0
    for index in range(len(x)):
        total += x[index] * y[index]
    return total


@kernel
def _links(
    whitening: Whitening, block: int, factor: Floats, standard: Floats
) -> tuple[Floats, Floats]:
    """m from the earlier effects in units of their SDs, and h from the later ones' pulls."""
    at, count = whitening.groupings[block], whitening.bounds[block + 1] - whitening.bounds[block]
    if at < 0 or whitening.ends[at] - whitening.firsts[at] == 1:
        return np.zeros(count), np.zeros(count)
    means, pulls = np.empty(len(standard)), np.empty(len(standard))
    own = slice(whitening.starts[at], whitening.starts[at] + count)
    means[own].fill(0.0)
    pulls[own].fill(0.0)
    for other in range(whitening.firsts[at], whitening.ends[at]):
        theirs = slice(whitening.starts[other], whitening.starts[other] + count)
        if other < at:
            _add_multiple(means[own], factor[at, other], standard[theirs])
        elif other > at:
            weight = factor[other, at] / factor[at, at] * np.exp(-2 * whitening.centre[other])
            _add_multiple(pulls[own], weight, whitening.mode[theirs])
    return _rotate(whitening, block, means), _rotate(whitening, block, pulls)


@kernel
def to_model(fields: Whitening, position: Floats) -> tuple[Floats, float, Floats, Floats]:
    """The model's vector, the effects' log prior plus the log Jacobian, the tape, and the factor.

    The vector is as long as the position, and the module's docstring has its formula. The factor
    is the `covariance_factor`. The last two are for `pull_back`.
    """
    whitening = Whitening(*fields)
    size = len(whitening.mode)
    point, tape = np.zeros(len(position)), np.empty((4, size))
    shifts, slopes, _ = _stretch(whitening, position[size:])
    point[size:] = whitening.centre + multiply(whitening.mixing, shifts, 0, len(shifts))
    factor = covariance_factor(point[size:], whitening.firsts)
    standard, log_density = tape[_STANDARDISED], np.log(slopes).sum()
    standard.fill(0.0)
    for block, at in enumerate(whitening.groupings):
        first, end = whitening.bounds[block], whitening.bounds[block + 1]
        prior = 1 / factor[at, at] ** 2 if at >= 0 else 0.0
        at_mode = np.exp(-2 * whitening.centre[at]) if at >= 0 else 0.0
        means, pulls = _links(whitening, block, factor, standard)
        change = multiply(whitening.coupling, point, first, end)
        values, mode = whitening.values[first:end], whitening.rotated_mode[first:end]
        z, variances = position[first:end], tape[_VARIANCES, first:end]
        residuals, sensitivities = tape[_RESIDUALS, first:end], tape[_SENSITIVITIES, first:end]
        for row in range(end - first):
            variances[row] = variance = 1 / (values[row] + prior)
            gap, noise = means[row] - mode[row], np.sqrt(variance) * z[row]
            pull = at_mode * mode[row] + pulls[row] - change[row] - values[row] * gap
            residuals[row] = variance * pull + noise
            change[row] = residuals[row] + gap
            sensitivities[row] = (
                prior * variance * (2 * residuals[row] - noise) - variance * pulls[row]
            )
        _add_unrotated(point, whitening, block, change)
        if at >= 0:
            for row in range(end - first):
                log_density += (
                    vector_log(prior * variances[row]) - prior * residuals[row] ** 2
                ) / 2
            if whitening.ends[at] > at + 1:
                _add_unrotated(standard, whitening, block, residuals / factor[at, at])
    _add_multiple(point, 1.0, whitening.mode)
    return point, log_density, tape, factor


@kernel
def pull_back(
    fields: Whitening, position: Floats, gradient: Floats, tape: Floats, factor: Floats
) -> Floats:
    """From a gradient by the model's vector, that by the position, with `to_model`'s term added."""
    whitening = Whitening(*fields)
    size, standard, starts = len(whitening.mode), tape[_STANDARDISED], whitening.starts
    by_point, by_position, by_factor = gradient.copy(), np.empty(len(gradient)), 0 * factor
    has_correlations = len(gradient) > size + len(factor)
    by_standard, by_means, by_pulls = np.zeros((3, size if has_correlations else 0))
    for block in range(len(whitening.groupings) - 1, -1, -1):
        first = whitening.bounds[block]
        end = whitening.bounds[block + 1]
        at = whitening.groupings[block]
        prior = 1 / factor[at, at] ** 2 if at >= 0 else 0.0
        linked = at >= 0 and whitening.ends[at] - whitening.firsts[at] > 1
        by_change = _rotate(whitening, block, by_point)
        by_gap = _rotate(whitening, block, by_standard) if linked else np.zeros(end - first)
        by_z, variances, root = by_position[first:end], tape[_VARIANCES, first:end], np.sqrt(prior)
        residuals, sensitivities = tape[_RESIDUALS, first:end], tape[_SENSITIVITIES, first:end]
        by_log_sd = 0.0
        for row in range(end - first):
            shrinkage, by_own = prior * variances[row], root * by_gap[row] - prior * residuals[row]
            by_residual = by_change[row] + by_own
            by_z[row] = np.sqrt(variances[row]) * by_residual
            by_log_sd += by_residual * sensitivities[row] + shrinkage - 1 - by_own * residuals[row]
            by_gap[row] = shrinkage * by_residual - by_own
            by_change[row] = -variances[row] * by_residual
        add_transposed(by_point, whitening.coupling, by_change, first)
        if at >= 0:
            by_factor[at, at] = by_log_sd * root
        if linked:
            own = slice(starts[at], starts[at] + end - first)
            _add_unrotated(by_means, whitening, block, by_gap)
            _add_unrotated(by_pulls, whitening, block, by_change)
            for other in range(whitening.firsts[at], whitening.ends[at]):
                if other < at:
                    by_factor[at, other] += _dot(by_means[own], standard[starts[other] :])
                    _add_multiple(by_standard[starts[other] :], factor[at, other], by_means[own])
                elif other > at:
                    weight = root * np.exp(-2 * whitening.centre[other])
                    by_factor[other, at] -= weight * _dot(
                        by_pulls[own], whitening.mode[starts[other] :]
                    )
    by_spreads = gradient[size:] + _pull_back_factor(factor, by_factor, whitening.firsts)
    by_shifts = np.zeros(len(by_spreads))
    add_transposed(by_shifts, whitening.mixing, by_spreads, 0)
    by_position[size:] = _pull_back_stretch(whitening, position[size:], by_shifts)
    return by_position


@kernel
def _pull_back_factor(factor: Floats, by_factor: Floats, firsts: Integers) -> Floats:
    """From a gradient by the `covariance_factor`, that by the log SDs and then the logits."""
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
