"""What each state's distribution expects, over the histogram of what was measured."""

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.hmm.decoder import Decoded
from analysis.hmm.terms import Cdf, Shifted
from tracks import InputError

OBSERVED = "observed"
_BINS, _SHIFTS = 48, 40


def measured_cdfs(decoded: Decoded) -> dict[str, Cdf]:
    """For each stream, its states' CDFs at the posterior mean."""
    setup = decoded.setup
    table = setup.switching.table(decoded.mean)
    cdfs = {name: each.cdf for name, each in setup.preset.distributions(table).items()}
    if setup.latent:
        cdfs[setup.latent.name] = setup.latent.measured_cdf(table)
    return cdfs


def emission_densities(decoded: Decoded) -> pd.DataFrame:
    """`stream`, `state`, a bin's `from` and `to`, and the `share` of all measurements in it."""
    cdfs, parts = measured_cdfs(decoded), []
    for stream, measure in decoded.setup.preset.shifted(decoded.setup.steps).items():
        cdfs[stream] = _over_shifts(cdfs[stream], measure, decoded, stream)
    for stream, values in decoded.setup.preset.measurements(decoded.setup.steps).items():
        if values.nunique() < 2:
            continue
        edges, seen = _edges(stream, values.dropna()), values.notna().to_numpy()
        shares = np.diff(cdfs[stream](edges)) * decoded.probabilities[seen].mean(axis=0)[:, None]
        observed = np.histogram(values[seen], edges)[0] / seen.sum()
        for state, share in [(OBSERVED, observed), *zip(decoded.states, shares, strict=True)]:
            columns = {"from": edges[:-1], "to": edges[1:], "share": share}
            parts.append(pd.DataFrame({"stream": stream, "state": state, **columns}))
    if not parts:
        raise InputError(
            "Hardly any two fixes lie one step apart, so the model cannot be held against these "
            "tracks. Fit a model with a step nearer the interval between their fixes."
        )
    return pd.concat(parts, ignore_index=True)


def _over_shifts(cdf: Cdf, measure: Shifted, decoded: Decoded, stream: str) -> Cdf:
    """The mean CDF over evenly spread quantiles of each state's shifts."""
    setup, shares = decoded.setup, (np.arange(_SHIFTS) + 0.5) / _SHIFTS
    shifts = measure.shifts(setup.switching.table(decoded.mean))
    weights = (
        decoded.probabilities.T * setup.preset.measurements(setup.steps)[stream].notna().to_numpy()
    )
    usual = np.quantile(shifts, shares, axis=1, weights=weights + 1e-12, method="inverted_cdf")
    return lambda x: np.mean([cdf(measure.unshifted(x, it[:, None])) for it in usual], axis=0)


def _edges(stream: str, values: pd.Series) -> Floats:
    if stream == "turn_rad":
        return np.linspace(-np.pi, np.pi, _BINS + 1)
    if stream == "step_m":
        return np.geomspace(
            values[values > 0].quantile(0.01) / 1.01, values.max() * 1.05, _BINS + 1
        )
    low, high = map(float, values.quantile([0.002, 0.998]))
    return np.linspace(
        max(low - 1e-6, 1e-9 if values.min() >= 0 else -np.inf), high + 1e-6, _BINS + 1
    )
