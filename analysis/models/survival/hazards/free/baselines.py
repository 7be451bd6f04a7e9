"""The bins of time in which a state's hazards are constant, and smooth curves over those bins."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats, Integers
from analysis.regression.mixed.bases import bends

BINS, BENDS = 32, 13
# A trend in the log of the time, and then the bends.
CURVES = 1 + BENDS
# Bins follow the stays by this much, and for the rest are even in the log of the time.
_FOLLOWING = 0.6


class Baseline(NamedTuple):
    """
    Attributes
    ----------
    edges_s
        Shape (BINS + 1,). The first bin also holds all shorter times, and the last all longer.
    curves
        Shape (CURVES, BINS). Over the state's stays they are orthogonal, with a mean of zero.
        The first, which alone would make a Weibull, has an SD of one; the bends grow ever finer.
    log_time_sd
        The SD of the stays' log times.
    """

    edges_s: Floats
    curves: Floats
    log_time_sd: float

    def bin_of(self, times_s: Floats) -> Integers:
        """A time on an edge lies in the bin that it ends."""
        return np.searchsorted(self.edges_s[1:-1], times_s)

    @property
    def starts_s(self) -> Floats:
        return np.concatenate([[0], self.edges_s[1:-1]])

    def time_in_bins_s(self, times_s: Floats) -> Floats:
        """With shape (times, BINS)."""
        widths_s = np.diff(self.starts_s, append=np.inf)
        return np.asarray(np.clip(times_s[:, None] - self.starts_s, 0, widths_s))


def find_baseline(durations_s: pd.Series, floor_s: float, resolution_s: float) -> Baseline:
    """One state's bins and curves, from the lengths of its stays.

    The edges are evenly spaced in a blend of the log time and its empirical distribution, so that
    bins are narrower where stays are many.
    """
    logs = np.log(np.maximum(durations_s.to_numpy(), max(floor_s, resolution_s / 2)))
    low, high = np.quantile(logs, 0.002) - 0.3, logs.max() + 0.1
    if floor_s:
        low = max(low, np.log(floor_s))
    distinct, counts = np.unique(logs[logs > low], return_counts=True)
    points = np.r_[low, distinct, high]
    shares = np.r_[0, (counts.cumsum() - counts / 2) / max(counts.sum(), 1), 1]
    places = _FOLLOWING * shares + (1 - _FOLLOWING) * (points - low) / (high - low)
    edges = np.interp(np.linspace(0, 1, BINS + 1), places, points)

    weights = np.bincount(np.searchsorted(edges[1:-1], logs), minlength=BINS) / len(logs)
    weights = 0.9 * weights + 0.1 / BINS
    middles = (edges[1:] + edges[:-1]) / 2
    middles -= weights @ middles
    sd = float(np.sqrt(weights @ middles**2))
    line = np.array([np.ones(BINS), middles / sd])
    bent = bends(0, 1, BENDS + 2)((np.arange(BINS) + 0.5) / BINS).T
    bent -= (bent * weights) @ line.T @ line
    # A rotation leaves independent coefficients independent.
    rotation, sizes, _ = np.linalg.svd(bent * np.sqrt(weights), full_matrices=False)
    return Baseline(np.exp(edges), np.vstack([line[1], rotation.T @ bent / sizes[0]]), sd)
