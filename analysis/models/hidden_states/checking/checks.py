"""Posterior predictive checks, after Appendix S5 of Pirotta et al. 2018.

Each draw's states, with the measurements, are set against a study simulated from its parameters
with the same segments and missing values.
"""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.special

from analysis.core.arrays import Floats, Integers
from analysis.core.intervals import median_and_interval
from analysis.core.suitability import Check
from analysis.core.summaries import Suits
from analysis.hmm.chain.varying import simulate_states
from analysis.hmm.decoder import Decoded
from analysis.hmm.streams import bounds_of
from analysis.inference.kernels import kernel
from analysis.models.hidden_states.checking.notes import unsupported_states
from analysis.models.hidden_states.inputs.drawn_paths import check_sureness
from tracks.errors import quoted
from tracks.runs import begins_run

_DRAWS, _LAGS, _MOST_STEPS = 100, 5, 30_000
_TAIL = 0.01
# A misfit is one that chance hardly explains, and that is at least this large.
_MATTERS = {"budget": 0.03, "stays": 0.1, "switches": 0.1, "autocorrelation": 0.1}
# The statistics that the findings quote.
_HEADLINES = ("share", "mean_s")
_STATISTICS = {
    "share": "the share of time in {}",
    "mean_s": "the average stay in {}",
    "sd_s": "how much stays differ in length, in {}",
    "mean": "how often a segment switches",
    "sd": "how much segments differ in their switching",
}
_MEANINGS = {
    "budget": "A misfit means that the switching probabilities alone would not give this budget, "
    "as when tags record more in some states, or animals differ.",
    "stays": "A misfit means that the chance of leaving a state depends on how long the animal has "
    "been in it, in a way that the model lacks. Giving stays a typical length (--dwell) may help.",
    "switches": "A misfit means that some segments are more restless than others, as when weather "
    "or animals differ, so the switching probabilities are averages.",
    "autocorrelation": "A misfit means that successive steps in a state resemble each other more "
    "than the model allows, so the parameters' intervals are too narrow. A longer step helps.",
}


class Checked(NamedTuple):
    """`stays` has, for each state, the share of its stays that last over each `time_s`."""

    table: pd.DataFrame
    stays: pd.DataFrame
    findings: list[Check]


