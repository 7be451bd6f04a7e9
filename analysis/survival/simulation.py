"""Sequences of stays drawn from the model: competing Weibull exits with frailties."""

import itertools
import math

import numpy as np
import pandas as pd

from analysis.arrays import Floats
from tracks.settings import Frozen


class SurvivalTruth(Frozen):
    """`coefficient` is each transition's log mean time in seconds, and `sd` each grouping's."""

    coefficient: dict[str, float]
    shape: float
    sd: dict[str, float]
    day_s: float
    effects: dict[str, float] = {}


HENS = SurvivalTruth(
    coefficient={
        "litter>lower_tier": 7.6,
        "litter>wintergarden": 8.9,
        "lower_tier>litter": 7.2,
        "lower_tier>nest": 8.0,
        "nest>litter": 10.0,
        "nest>lower_tier": 6.6,
        "nest>upper_tier": 6.9,
        "upper_tier>litter": 10.8,
        "upper_tier>lower_tier": 10.2,
        "upper_tier>nest": 7.3,
        "wintergarden>litter": 7.1,
    },
    shape=0.75,
    sd={"pen": 0.15, "hen": 0.35, "hen:date": 0.25, "date": 0.10},
    day_s=15 * 3600,
)

_CHAMBERS = ("balls", "choice", "control", "foraging", "sleeping", "social", "tunnel", "water")
_ATTRACTIONS = (0.0, 0.5, -1.2, 0.6, 0.9, 0.3, -0.2, 0.1)
_WEIGHTS = ("0 g", "250 g", "500 g", "1000 g", "1500 g")
FERRETS = SurvivalTruth(
    coefficient={
        f"{source}>{target}": round(8.6 + held - drawn - 0.7 * (source == target), 2)
        for (source, held), (target, drawn) in itertools.product(
            zip(_CHAMBERS, _ATTRACTIONS, strict=True), repeat=2
        )
        if not source == target == "control"
    },
    shape=0.7,
    sd={"ferret": 0.3, "ferret:day": 0.25},
    day_s=22 * 3600,
    effects=dict(zip(_WEIGHTS, (-0.6, -0.3, 0.0, 0.3, 0.6), strict=True)),
)


def simulate_hens(
    truth: SurvivalTruth, pens: int, hens_in_a_pen: int, days: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Each pen is watched on `days` of the study's dates, which are nearly three times as many."""
    dates = pd.date_range("2021-11-01", periods=days * 11 // 4, freq="2D").strftime("%Y-%m-%d")
    rows = [
        (f"pen-{pen + 1}", f"hen-{pen * hens_in_a_pen + hen + 1:03}", date)
        for pen, watched in enumerate(rng.choice(dates, days, replace=False) for _ in range(pens))
        for hen in range(hens_in_a_pen)
        for date in sorted(watched)
    ]
    observations = pd.DataFrame(rows, columns=["pen", "hen", "date"])
    return simulate_stays(truth, observations, np.zeros(len(rows)), "zone", rng)


def simulate_ferrets(truth: SurvivalTruth, rng: np.random.Generator) -> pd.DataFrame:
    """Seven ferrets on 76 days in all, behind doors that grow heavier."""
    rows = [
        (f"ferret-{ferret + 1}", f"day-{day + 1:02}", _WEIGHTS[day * len(_WEIGHTS) // days])
        for ferret, days in enumerate((11, 11, 11, 11, 11, 11, 10))
        for day in range(days)
    ]
    observations = pd.DataFrame(rows, columns=["ferret", "day", "weight"])
    offsets = observations["weight"].map(truth.effects).to_numpy()
    return simulate_stays(truth, observations, offsets, "chamber", rng)


def simulate_stays(
    truth: SurvivalTruth,
    observations: pd.DataFrame,
    offsets: Floats,
    state_column: str,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """A day of stays for each row of `observations`, whose log means are moved by `offsets`."""
    states = np.unique([name.split(">") for name in truth.coefficient])
    means_s = np.exp([[truth.coefficient.get(f"{a}>{b}", np.inf) for b in states] for a in states])
    for grouping, sd in truth.sd.items():
        level = observations.groupby(grouping.split(":")).ngroup().to_numpy()
        offsets = offsets + rng.normal(0, sd, level.max() + 1)[level]
    tempos = np.exp(offsets) / math.gamma(1 + 1 / truth.shape)

    row = np.arange(len(observations))
    state, clock_s = rng.integers(len(states), size=len(row)), np.zeros(len(row))
    parts = []
    while len(row):
        waits_s = (
            means_s[state] * tempos[row, None] * rng.weibull(truth.shape, means_s[state].shape)
        )
        end_s = np.minimum((clock_s + waits_s.min(axis=1)).round(2), truth.day_s)
        onward, moved = waits_s.argmin(axis=1), end_s < truth.day_s
        columns = {
            state_column: states[state],
            f"next_{state_column}": np.where(moved, states[onward], ""),
            "start_s": clock_s,
            "duration_s": (end_s - clock_s).round(2),
        }
        parts.append(pd.DataFrame(columns, index=row))
        row, state, clock_s = row[moved], onward[moved], end_s[moved]
    stays = pd.concat(parts).sort_index(kind="stable")
    return observations.join(stays).reset_index(drop=True)
