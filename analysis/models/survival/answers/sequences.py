"""The likeliest runs of three behaviours."""

import numpy as np
import pandas as pd

from analysis.core.intervals import mean_and_interval
from analysis.models.survival.answers.curves import Outcomes
from analysis.models.survival.answers.prediction import Prediction
from analysis.models.survival.inference import Draws, Fitted

_LISTED = 20


def likeliest_sequences(fitted: Fitted, outcomes: Outcomes, draws: Draws) -> pd.DataFrame:
    """The chance that a stay taken at random begins each, and the share of runs that really did.

    Without `previous` in the formula, a gap between the two shows that it matters.
    """
    stays, sequences = fitted.stays.table, {}
    remembers = "previous" in fitted.stays.columns
    by_state = {risk.state: (risk, outcome) for risk, outcome in outcomes.items()}
    for first, outcome in outcomes.items():
        for at, state in enumerate(first.exits["to"]):
            if state not in by_state:
                continue
            flow = outcome.incidence[:, at, -1] * first.weights.sum() / stays["weight"].sum()
            second, onward = by_state[state]
            if remembers and len(after := second.having({"previous": first.state})):
                [onward] = Prediction(fitted, [second.sample(300, after)]).outcomes(draws)
            for way, last in enumerate(second.exits["to"]):
                sequences[first.state, state, last] = flow * onward.incidence[:, way, -1]
    if not sequences:
        return pd.DataFrame()
    chances = pd.DataFrame(sequences)
    chances = chances[chances.mean().nlargest(_LISTED).index]
    following = stays.groupby("observation")[["state", "next"]].shift(-1)
    runs = stays[["state", "next"]].assign(last=following["next"])[
        stays["next"] == following["state"]
    ]
    seen = runs.value_counts(normalize=True)
    return chances.columns.to_frame(index=False, name=["first", "second", "third"]).assign(
        **mean_and_interval(chances.to_numpy(), "probability"),
        observed=[seen.get(key, 0.0) if len(seen) else np.nan for key in chances.columns],
    )
