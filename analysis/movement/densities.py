"""What each state's distribution expects, over the histogram of what was measured."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import scipy.special

from analysis.arrays import Floats
from analysis.movement.inference import FlightInference

OBSERVED = "observed"
_BINS = 48


def measurements(steps: pd.DataFrame) -> dict[str, pd.Series]:
    return {
        "step_m": steps["step_m"],
        "turn_rad": steps["turn_rad"],
        "climb_m": steps["altitude_end_m"] - steps["altitude_start_m"],
        "terrain": steps["terrain"],
    }


def emission_densities(steps: pd.DataFrame, inference: FlightInference) -> pd.DataFrame:
    """`stream`, `state`, a bin's `from` and `to`, and the `share` of all measurements in it."""
    table = np.mean([draw.table for draw in inference.draws], axis=0)
    climb, sd, rho, log_scale, shape, terrain, terrain_sd = table[:7, :, None]
    # A measured climb carries the errors of its two ends.
    noise = np.percentile(
        inference.altimetry.variances[inference.altimetry.ends].sum(axis=1), np.arange(5, 100, 10)
    )
    below: dict[str, Callable[[Floats], Floats]] = {
        "step_m": lambda x: -np.expm1(-np.exp(np.minimum(shape * (np.log(x) - log_scale), 50))),
        "turn_rad": lambda x: np.arctan((1 + rho) / (1 - rho) * np.tan(x / 2)) / np.pi,
        "climb_m": lambda x: np.mean(
            [scipy.special.ndtr((x - climb) / np.sqrt(sd**2 + each)) for each in noise], axis=0
        ),
        "terrain": lambda x: scipy.special.ndtr((x - terrain) / terrain_sd),
    }
    parts = []
    for stream, values in measurements(steps).items():
        if values.nunique() < 2:
            continue
        edges, seen = _edges(stream, values.dropna()), values.notna().to_numpy()
        shares = np.diff(below[stream](edges)) * inference.probabilities[seen].mean(axis=0)[:, None]
        observed = np.histogram(values[seen], edges)[0] / seen.sum()
        for state, share in [(OBSERVED, observed), *zip(inference.states, shares, strict=True)]:
            columns = {"from": edges[:-1], "to": edges[1:], "share": share}
            parts.append(pd.DataFrame({"stream": stream, "state": state, **columns}))
    return pd.concat(parts, ignore_index=True)


def _edges(stream: str, values: pd.Series) -> Floats:
    if stream == "turn_rad":
        return np.linspace(-np.pi, np.pi, _BINS + 1)
    if stream == "step_m":
        return np.geomspace(
            values[values > 0].quantile(0.01) / 1.01, values.max() * 1.05, _BINS + 1
        )
    low, high = map(float, values.quantile([0.002, 0.998]))
    return np.linspace(low - 1e-6, high + 1e-6, _BINS + 1)
