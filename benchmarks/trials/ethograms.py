"""Animals that go from one behaviour to the next, and the truth about their population.

A session has a rate for each transition. A stay leads somewhere with chances in proportion to its
state's rates, and its mean is one over their sum. So a family other than the Weibull, or a length
that goes with the destination, breaks proportional hazards.
"""

import functools
import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
import scipy.signal
import scipy.special

from benchmarks.trials.answers import ANY, Answers, Measure, Mixture

_POPULATION = 40_000
# Watching begins in the middle of things: this many of the longest mean stay after the first.
_RUN_IN = 12
# A scorer cannot press two keys faster.
_SHORTEST_S = 0.1
_EDGES_S = np.geomspace(_SHORTEST_S / 2, 1e6, 2001)


@dataclass(frozen=True)
class Variation:
    """The levels of a column differ in their log rates. SDs may be given for each state left.

    `carry_over` is the correlation between one level and the next, as of consecutive dates.
    """

    between: str
    by: Literal["state", "transition"]
    sd: float | tuple[float, ...]
    carry_over: float = 0

    def draw(self, levels: int, states: int, rng: np.random.Generator) -> np.ndarray:
        """Independent levels, with shape (levels, states, states or 1)."""
        shape = (levels, states, states if self.by == "transition" else 1)
        return rng.normal(size=shape) * np.reshape(self.sd, (-1, 1))


@dataclass(frozen=True)
class Effect:
    """A factor on the odds of going from `state` `to` another, or else on its stays, or on all."""

    factor: float
    state: str | None = None
    to: str | None = None


class Stays(NamedTuple):
    """Uncut, in order of time within each session. Watching starts at zero."""

    session: np.ndarray
    state: np.ndarray
    to: np.ndarray
    start_s: np.ndarray
    end_s: np.ndarray


class _Tally(NamedTuple):
    """Means over sessions. `stays` is by state, destination and length; `seconds` sums lengths."""

    shares: np.ndarray
    stays: np.ndarray
    seconds: np.ndarray


