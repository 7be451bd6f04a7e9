"""Bout tables: a row for each bout, with its start and end or its duration."""

import pandas as pd

from tracks.errors import InputError
from tracks.ethograms.observations import identify
from tracks.reading.numbers import is_missing
from tracks.reading.rows import Rows
from tracks.reading.table import first_of
from tracks.reading.times import read_durations, read_times

# Bouts join across a video frame or two, or across one tick of a clock that counts seconds.
_TOLERANCE_S = 0.1
_YES, _NO = ("1", "1.0", "true", "t", "yes", "y", "right"), ("0", "0.0", "false", "f", "no", "n")


def read_bout_table(rows: Rows, start_role: str | None) -> tuple[pd.DataFrame, bool]:
    """A piece of a bout for each row, and `on_clock`."""
    pieces, on_clock = _timed_pieces(rows, start_role)
    if start_role:
        repeated = pieces.duplicated()
        rows.drop(repeated, "duplicate row")
        pieces = pieces[~repeated].sort_values(["observation", "start_s", "duration_s"])

    following = pieces.groupby("observation")[["start_s", "behaviour"]].shift(-1)
    gap_s = (following["start_s"] - pieces["start_s"] - pieces["duration_s"]).round(6)
    whole_seconds = (pieces[["start_s", "duration_s"]] % 1 == 0).all(axis=None)
    tolerance_s = 1.0 if whole_seconds else _TOLERANCE_S
    if (overlapping := gap_s < -tolerance_s).any():
        behaviours = rows.text("behaviour").reindex(pieces.index)
        raise InputError(
            f"The bout {first_of(behaviours, overlapping)} overlaps the same animal's next one. "
            "An animal must be in one state at a time: choose the columns that tell animals and "
            "sessions apart, or keep one rater and one set of exclusive behaviours."
        )

    if "next" in rows.roles:
        stated = rows.text("next")
        pieces["next"] = stated.mask(
            is_missing(stated) & ~stated.isin(pieces["behaviour"].unique())
        )
    else:
        pieces["next"] = following["behaviour"].where(gap_s <= tolerance_s)
        if gaps := int((gap_s > tolerance_s).sum()):
            rows.assume(
                f"{gaps:,} bouts are followed by over {tolerance_s:g} s of uncoded time. "
                "They count as cut off, not as transitions."
            )
    if "censored" in rows.roles:
        pieces["next"] = pieces["next"].mask(_censored(rows.text("censored")))
    return pieces.assign(start_known=True), on_clock


def _timed_pieces(rows: Rows, start_role: str | None) -> tuple[pd.DataFrame, bool]:
    from_ends = start_role is not None and "end" in rows.roles
    rows.drop_missing("end" if from_ends else "duration")
    starts = None
    if start_role:
        rows.drop_missing(start_role)
        starts = read_times(rows, start_role)

    if starts and from_ends:
        ends = read_times(rows, "end")
        if ends.on_clock != starts.on_clock:
            raise InputError("Starts and ends are different kinds of time. Check their columns.")
        duration_s = ends.seconds - starts.seconds
        if starts.on_clock and "date" in rows.roles:
            # The row's date is that of the start; an end past midnight is on the next day.
            duration_s = duration_s.mask(duration_s.between(-86400, -43200), duration_s + 86400)
    else:
        duration_s = read_durations(rows)
    if (backwards := ~(duration_s >= 0)).any():
        culprit = first_of(rows.text("end" if from_ends else "duration"), backwards)
        raise InputError(f"A bout ends before it starts: {culprit}. Correct that row.")

    on_clock = bool(starts and starts.on_clock)
    pieces = identify(rows, on_clock).assign(
        behaviour=rows.text("behaviour"), duration_s=duration_s
    )
    if starts:
        return pieces.assign(start_s=starts.seconds), on_clock
    rows.assume("No column gives the start, so an observation's bouts follow in the file's order.")
    pieces = pieces.sort_values("observation", kind="stable")
    ends_s = pieces.groupby("observation")["duration_s"].cumsum()
    return pieces.assign(start_s=ends_s - pieces["duration_s"]), on_clock


def _censored(text: pd.Series) -> pd.Series:
    answers = text.str.lower()
    if (unclear := ~answers.isin(_YES + _NO) & ~is_missing(text)).any():
        raise InputError(
            f"{first_of(text, unclear)} does not say whether the bout was cut off. "
            "Write 1 where it was and 0 where it was not."
        )
    return answers.isin(_YES)
