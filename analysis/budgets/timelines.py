"""An ethogram's bouts or scans, or decoded steps, as a timeline to compare budgets on."""

import numpy as np
import pandas as pd

from analysis.budgets.units import Timeline
from analysis.movement.hidden.decoder import Decoded
from analysis.variables import nameable_columns
from tracks import Dataset
from tracks.ethograms.budgets import counted


def observed_timeline(dataset: Dataset) -> Timeline:
    amounts = counted(dataset)
    dataset = dataset.where(amounts.notna())
    bouts = dataset.table
    path, states = pd.factorize(bouts["behaviour"], sort=True)
    columns = nameable_columns(dataset).assign(
        **bouts[["animal", "observation"]], unit=bouts["observation"]
    )
    follows = (bouts["observation"] == bouts["observation"].shift()).to_numpy()
    by_state = np.eye(len(states))[path] * amounts.dropna().to_numpy()[:, None]
    return Timeline(columns, list(states), by_state, follows, path[None])


def decoded_timeline(dataset: Dataset, decoded: Decoded) -> Timeline:
    steps = decoded.setup.steps
    columns = nameable_columns(dataset).iloc[steps["fix"]].reset_index(drop=True)
    columns = columns.assign(**steps[["animal", "track"]], unit=steps["track"])
    follows = (steps["segment"] == steps["segment"].shift()).to_numpy()
    return Timeline(columns, list(decoded.states), decoded.probabilities, follows, decoded.paths)
