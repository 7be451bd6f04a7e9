"""Starts and stops on rows of their own, as BORIS and The Observer write them."""

import pandas as pd

from tracks.errors import InputError
from tracks.ethograms.entries.reading import drop_duplicates
from tracks.reading.rows import Rows
from tracks.reading.times.date_signs import slipped_bouts
from tracks.reading.times.wild_dates import set_aside


def pair_events(rows: Rows, entries: pd.DataFrame, on_clock: bool) -> pd.DataFrame:
    """A piece from each start to its stop, and the point events.

    A stop with no start is dropped. A start with no stop is cut off at its behaviour's next start,
    or else at the session's last event.
    """
    rows.require("status", "the mark of starts and stops")
    entries = drop_duplicates(rows, entries)
    points, events = entries[entries["mark"] == "point"], entries[entries["mark"] != "point"]
    keys = ["observation", "channel", "behaviour"]
    # Some programs repeat the modifier on the stop, and may then run one behaviour twice at once.
    if (events["modifier"][events["mark"] == "stop"] != "").any():
        keys.append("modifier")
    events = _in_turn(events.assign(key=events.groupby(keys).ngroup()))

    following = events.groupby("key")[["stops", "start_s", "row"]].shift(-1)
    paired = ~events["stops"] & following["stops"].eq(True)
    orphans = events["stops"] & ~paired.shift(1, fill_value=False)
    rows.drop(pd.Index(events["row"][orphans]), "a stop with no start")
    if on_clock:
        slipped = slipped_bouts(
            events.assign(end_s=following["start_s"])[paired], rows.options.zone
        )
        slipped = slipped.reindex(events.index, fill_value=False)
        # Which of the two has the wrong date cannot be told, so the stop goes with its start.
        slipped |= slipped.shift(1, fill_value=False)
        set_aside(rows, slipped.groupby(events["row"]).any(), ["start", "time"])
        if not rows.options.keep_wild_dates:
            entries = entries.drop(index=slipped.index[slipped])
            events, following, paired = events[~slipped], following[~slipped], paired[~slipped]
    last_s = entries.groupby("session")["start_s"].transform("max")
    pieces = events.assign(
        end_s=following["start_s"].fillna(last_s),
        partner=following["row"].where(paired, events["row"]).astype(int),
        cut=~paired,
    )[~events["stops"]]
    if pieces["cut"].any():
        rows.assume(
            f"{pieces['cut'].sum():,} starts have no stop (the first is in "
            f"{rows.place(pieces['row'][pieces['cut']].min())}). They are kept as bouts that were "
            "cut off, at their observation's last event or at their behaviour's next start."
        )
    if pieces.empty and points.empty:
        raise InputError("The file has stops but no starts. Export all events.")
    return pd.concat([pieces.drop(columns=["key", "stops"]), points])


def _in_turn(events: pd.DataFrame) -> pd.DataFrame:
    """Sorted, with `stops`. Of a start and a stop at one time, the one that is due comes first."""
    events = events.sort_values(["key", "start_s"], kind="stable")
    # BORIS marks every event of a behaviour alike if their number is odd.
    by_turn = (events["mark"] == "state") & (events.groupby("key").cumcount() % 2 == 1)
    events["stops"] = (events["mark"] == "stop") | by_turn
    alone = ~events.duplicated(["key", "start_s"], keep=False)
    running = (~events["stops"]).astype(float).where(alone).groupby(events["key"]).ffill().eq(1)
    late = ~alone & (events["stops"] != running)
    order = events.assign(late=late).sort_values(["key", "start_s", "late"], kind="stable").index
    return events.loc[order]
