"""Which states the data call for, before anything drives the switching among them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.core.progress import Report
from analysis.core.wording import listed
from analysis.hmm.estimation.modes import LocalMode, find_modes, warm_up
from analysis.hmm.setup import Setup
from analysis.models.flight.search import search
from analysis.models.hidden_states.spec import FlightSpec, MovementSpec
from analysis.models.movement.dependence import Wishes
from analysis.models.movement.search import Search
from tracks import Dataset
from tracks.parts import PLANAR


class Structure(NamedTuple):
    """`modes` has the setup's own first. `counts` says how any number of states was chosen."""

    setup: Setup
    modes: list[LocalMode]
    counts: pd.DataFrame | None = None
    notes: Sequence[str] = ()


def find_structures(
    dataset: Dataset,
    spec: FlightSpec | MovementSpec,
    setups: list[Setup],
    rng: np.random.Generator,
    report: Report,
) -> list[Structure]:
    """One, or one for each number of states in a range that is to be compared."""
    warm_up(setups[0], report)
    if isinstance(spec, MovementSpec):
        wishes, on_earth = Wishes(spec.lean, spec.own_means), dataset.layout != PLANAR
        choices = [setups] if spec.chooses_states else [[setup] for setup in setups]
        return [Structure(*Search(each, wishes, on_earth, rng).run()) for each in choices]
    if spec.preset == "paper":
        return [Structure(setups[0], find_modes(setups[0], rng))]
    setup, modes, absent = search(setups[0], rng)
    notes = [
        f"The fit leaves out {listed([it for it in absent if absent[it] == reason])}: {reason}."
        for reason in dict.fromkeys(absent.values())
    ]
    return [Structure(setup, modes, notes=notes)]
