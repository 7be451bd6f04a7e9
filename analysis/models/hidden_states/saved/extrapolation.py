"""Notes on what new tracks hold that a saved model never saw."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from analysis.core.wording import plain
from analysis.hmm.regression import STEPS, StepRegression
from analysis.models.flight.preset import Flight
from analysis.models.movement.preset import Movement
from tracks import InputError
from tracks.errors import quoted

# New data are unlike the old if more than this share lies beyond the saved range.
_UNLIKE = 0.03


def _beyond(name: str, share: float, low: float, high: float) -> list[str]:
    sentence = (
        f"{share:.0%} of the values of '{name}' lie outside what the fit saw ({plain(low, 4)} to "
        f"{plain(high, 4)}), so their states are guesses. Consider a new fit."
    )
    return [sentence] if share > _UNLIKE else []


def unseen_measurements(
    preset: Flight | Movement, steps: pd.DataFrame, ranges: Mapping[str, list[float]]
) -> list[str]:
    """Notes on measures that are lacking, beyond the fit's `ranges`, or wrongly zero or less."""
    notes = []
    for name, values in preset.measurements(steps).items():
        if not values.count():
            notes.append(
                f"The fit used '{name}', which these tracks lack. Their states are less sure."
            )
        elif name in ranges:
            notes += _beyond(name, 1 - values.dropna().between(*ranges[name]).mean(), *ranges[name])
    for each in (preset.step, *preset.others) if isinstance(preset, Movement) else ():
        values = preset.measurements(steps)[each.name]
        if each.record.support == "positive" and (
            count := ((values < 0) | ((values == 0) & (not each.zero_share))).sum()
        ):
            notes.append(
                f"{count:,} values of '{each.name}' are zero or less, which the fit never saw. "
                "They count as missing."
            )
    return notes


def unseen_covariates(rows: pd.DataFrame, regression: StepRegression) -> list[str]:
    """Notes on numbers beyond the fit's range, and on new levels. Text for numbers is refused."""
    notes = []
    for name in regression.formula.columns:
        old, new = regression.rows[name], rows[name]
        if old.dtype.kind == "f":
            if new.dtype.kind != "f":
                raise InputError(f"The fit had numbers for '{name}', but these tracks have text.")
            notes += _beyond(
                name,
                np.average(~new.between(old.min(), old.max()), weights=rows[STEPS]),
                old.min(),
                old.max(),
            )
        elif unseen := sorted(set(new) - {"", *old}):
            notes.append(
                f"The fit never saw {name} {quoted(unseen)}, which it takes to be average."
            )
    return notes
