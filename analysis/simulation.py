"""Simulated studies with a known truth: of the papers' size, and small ones to try things on."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.models.flight.simulation import EAGLES, simulate_tracks
from analysis.models.movement.gannets import ColonyTruth, simulate_gannets, sites_of
from analysis.models.path.simulation import SealsTruth, simulate_seals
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
    """Any `sites` are GeoJSON."""

    table: pd.DataFrame
    truth: dict[str, Any]
    sites: dict[str, object] | None = None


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


def gannets(seed: int = 1, labelled: int = 0) -> Study:
    """Ten birds' trips from a colony. So many of them are `labelled` with their true behaviour."""
    truth = ColonyTruth()
    table = simulate_gannets(truth, 10, 3, np.random.default_rng(seed))
    states = table.pop("true_state")
    if labelled:
        table["behaviour"] = states.where(table["bird"].isin(table["bird"].unique()[:labelled]), "")
    return Study(table, truth.model_dump(mode="json"))


def seals(seed: int = 1) -> Study:
    """Four seals' fixes from Argos."""
    truth = SealsTruth()
    return Study(
        simulate_seals(truth, 4, np.random.default_rng(seed)), truth.model_dump(mode="json")
    )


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
    "gannets": gannets,
    "wind_farm": lambda seed=1: gannets(seed)._replace(sites=sites_of(ColonyTruth())),
    "labelled_gannets": lambda seed=1: gannets(seed, labelled=5),
    "seals": seals,
}
