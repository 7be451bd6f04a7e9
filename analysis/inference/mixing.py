"""R-hat and effective sample sizes by Vehtari et al. 2021, for many parameters at once.

They are ArviZ's numbers. It works them out one parameter at a time, and takes seconds to import.
"""

import numpy as np
import scipy.fft
import scipy.special

from analysis.core.arrays import Floats

_TAILS = (0.05, 0.95)
_VALUES_AT_ONCE = 1_000_000


def rhat_and_ess(draws: Floats) -> Floats:
    """From shape (chains, draws, parameters), two rows. The ESS is the least of bulk and tails."""
    by_parameter = np.moveaxis(draws, 2, 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        some = np.array_split(by_parameter, min(draws.size // _VALUES_AT_ONCE + 1, draws.shape[2]))
        return np.hstack([_judge(np.ascontiguousarray(it)) for it in some])


def _judge(draws: Floats) -> Floats:
    """Here and below, draws have the shape (parameters, chains, draws)."""
    half = draws.shape[2] // 2
    split = np.concatenate([draws[..., :half], draws[..., -half:]], axis=1)
    scores = _normal_scores(split)
    folded = _normal_scores(np.abs(split - np.median(split, axis=(1, 2), keepdims=True)))
    tails = [_ess(1.0 * (split <= it)) for it in np.quantile(draws, _TAILS, (1, 2), keepdims=True)]
    return np.array([np.maximum(_rhat(scores), _rhat(folded)), np.min([_ess(scores), *tails], 0)])


def _normal_scores(draws: Floats) -> Floats:
    """Of their ranks. Ties, which every refused proposal makes, share their mean rank."""
    pooled = draws.reshape(len(draws), -1)
    count, scores = pooled.shape[1], np.empty_like(pooled)
    by_double_rank = scipy.special.ndtri((np.arange(2 * count + 1) / 2 - 3 / 8) / (count + 1 / 4))
    for row, values, order in zip(scores, pooled, pooled.argsort(), strict=True):
        bounds = np.flatnonzero(np.r_[True, np.diff(values[order]) != 0, True])
        row[order] = np.repeat(by_double_rank[bounds[:-1] + bounds[1:] + 1], np.diff(bounds))
    scores[np.isnan(pooled).any(axis=1)] = np.nan
    return scores.reshape(draws.shape)


def _rhat(draws: Floats) -> Floats:
    between, within = draws.mean(axis=2).var(axis=1, ddof=1), draws.var(axis=2, ddof=1).mean(axis=1)
    return np.asarray(np.sqrt(between / within + 1 - 1 / draws.shape[2]))


def _ess(draws: Floats) -> Floats:
    """By Geyer's initial monotone sequence of sums of two autocorrelations."""
    count, total, means = draws.shape[2], draws[0].size, draws.mean(axis=2)
    length = scipy.fft.next_fast_len(2 * count, real=True)
    power = (np.abs(scipy.fft.rfft(draws - means[..., None], length)) ** 2).mean(axis=1)
    covariances = scipy.fft.irfft(power, length)[:, :count] / count
    within, spread = covariances[:, :1] * count / (count - 1), covariances[:, :1].copy()
    spread += means.var(axis=1, ddof=1, keepdims=True)
    correlations = 1 - (within - covariances) / spread
    correlations[:, 0] = 1
    pairs = correlations[:, : (count - 1) // 2 * 2].reshape(len(draws), -1, 2)
    sums, rows = pairs.sum(axis=2), np.arange(len(draws))
    last = np.minimum(np.cumprod(sums > 0, axis=1).sum(axis=1), sums.shape[1] - 1)
    counted = np.minimum.accumulate(sums, axis=1) * (np.arange(sums.shape[1]) < last[:, None])
    # Half of the pair that ends the sequence counts too.
    further = pairs[rows, last, 0] * ((pairs[rows, last, 0] > 0) | (sums[rows, last] >= 0))
    worth = total / np.maximum(2 * counted.sum(axis=1) - 1 + further, 1 / np.log10(total))
    return np.asarray(np.where(spread[:, 0] == 0, total, worth))
