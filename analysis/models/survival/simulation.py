"""Sequences of stays drawn from the model: competing exits with frailties."""

import itertools

import numpy as np
import pandas as pd
import scipy.special

from analysis.core.arrays import Floats
from analysis.models.survival.spec import Family
from tracks.settings import Frozen


class SurvivalTruth(Frozen):
    """`coefficient` is each transition's log mean time in seconds, and `sd` each grouping's.

    `shapes` and `sd_by_transition` have values for each transition. `effects` are those of a
    treatment's levels on the log times, and `ageing` is the depth of each transition's bend with
    age. Pens take turns at the `diets`, which have effects on some transitions' log times.
    """

    coefficient: dict[str, float]
    shape: float
    sd: dict[str, float]
    day_s: float
    family: Family = "weibull"
    effects: dict[str, float] = {}
    shapes: dict[str, float] = {}
    sd_by_transition: dict[str, dict[str, float]] = {}
    ageing: dict[str, float] = {}
    diets: dict[str, dict[str, float]] = {}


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
_TRANSITIONS = list(HENS.coefficient)
FED_HENS = HENS.model_copy(
    update={
        "sd": HENS.sd | {"pen": 0.05},
        "diets": {"mash": {}, "scatter": {"litter>lower_tier": 1.5, "litter>wintergarden": 1.5}},
    }
)
AGEING_HENS = HENS.model_copy(
    update={
        "effects": {"brown": -0.15, "white": 0.15},
        "ageing": dict(
            zip(_TRANSITIONS, np.linspace(-0.4, 0.6, 11).round(1).tolist(), strict=True)
        ),
    }
)
_INDIVIDUAL = ("nest>upper_tier", "upper_tier>nest")
VARIED_HENS = AGEING_HENS.model_copy(
    update={
        "sd": {"pen": 0.15, "date": 0.10},
        "shapes": dict(zip(_TRANSITIONS, np.linspace(0.6, 1.1, 11).round(2).tolist(), strict=True)),
        "sd_by_transition": {
            "hen": {name: 0.7 if name in _INDIVIDUAL else 0.25 for name in _TRANSITIONS},
            "hen:date": {name: 0.35 if name in _INDIVIDUAL else 0.45 for name in _TRANSITIONS},
        },
    }
)
AGES_D = (150, 420)

_CHAMBERS = ("balls", "choice", "control", "foraging", "sleeping", "social", "tunnel", "water")
_ATTRACTIONS = (0.0, 1.6, -2.0, 1.1, 2.2, -0.7, -1.4, 0.3)
_WEIGHTS = ("0 g", "250 g", "500 g", "1000 g", "1500 g")
FERRETS = SurvivalTruth(
    coefficient={
        f"{source}>{target}": round(10.5 + 0.3 * held - drawn - 0.7 * (source == target), 2)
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
    offsets = np.zeros((len(rows), len(truth.coefficient)))
    if truth.effects:
        breeds = np.array(list(truth.effects))
        observations["breed"] = breeds[pd.factorize(observations["hen"])[0] % len(breeds)]
        offsets += observations["breed"].map(truth.effects).to_numpy()[:, None]
    if truth.diets:
        diets = np.array(list(truth.diets))
        observations["diet"] = diets[pd.factorize(observations["pen"])[0] % len(diets)]
        effects = pd.DataFrame(truth.diets, list(truth.coefficient), dtype=float).fillna(0)
        offsets += effects[observations["diet"]].to_numpy().T
    if truth.ageing:
        ages = np.linspace(*AGES_D, len(dates)).round()[dates.get_indexer(observations["date"])]
        observations["age"] = ages.astype(int)
        offsets += np.outer(age_bend(ages), list(truth.ageing.values()))
    return simulate_stays(truth, observations, offsets, "zone", rng)


def age_bend(ages_d: Floats) -> Floats:
    """A rise that levels off, with a mean of zero over the study."""
    return np.sin(0.75 * np.pi * (ages_d - AGES_D[0]) / (AGES_D[1] - AGES_D[0])) - 0.7245


def simulate_ferrets(truth: SurvivalTruth, rng: np.random.Generator) -> pd.DataFrame:
    """Seven ferrets on 76 days in all, behind doors that grow heavier."""
    rows = [
        (f"ferret-{ferret + 1}", f"day-{day + 1:02}", _WEIGHTS[day * len(_WEIGHTS) // days])
        for ferret, days in enumerate((11, 11, 11, 11, 11, 11, 10))
        for day in range(days)
    ]
    observations = pd.DataFrame(rows, columns=["ferret", "day", "weight"])
    offsets = observations["weight"].map(truth.effects).to_numpy()[:, None]
    return simulate_stays(truth, observations, offsets, "chamber", rng)


def simulate_stays(
    truth: SurvivalTruth,
    observations: pd.DataFrame,
    offsets: Floats,
    state_column: str,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """A day of stays for each row of `observations`. `offsets` has a column for each transition."""
    names = list(truth.coefficient)
    states, pairs = np.unique([name.split(">") for name in names], return_inverse=True)
    sources, targets = pairs.reshape(-1, 2).T
    predictor = offsets + list(truth.coefficient.values())
    sds = {name: np.array([sd]) for name, sd in truth.sd.items()}
    sds |= {
        name: np.array([own[it] for it in names]) for name, own in truth.sd_by_transition.items()
    }
    for grouping, sd in sds.items():
        level = observations.groupby(grouping.split(":")).ngroup().to_numpy()
        predictor = predictor + rng.normal(0, sd, (level.max() + 1, len(sd)))[level]
    shapes = np.array([truth.shapes.get(name, truth.shape) for name in names])

    row = np.arange(len(observations))
    state, clock_s = rng.integers(len(states), size=len(row)), np.zeros(len(row))
    parts = []
    while len(row):
        waits_s = draw_waits_s(truth.family, predictor[row], shapes, rng)
        waits_s[state[:, None] != sources] = np.inf
        end_s = np.minimum((clock_s + waits_s.min(axis=1)).round(2), truth.day_s)
        onward, moved = targets[waits_s.argmin(axis=1)], end_s < truth.day_s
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


def draw_waits_s(
    family: Family,
    predictor: Floats,
    shape: Floats,
    rng: np.random.Generator,
    floor_s: Floats | float = 0,
) -> Floats:
    """A time to each exit, given that it is longer than `floor_s`."""
    scale, left = np.exp(predictor), rng.uniform(1e-300, 1, predictor.shape)
    if family == "gamma":
        left *= scipy.special.gammaincc(shape, floor_s * shape / scale)
        return np.asarray(scipy.special.gammainccinv(shape, left) * scale / shape)
    if family == "lognormal":
        left *= scipy.special.ndtr((predictor - np.log(floor_s + 1e-300)) / shape)
        return np.asarray(scale * np.exp(-shape * scipy.special.ndtri(left)))
    scale /= scipy.special.gamma(1 + 1 / shape)
    return np.asarray(scale * ((floor_s / scale) ** shape - np.log(left)) ** (1 / shape))
