"""Posterior predictive checks, after Appendix S5 of Pirotta et al. 2018.

Each draw's states, with the measurements, are set against a study simulated from its parameters
with the same segments and missing values.
"""

import math

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers
from analysis.engine.kernels import kernel
from analysis.intervals import median_and_interval
from analysis.movement.densities import measurements
from analysis.movement.inference import FlightInference
from analysis.movement.likelihood import segment_bounds
from analysis.movement.parameters import INITIAL, STATE_COUNT, TRANSITION
from analysis.movement.recursions import simulate_states
from tracks.errors import quoted

_DRAWS, _LAGS, _MOST_STEPS = 100, 5, 30_000
_TAIL = 0.01
# A misfit is one that chance hardly explains, and that is at least this large.
_MATTERS = {"budget": 0.03, "stays": 0.1, "switches": 0.1, "autocorrelation": 0.1}
_MEANINGS = {
    "budget": "A misfit means that the switching probabilities alone would not give this budget, "
    "as when tags record more in some states, or birds differ.",
    "stays": "A misfit means that the chance of leaving a state depends on how long the bird has "
    "been in it, which the model denies. Do not take stay lengths from its transition matrix.",
    "switches": "A misfit means that some segments are more restless than others, as when weather "
    "or birds differ, so the switching probabilities are averages.",
    "autocorrelation": "A misfit means that successive steps in a state resemble each other more "
    "than the model allows, so the parameters' intervals are too narrow. A longer step helps.",
}


