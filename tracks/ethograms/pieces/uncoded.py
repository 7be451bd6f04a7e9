"""Time in an observation for which a channel has no behaviour."""

import pandas as pd

from tracks.ethograms.pieces.channels import in_order, reached_s

UNCODED = "(uncoded)"
UNOBSERVED = "(not observed)"


def is_blank(bouts: pd.DataFrame) -> pd.Series:
    """Whether nobody gave a bout's time a name, be it a state or not."""
    return (bouts["kind"] == "uncoded") | (bouts["behaviour"] == UNCODED)


def as_gaps(pieces: pd.DataFrame) -> pd.DataFrame:
    """A gap borrows a neighbour's `row` for its covariates, and has no `partner`."""
    blank = {"modifier": "", "partner": -1, "reentry": False, "next": None}
    return pieces.assign(kind="uncoded", behaviour=UNCODED, **blank).astype({"next": str})


def fill_gaps(states: pd.DataFrame, instants: pd.DataFrame, tolerance_s: float) -> pd.DataFrame:
    """Add a piece for each gap, from a session's first event to its last, and keep the order."""
    events = pd.concat([states, instants]).groupby("session")
    first_s = states["session"].map(events["start_s"].min())
    last_s = states["session"].map(events["end_s"].max())
    reached = reached_s(states)
    opens = reached.isna()
    before = states.assign(start_s=reached.fillna(first_s), end_s=states["start_s"], cut=False)
    closes = opens.shift(-1, fill_value=True)
    after = states.assign(start_s=states["end_s"].clip(lower=reached), end_s=last_s, cut=True)
    gaps = pd.concat([before.assign(start_known=~opens), after[closes].assign(start_known=True)])
    gaps = gaps[(gaps["end_s"] - gaps["start_s"]).round(6) > tolerance_s]
    blanks_named = states["behaviour"].mask(states["kind"] == "uncoded", UNCODED)
    return in_order(pd.concat([states.assign(behaviour=blanks_named), as_gaps(gaps)]))


def share_of(pieces: pd.DataFrame, wanted: pd.Series) -> float:
    """The wanted pieces' part of the total length, from 0 to 1; zero if that total is zero."""
    lengths_s = pieces["end_s"] - pieces["start_s"]
    return float(lengths_s[wanted].sum() / lengths_s.sum()) if lengths_s.sum() else 0.0