@dataclass(frozen=True)
class Ethogram:
    """`shape` is a lognormal's sigma. `odds` and `by_destination` have a row for each state."""

    states: tuple[str, ...]
    mean_s: tuple[float, ...]
    odds: tuple[tuple[float, ...], ...]
    family: Literal["weibull", "gamma", "lognormal"]
    shape: tuple[float, ...]
    session_s: float
    effect: Effect
    variations: tuple[Variation, ...] = ()
    by_destination: tuple[tuple[float, ...], ...] | None = None

    def simulate(
        self, sessions: pd.DataFrame, doses: np.ndarray, rng: np.random.Generator
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The rows of a file, indexed by their session; and each session's own measures."""
        deviations = np.zeros((len(sessions), len(self.states), len(self.states)))
        for variation in self.variations:
            codes, levels = pd.factorize(sessions[variation.between], sort=True)
            draws = variation.draw(len(levels), len(self.states), rng)
            deviations += drifting(draws, variation.carry_over)[codes]
        length_s = self.session_s * sessions["watched"].to_numpy(float)
        stays = self.run(deviations, doses, length_s, rng)
        bouts = pd.DataFrame(
            {
                "behaviour": np.take(self.states, stays.state),
                "start": stays.start_s.clip(min=0).round(2),
                "end": np.minimum(stays.end_s, length_s[stays.session]).round(2),
            },
            stays.session,
        )
        bouts = bouts[bouts["end"] > bouts["start"]].sort_index(kind="stable")
        measures = self._measures(bouts)
        if "date" in sessions:
            morning = sessions["date"].take(bouts.index).to_numpy() + np.timedelta64(9, "h")
            for end in ("start", "end"):
                bouts[end] = morning + (1000 * bouts[end]).round().to_numpy("timedelta64[ms]")
        return bouts, measures

    def run(
        self,
        deviations: np.ndarray,
        doses: np.ndarray,
        length_s: np.ndarray,
        rng: np.random.Generator,
    ) -> Stays:
        """All the stays that reach into each session."""
        chances, mean_s = self._chances_and_means(deviations, doses)
        thresholds, parts = chances.cumsum(axis=2)[..., :-1], []
        session = np.arange(len(doses))
        state = rng.integers(len(self.states), size=len(session))
        start_s = -_RUN_IN * mean_s.max(axis=(1, 2))
        while len(session):
            to = (rng.random((len(session), 1)) >= thresholds[session, state]).sum(axis=1)
            stay_s = mean_s[session, state, to] * self._lengths(np.take(self.shape, state), rng)
            end_s = start_s + stay_s.clip(min=_SHORTEST_S)
            parts.append([each[end_s > 0] for each in (session, state, to, start_s, end_s)])
            going = end_s < length_s[session]
            session, state, start_s = session[going], to[going], end_s[going]
        return Stays(*map(np.concatenate, zip(*parts, strict=True)))

    def _chances_and_means(
        self, deviations: np.ndarray, doses: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        odds = np.array(self.odds, float)
        weights = odds / odds.sum(axis=1, keepdims=True) * np.exp(deviations)
        mean_s = np.reshape(self.mean_s, (-1, 1)) / weights.sum(axis=2, keepdims=True)
        mean_s = mean_s * np.array(self.by_destination or np.ones_like(odds))
        effect, factors = self.effect, self.effect.factor**doses
        if effect.state is None:
            mean_s *= factors[:, None, None]
        elif effect.to is None:
            mean_s[:, self.states.index(effect.state)] *= factors[:, None]
        else:
            weights[:, self.states.index(effect.state), self.states.index(effect.to)] *= factors
        return weights / weights.sum(axis=2, keepdims=True), mean_s

    def _lengths(self, shape: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """With a mean of one."""
        if self.family == "weibull":
            return rng.weibull(shape) / scipy.special.gamma(1 + 1 / shape)
        if self.family == "gamma":
            return rng.gamma(shape, 1 / shape)
        return rng.lognormal(-(shape**2) / 2, shape)

    def _measures(self, bouts: pd.DataFrame) -> pd.DataFrame:
        """What a biologist would work out for each session. One of two complements is enough."""
        seconds, following = bouts["end"] - bouts["start"], bouts.groupby(level=0)["behaviour"]
        following, measures = following.shift(-1), {}
        for state, odds in zip(self.states, self.odds, strict=True):
            within = bouts["behaviour"] == state
            total_s = _by_session(seconds.where(within, 0))
            ended = _by_session(within & following.notna()).replace(0, math.nan)
            measures[Measure(state, ANY, "share")] = total_s / _by_session(seconds)
            measures[Measure(state, ANY, "mean_s")] = np.log(total_s / ended)
            exits = [to for to, each in zip(self.states, odds, strict=True) if each]
            for to in exits if len(exits) > 2 else exits[1:]:
                taken = _by_session(within & (following == to))
                measures[Measure(state, to, "probability")] = taken / ended
        return pd.DataFrame(measures)

    def truth(self, mixture: Mixture) -> Answers:
        """Shares weigh animals equally. The rest are of the stays begun in equal sessions."""
        tallies = [_tally(self, dose) for dose in mixture]
        shares, stays, seconds = (
            np.average(each, axis=0, weights=list(mixture.values()))
            for each in zip(*tallies, strict=True)
        )
        answers = {}
        for at, state in enumerate(self.states):
            answers[Measure(state, ANY, "share")] = shares[at]
            exits = {ANY: (stays[at].sum(axis=0), seconds[at].sum())}
            for to in np.flatnonzero(self.odds[at]):
                exits[self.states[to]] = (stays[at, to], seconds[at, to])
            for to, (counts, total_s) in exits.items():
                answers[Measure(state, to, "mean_s")] = total_s / counts.sum()
                answers[Measure(state, to, "median_s")] = np.interp(
                    counts.sum() / 2, counts.cumsum(), _EDGES_S[1:]
                )
                if to != ANY:
                    answers[Measure(state, to, "probability")] = counts.sum() / stays[at].sum()
        return answers


def drifting(draws: np.ndarray, carry_over: float) -> np.ndarray:
    """Independent draws along the first axis, made a stationary autoregression of the same SD."""
    shocks = np.concatenate([draws[:1], draws[1:] * math.sqrt(1 - carry_over**2)])
    return scipy.signal.lfilter([1], [1, -carry_over], shocks, axis=0)


def _by_session(values: pd.Series) -> pd.Series:
    return values.groupby(level=0).sum()


@functools.cache
def _tally(ethogram: Ethogram, dose: float) -> _Tally:
    """Every session is of a new animal, in a new pen, on a new day."""
    rng, states, length_s = np.random.default_rng(0), len(ethogram.states), ethogram.session_s
    deviations = np.zeros((_POPULATION, states, states))
    for variation in ethogram.variations:
        deviations += variation.draw(_POPULATION, states, rng)
    stays = ethogram.run(
        deviations, np.full(_POPULATION, dose), np.full(_POPULATION, length_s), rng
    )
    watched_s = stays.end_s.clip(max=length_s) - stays.start_s.clip(min=0)
    begun = stays.start_s >= 0
    transition, stay_s = (
        (stays.state * states + stays.to)[begun],
        (stays.end_s - stays.start_s)[begun],
    )
    bins = len(_EDGES_S) - 1
    cells = transition * bins + np.searchsorted(_EDGES_S[1:-1], stay_s)
    return _Tally(
        np.bincount(stays.state, watched_s, states) / length_s / _POPULATION,
        np.bincount(cells, minlength=states**2 * bins).reshape(states, states, bins) / _POPULATION,
        np.bincount(transition, stay_s, states**2).reshape(states, states) / _POPULATION,
    )