def predictive_checks(
    steps: pd.DataFrame, inference: FlightInference, step_s: float, seed: int
) -> tuple[pd.DataFrame, list[dict[str, object]]]:
    """A row for each statistic, and a finding for each check."""
    rng, bounds = np.random.default_rng([seed, 1]), segment_bounds(steps)
    # Autocorrelation costs the most, and segments from all over the study suffice for it.
    sampled = (steps["segment"] % -(-len(steps) // _MOST_STEPS) == 0).to_numpy()
    sample_bounds = segment_bounds(steps[sampled])
    streams = {name: values.to_numpy()[sampled] for name, values in measurements(steps).items()}
    ends = inference.altimetry.ends[sampled]

    def statistics(path: Integers, values: dict[str, Floats]) -> Floats:
        lagged = [
            correlations_within_stays(each, path[sampled], sample_bounds, _LAGS)
            for each in values.values()
        ]
        return np.concatenate([_sequence_statistics(path, bounds, step_s), np.ravel(lagged)])

    seen, expected, points = [], [], np.unique(ends)
    for position in np.linspace(0, len(inference.draws) - 1, _DRAWS).astype(int):
        table, path, _ = inference.draws[position]
        again = simulate_states(table[TRANSITION], table[INITIAL], bounds, rng.random(len(steps)))
        errors = np.zeros(len(inference.altimetry.variances))
        errors[points] = rng.normal(0, np.sqrt(inference.altimetry.variances[points]))
        values = _simulate(table, again[sampled], errors[ends[:, 1]] - errors[ends[:, 0]], rng)
        seen.append(statistics(path, streams))
        expected.append(
            statistics(again, {name: values[name] + 0 * streams[name] for name in streams})
        )
    table = _compare(_labels(inference.states, list(streams)), np.array(seen), np.array(expected))
    return table, [_finding(check, table[table["check"] == check]) for check in _MEANINGS]


def _simulate(
    table: Floats, path: Integers, noise_m: Floats, rng: np.random.Generator
) -> dict[str, Floats]:
    climb, sd, rho, log_scale, shape, terrain, terrain_sd = table[:7].take(path, axis=1)
    normals = rng.standard_normal((2, len(path)))
    return {
        "step_m": np.exp(log_scale + np.log(rng.standard_exponential(len(path))) / shape),
        "turn_rad": 2
        * np.arctan((1 - rho) / (1 + rho) * np.tan(np.pi * (rng.random(len(path)) - 0.5))),
        "climb_m": climb + sd * normals[0] + noise_m,
        "terrain": terrain + terrain_sd * normals[1],
    }


def _sequence_statistics(path: Integers, bounds: Integers, step_s: float) -> Floats:
    begins = np.r_[True, path[1:] != path[:-1]]
    begins[bounds[:-1]] = True
    starts = np.flatnonzero(begins)
    stays_s, state = np.diff(starts, append=len(path)) * step_s, path[starts]
    count, total, squares = (np.bincount(state, stays_s**power, STATE_COUNT) for power in range(3))
    with np.errstate(invalid="ignore"):
        mean = total / count
        sd = np.sqrt(np.maximum(squares / count - mean**2, 0))
    rates = (np.diff(np.searchsorted(starts, bounds)) - 1) / np.diff(bounds)
    return np.concatenate([total / total.sum(), mean, sd, [rates.mean(), rates.std()]])


@kernel
def correlations_within_stays(
    values: Floats, path: Integers, bounds: Integers, lags: int
) -> Floats:
    """By state and lag, over the pairs of values in one stay; NaN where there are under 30."""
    sums = np.zeros((STATE_COUNT, lags, 6))
    for segment in range(len(bounds) - 1):
        run = 0
        for step in range(bounds[segment] + 1, bounds[segment + 1]):
            run = run + 1 if path[step] == path[step - 1] else 0
            for lag in range(min(run, lags)):
                x, y = values[step], values[step - lag - 1]
                if not np.isnan(x + y):
                    for moment, term in enumerate((1.0, x, y, x * x, y * y, x * y)):
                        sums[path[step], lag, moment] += term
    correlations = np.full((STATE_COUNT, lags), np.nan)
    for state in range(STATE_COUNT):
        for lag in range(lags):
            n, x, y, xx, yy, xy = sums[state, lag]
            spread = (n * xx - x * x) * (n * yy - y * y)
            if n >= 30 and spread > 0:
                correlations[state, lag] = (n * xy - x * y) / math.sqrt(spread)
    return correlations


def _labels(states: tuple[str, ...], streams: list[str]) -> pd.DataFrame:
    rows = [("budget", "share", state, 0) for state in states]
    rows += [("stays", statistic, state, 0) for statistic in ("mean_s", "sd_s") for state in states]
    rows += [("switches", statistic, "all", 0) for statistic in ("mean", "sd")]
    rows += [
        ("autocorrelation", name, state, lag + 1)
        for name in streams
        for state in states
        for lag in range(_LAGS)
    ]
    return pd.DataFrame(rows, columns=["check", "statistic", "state", "lag"])


def _compare(labels: pd.DataFrame, real: Floats, simulated: Floats) -> pd.DataFrame:
    defined = np.isfinite(real + simulated).mean(axis=0) > 0.8
    seen, expected = (pd.DataFrame(each[:, defined]) for each in (real, simulated))
    table = labels[defined].reset_index(drop=True).assign(observed=seen.median())
    table = table.assign(
        **median_and_interval(expected.fillna(expected.median()).to_numpy(), "expected")
    )
    table["p"] = np.sign(expected - seen).mean() / 2 + 0.5
    gap = (table["observed"] - table["expected"]).abs()
    gap = gap.mask(table["check"].isin(["stays", "switches"]), gap / table["expected"])
    table["misfit"] = ~table["p"].between(_TAIL, 1 - _TAIL) & (gap >= table["check"].map(_MATTERS))
    return table


def _finding(check: str, rows: pd.DataFrame) -> dict[str, object]:
    misfits = rows[rows["misfit"]]
    names = misfits["statistic" if check in ("autocorrelation", "switches") else "state"].unique()
    verdict = (
        f"The model misses the data for {quoted(names)}." if len(names) else "No misfit was found."
    )
    return {"check": check, "misfit": bool(len(names)), "sentence": f"{verdict} {_MEANINGS[check]}"}
