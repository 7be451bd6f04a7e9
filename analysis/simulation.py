"""Simulated studies with a known truth: of the papers' size, and small ones to try things on."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.models.flight.simulation import EAGLES, simulate_tracks
from analysis.models.survival.simulation import (
    AGEING_HENS,
    FED_HENS,
    FERRETS,
    HENS,
    VARIED_HENS,
    SurvivalTruth,
    simulate_ferrets,
    simulate_hens,
)


class Study(NamedTuple):
    table: pd.DataFrame
    truth: dict[str, Any]


def eagles(seed: int, birds: int = 28, segments: int = 599, steps: int = 45_914) -> Study:
    """Flight tracks, by default as many as the paper's, and the parameters that made them."""
    table = simulate_tracks(EAGLES, birds, segments, steps, np.random.default_rng(seed))
    return Study(table, EAGLES.model_dump(mode="json"))


def hens(
    seed: int, pens: int = 6, hens_in_a_pen: int = 20, days: int = 48, truth: SurvivalTruth = HENS
) -> Study:
    """Stays of hens kept in pens, and the parameters that made them."""
    table = simulate_hens(truth, pens, hens_in_a_pen, days, np.random.default_rng(seed))
    return Study(table, truth.model_dump(mode="json"))


def ferrets(seed: int) -> Study:
    """Ferrets' behaviour in a study of fixed size, and the parameters that made it."""
    table = simulate_ferrets(FERRETS, np.random.default_rng(seed))
    return Study(table, FERRETS.model_dump(mode="json"))


STUDIES: dict[str, Callable[[int], Study]] = {
    "eagles": eagles,
    "hens": hens,
    "ferrets": ferrets,
    "ageing_hens": lambda seed: hens(seed, truth=AGEING_HENS),
    "varied_hens": lambda seed: hens(seed, truth=VARIED_HENS),
}
EXAMPLES: dict[str, Callable[..., Study]] = {
    "eagles": lambda seed=1: eagles(seed, birds=6, segments=30, steps=3600),
    "hens": lambda seed=1: hens(seed, pens=6, hens_in_a_pen=4, days=3, truth=FED_HENS),
}
