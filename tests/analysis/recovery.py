"""Holding a flight fit against the truth that its data were drawn from."""

import pandas as pd

from analysis.models.flight.preset import EMISSIONS


def assert_recovers_flight(parameters, truth, within_sds=4):
    parameters = parameters.set_index(["parameter", "level"])
    for name in EMISSIONS:
        for state, value in zip(truth.states, getattr(truth, name), strict=True):
            row = parameters.loc[name, state]
            # This one is not estimated, but set from a rough estimate of the altitude error.
            if (name, state) == ("climb_sd_m", "perching"):
                assert 0.5 < row["median"] / value < 2
                continue
            assert abs(row["median"] - value) <= within_sds * row["sd"] + 1e-9, (name, state, row)


def share_classified_rightly(states, fixes):
    truth = fixes.dropna(subset="true_state")
    truth = truth.assign(start=pd.to_datetime(truth["timestamp"], utc=True))
    both = truth.merge(
        states.assign(start=pd.to_datetime(states["start"], utc=True)),
        how="left",
        left_on=["individual-local-identifier", "start"],
        right_on=["animal", "start"],
    )
    return (both["state"] == both["true_state"]).mean()
