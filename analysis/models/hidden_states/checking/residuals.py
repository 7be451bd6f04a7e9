"""Forecast pseudo-residuals, which are independent and standard normal if the model is right."""

import numpy as np
import pandas as pd
import scipy.special

from analysis.hmm.decoder import Decoded
from analysis.hmm.likelihood import Likelihood
from analysis.models.hidden_states.checking.densities import measured_cdfs

_MOST_STEPS, _LAGS = 20_000, 20
_QUANTILES = np.linspace(-3, 3, 31)


def pseudo_residuals(decoded: Decoded, seed: int) -> pd.DataFrame:
    """For each `stream`: each normal `quantile`, and each lag's `autocorrelation`, `at` it."""
    setup, rng = decoded.setup, np.random.default_rng([seed, 2])
    pieces = setup.pieces(500)
    sampled = pieces % -(-len(pieces) // _MOST_STEPS) == 0
    forecasts = Likelihood(setup).forecasts(decoded.mean)[:, sampled]
    cdfs = measured_cdfs(decoded)
    shifted = setup.preset.shifted(setup.steps[sampled].assign(segment=pieces[sampled]))
    parts = []
    for stream, values in setup.preset.measurements(setup.steps[sampled]).items():
        if (known := values.notna().to_numpy()).sum() < 30:
            continue
        seen = by_state = values.to_numpy()[known]
        if measure := shifted.get(stream):
            shifts = measure.shifts(setup.switching.table(decoded.mean))
            by_state = measure.unshifted(seen, shifts[:, known])
        chances = (forecasts[:, known] * cdfs[stream](by_state)).sum(axis=0)
        # Zeros are all alike, so each takes a random place among them.
        chances *= np.where((seen == 0) & (seen.min() == 0), rng.random(len(seen)), 1)
        residuals = pd.Series(
            scipy.special.ndtri(chances.clip(1e-9, 1 - 1e-9)), values.index[known]
        ).reindex(values.index)
        own = {
            "quantile": (_QUANTILES, residuals.quantile(scipy.special.ndtr(_QUANTILES)).to_numpy()),
            "autocorrelation": (
                np.arange(1.0, _LAGS + 1),
                [
                    (residuals * residuals.groupby(pieces[sampled]).shift(lag)).mean()
                    / (residuals**2).mean()
                    for lag in range(1, _LAGS + 1)
                ],
            ),
        }
        parts += [
            pd.DataFrame({"stream": stream, "kind": kind, "at": at, "value": it})
            for kind, (at, it) in own.items()
        ]
    return (
        pd.concat(parts, ignore_index=True)
        if parts
        else pd.DataFrame(columns=["stream", "kind", "at", "value"])
    )


def residual_misfit(residuals: pd.DataFrame) -> dict[str, float]:
    """For the steps: their CDF's largest gap from the normal's, and their lag-1 correlation."""
    own = residuals[residuals["stream"] == "step_m"]
    quantiles = scipy.special.ndtr(own[own["kind"] == "quantile"][["at", "value"]].astype(float))
    return {
        "residual_gap": (quantiles["at"] - quantiles["value"]).abs().max(),
        "residual_correlation": own["value"][
            (own["kind"] == "autocorrelation") & (own["at"] == 1)
        ].mean(),
    }