def predictive_checks(decoded: Decoded, seed: int) -> Checked:
    """A row for each statistic, and a finding for each check."""
    of_paths, decoded = check_sureness(decoded), decoded.as_measured
    setup, rng, count = decoded.setup, np.random.default_rng([seed, 1]), len(decoded.states)
    steps, bounds, step_s = setup.steps, setup.streams.bounds, setup.rules.step_s
    # Autocorrelation costs the most, and stretches from all over the study suffice for it.
    pieces = setup.pieces(2000)
    sampled = pieces % -(-len(steps) // _MOST_STEPS) == 0
    sample_bounds = bounds_of(pieces[sampled])
    streams = {
        name: it.to_numpy(float)[sampled] for name, it in setup.preset.measurements(steps).items()
    }
    lengths = np.unique(
        np.geomspace(1, _stays(decoded.viterbi, bounds)[0].max() + 1, 30).astype(int)
    )

    def statistics(path: Integers, values: dict[str, Floats]) -> Floats:
        lagged = [
            correlations_within_stays(it, path[sampled], sample_bounds, count)
            for it in values.values()
        ]
        return np.concatenate(
            [_sequence_statistics(path, bounds, count, step_s, lengths), np.ravel(lagged)]
        )

    seen, expected = [], []
    shifted = setup.preset.shifted(steps[sampled].assign(segment=pieces[sampled]))
    simulate_errors = {}
    if setup.latent:
        simulate_errors[setup.latent.name] = setup.latent.error_simulator(sampled)
    for position in np.linspace(0, len(decoded.draws) - 1, _DRAWS).astype(int):
        parameters, path = decoded.draws[position]
        chain, table = setup.switching.chain(parameters), setup.switching.table(parameters)
        again = simulate_states(chain, setup.streams.profiles, bounds, rng.random(len(steps)))
        own = again[sampled].astype(int)
        values = {
            name: np.where(np.isnan(streams[name]), np.nan, it.draw(own, rng))
            for name, it in setup.preset.distributions(table).items()
        }
        for name, measure in shifted.items():
            values[name] = measure.along(table, values[name], own)
        for name, simulate in simulate_errors.items():
            values[name] += simulate(rng)
        seen.append(statistics(path, streams))
        expected.append(statistics(again, values))
    table = _compare(
        _labels(decoded.states, list(streams), lengths), np.array(seen), np.array(expected)
    )
    curves = table[table["check"] == ""].assign(time_s=table["lag"] * step_s)
    table = table[table["check"] != ""].reset_index(drop=True)
    misfits, unsupported = table[table["misfit"]], unsupported_states(decoded)
    findings = [_finding(it, misfits[misfits["check"] == it], unsupported) for it in _MEANINGS]
    curves = curves[["state", "time_s", "observed", "expected", "lower", "upper"]]
    return Checked(table, curves, of_paths + findings)


def _stays(path: Integers, bounds: Integers) -> tuple[Integers, Integers]:
    """Each one's length and first step."""
    begins = begins_run(path)
    begins[bounds[:-1]] = True
    starts = np.flatnonzero(begins)
    return np.diff(starts, append=len(path)), starts


def _sequence_statistics(
    path: Integers, bounds: Integers, states: int, step_s: float, lengths: Integers
) -> Floats:
    stays, starts = _stays(path, bounds)
    state = path[starts].astype(int)
    count, total, squares = (
        np.bincount(state, (stays * step_s) ** power, states) for power in range(3)
    )
    ended = np.bincount(
        state * (len(lengths) + 1) + np.searchsorted(lengths, stays),
        minlength=states * (len(lengths) + 1),
    )
    with np.errstate(invalid="ignore"):
        mean = total / count
        sd = np.sqrt(np.maximum(squares / count - mean**2, 0))
        longer = 1 - ended.reshape(states, -1).cumsum(axis=1)[:, :-1] / count[:, None]
    rates = (np.diff(np.searchsorted(starts, bounds)) - 1) / np.diff(bounds)
    return np.concatenate(
        [total / total.sum(), mean, sd, [rates.mean(), rates.std()], longer.ravel()]
    )


@kernel
def correlations_within_stays(
    values: Floats, path: Integers, bounds: Integers, states: int
) -> Floats:
    """By state and lag, over the pairs of values in one stay; NaN where there are under 30."""
    sums = np.zeros((states, _LAGS, 6))
    for segment in range(len(bounds) - 1):
        run = 0
        for step in range(bounds[segment] + 1, bounds[segment + 1]):
            run = run + 1 if path[step] == path[step - 1] else 0
            for lag in range(min(run, _LAGS)):
                x, y = values[step], values[step - lag - 1]
                if not np.isnan(x + y):
                    for moment, term in enumerate((1.0, x, y, x * x, y * y, x * y)):
                        sums[path[step], lag, moment] += term
    correlations = np.full((states, _LAGS), np.nan)
    for state in range(states):
        for lag in range(_LAGS):
            n, x, y, xx, yy, xy = sums[state, lag]
            spread = (n * xx - x * x) * (n * yy - y * y)
            if n >= 30 and spread > 0:
                correlations[state, lag] = (n * xy - x * y) / math.sqrt(spread)
    return correlations


def _labels(states: tuple[str, ...], streams: list[str], lengths: Integers) -> pd.DataFrame:
    rows = [("budget", "share", state, 0) for state in states]
    rows += [("stays", statistic, state, 0) for statistic in ("mean_s", "sd_s") for state in states]
    rows += [("switches", statistic, "all", 0) for statistic in ("mean", "sd")]
    rows += [("", "longer", state, length) for state in states for length in lengths]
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
    # A check has dozens of statistics, and the draws cannot resolve tails as small as each one's.
    limit = scipy.special.ndtri(1 - _TAIL / table.groupby("check")["check"].transform("size"))
    beyond_chance = (expected - seen).mean().abs() > limit * (expected - seen).std()
    table["misfit"] = beyond_chance & (gap >= table["check"].map(_MATTERS))
    return table


def _finding(check: str, misfits: pd.DataFrame, unsupported: list[str]) -> Check:
    if misfits.empty:
        return Check(check, "yes", f"No misfit was found. {_MEANINGS[check]}")
    headlines = misfits["statistic"].isin(_HEADLINES) & ~misfits["state"].isin(unsupported)
    suits: Suits = "no" if headlines.any() else "partly"
    reach = (
        "That touches the findings, so the decoded numbers stand in place of the model's."
        if headlines.any()
        else "The findings give no number for that."
    )
    return Check(check, suits, f"The model misses {_missed(misfits)}. {reach} {_MEANINGS[check]}")


def _missed(misfits: pd.DataFrame) -> str:
    parts = []
    for statistic, own in misfits.groupby("statistic", sort=False):
        words = _STATISTICS.get(statistic, "how much {statistic} resembles the last one, in {}")
        parts.append(words.format(quoted(own["state"].unique()), statistic=f"'{statistic}'"))
    return "; and ".join(parts)
