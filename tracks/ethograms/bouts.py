"""Rows of text to bouts of behaviour, whatever the layout."""

import pandas as pd

from tracks.errors import InputError
from tracks.ethograms.bout_tables import read_bout_table
from tracks.ethograms.entry_logs import read_entry_log
from tracks.reading.rows import Rows

_MEASURED = ("time", "start", "end", "duration", "next", "censored")
_COLUMNS = ["animal", "observation", "behaviour", "start_s", "duration_s", "next", "start_known"]
_EVENT_MARKS = {"start", "stop", "point", "state start", "state stop", "state point"}


def read_bouts(rows: Rows) -> tuple[pd.DataFrame, pd.DataFrame, bool]:
    """The table, covariates and `on_clock` of an ethogram's `Dataset`."""
    start_role = next((role for role in ("start", "time") if role in rows.roles), None)
    if start_role is None and "duration" not in rows.roles:
        rows.require("time", "the time (or as the start, or the duration) of each bout")
    rows.require("behaviour", "the behaviour")
    _refuse_paired_events(rows)
    for role in ("animal", "observation", "behaviour"):
        rows.drop_blank(role)
    rows.merge_spellings([rows.roles[role] for role in ("behaviour", "next") if role in rows.roles])

    if start_role and not rows.roles.keys() & {"end", "duration"}:
        pieces, on_clock = read_entry_log(rows, start_role)
        pieces = _merge_repeats(rows, pieces)
    else:
        pieces, on_clock = read_bout_table(rows, start_role)
        if "next" not in rows.roles:
            pieces = _merge_repeats(rows, pieces)
    # Times since 1970 carry rounding errors of under a microsecond.
    bouts = pieces[_COLUMNS].round({"start_s": 6, "duration_s": 6})
    return bouts, rows.covariates(_MEASURED), on_clock


def _refuse_paired_events(rows: Rows) -> None:
    """Read as entries, a behaviour's STOP row would start it again."""
    for name in rows.table.columns.drop(rows.roles["behaviour"]):
        marks = set(rows.table[name].head(1000).str.lower()) - {""}
        if marks <= _EVENT_MARKS and any("stop" in mark for mark in marks):
            raise InputError(
                f"Column '{name}' marks starts and stops on separate rows, which cannot be read. "
                "Export a row for each bout (in BORIS: aggregated events)."
            )


def _merge_repeats(rows: Rows, pieces: pd.DataFrame) -> pd.DataFrame:
    """Join pieces that run into the same behaviour. A bout keeps its first row's index."""
    continued = pieces["next"] == pieces["behaviour"]
    if not continued.any():
        return pieces
    rows.assume(f"{continued.sum():,} rows repeat the behaviour before them and continue its bout.")
    begins = ~continued.shift(1, fill_value=False)
    return pieces[begins].assign(
        duration_s=pieces["duration_s"].groupby(begins.cumsum().to_numpy()).sum().to_numpy(),
        next=pieces["next"][~continued].array,
    )
