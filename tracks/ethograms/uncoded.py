"""Time in an observation for which a channel has no behaviour."""

import pandas as pd

from tracks.ethograms.channels import reached_s
from tracks.reading.rows import Rows

UNCODED = "(uncoded)"


def fill_gaps(
    rows: Rows, states: pd.DataFrame, instants: pd.DataFrame, tolerance_s: float
) -> pd.DataFrame:
    """Add a piece for each gap, from a session's first event to its last, and keep the order.

    Such a piece borrows a neighbour's `row` for its covariates, and has no `partner`.
    """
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
    gaps = gaps.assign(kind="uncoded", modifier="", partner=-1, reentry=False, next=None)

    order = ["observation", "channel", "start_s", "end_s"]
    pieces = pd.concat([states, gaps.astype({"next": str})]).sort_values(
        order, kind="stable", ignore_index=True
    )
    uncoded = pieces["kind"] == "uncoded"
    pieces.loc[uncoded, "behaviour"] = rows.options.uncoded_as or UNCODED
    if rows.options.uncoded_as:
        # A pause in recording is not a behaviour, whatever the gaps are called.
        paused = uncoded & (pieces["partner"] < 0) & pieces["cut"].shift(1, fill_value=False)
        paused &= reached_s(pieces).notna()
        pieces.loc[uncoded & ~paused, "kind"] = "state"
        pieces.loc[paused, "behaviour"] = UNCODED
    elif len(gaps):
        share = (pieces["end_s"] - pieces["start_s"])[uncoded].sum() / (
            pieces["end_s"] - pieces["start_s"]
        ).sum()
        rows.assume(
            f"{share:.1%} of the time is uncoded (gaps of over {tolerance_s:g} s). A bout that "
            "ends in it counts as cut off, not as a transition. If that time is a behaviour too, "
            "name it (--uncoded-as other)."
        )
    return pieces
