"""What a reader of a flight fit should know, besides whether it converged."""

import numpy as np
import pandas as pd

from analysis.movement.inference import FlightInference
from analysis.movement.starts import STARTS
from tracks.errors import quoted

# A state is unsupported if the data could do with fewer of its steps than this.
_FEWEST_STEPS = 5
_CLOSE_LOG_DENSITY = 10


def unsupported_states(inference: FlightInference) -> list[str]:
    fewest = np.quantile(inference.counts.sum(axis=1), 0.025, axis=0)
    return [state for state, n in zip(inference.states, fewest, strict=True) if n < _FEWEST_STEPS]


def write_notes(fixes: pd.DataFrame, steps: pd.DataFrame, inference: FlightInference) -> list[str]:
    notes = []
    if left_out := sorted(set(fixes["animal"].unique()) - set(steps["animal"].unique())):
        notes.append(
            f"{quoted(left_out, len(left_out))} had no long enough run of fixes at this step, and "
            "are left out. A longer step may keep them."
        )
    if (filled := steps["step_m"].isna().mean()) > 0.005:
        notes.append(
            f"{filled:.0%} of the steps fall in short gaps. They count as missing, and their "
            "states are inferred from their neighbours."
        )
    if unsupported := unsupported_states(inference):
        notes.append(
            f"The data give little or no support to {quoted(unsupported)}. Its share may be zero, "
            "and its own parameters mostly repeat the priors."
        )
    best, *others = inference.peaks
    for rival in others:
        if (behind := best.mode.log_density - rival.mode.log_density) < _CLOSE_LOG_DENSITY:
            notes.append(
                f"Another solution fits almost as well ({behind:.1f} lower in log density; reached "
                f"by {rival.starts} of {STARTS} starts, against {best.starts}). It gives "
                f"{rival.differs_from(best):.0%} of the steps to other states, which the "
                "intervals may not reflect."
            )
    if "orographic" not in inference.states:
        notes.append("Without terrain, soaring along ridges is part of level flight.")
    return notes
