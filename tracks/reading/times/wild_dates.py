"""Setting aside, and naming, the rows whose dates cannot be right."""

import pandas as pd

from tracks.errors import quoted, refuse_cells
from tracks.reading.rows import Rows
from tracks.reading.times.date_signs import FAR_S, POSSIBLE_S, unset_clock, wild_times
from tracks.reading.times.seconds import Times

WILD = "wild date"
UNSET = "clock not set"


def drop_wild_dates(rows: Rows, times: Times, role: str) -> None:
    """The `times` are those of the column with this role."""
    if not times.on_clock:
        return
    seconds = rows.remaining(times.seconds)
    if seconds.max() - seconds.min() > FAR_S:
        set_aside(rows, unset_clock(seconds, animals_of(rows)), [role], UNSET)
        seconds = rows.remaining(seconds)
        whose = [rows.text(each) for each in ("animal", "observation") if each in rows.roles]
        streams = seconds.groupby(whose or rows.source("file")).ngroup()
        set_aside(rows, wild_times(seconds, streams, "observation" in rows.roles), [role])
    impossible = ~rows.remaining(seconds).between(*POSSIBLE_S)
    refuse_cells(rows.text(role), impossible, "is no time. Check the date, and the time unit.")


def animals_of(rows: Rows) -> pd.Series:
    """Each row's animal or, where no column names one, its file."""
    return rows.text("animal") if "animal" in rows.roles else rows.source("file")


def set_aside(rows: Rows, wild: pd.Series, roles: list[str], reason: str = WILD) -> None:
    """Drop the rows unless told to keep them, and name a few by their cells of these roles."""
    if not wild.any():
        return
    rows.used_options.add("keep_wild_dates")
    shown = wild.index[wild][:5]
    cells = [rows.text(role)[shown] for role in ["date", *roles] if role in rows.roles]
    named = [
        f"{quoted([' '.join(each[row] for each in cells)])} ({rows.place(row)})" for row in shown
    ]
    count = int(wild.sum())
    others = f" and {count - len(shown):,} more" if count > len(shown) else ""
    subject = "1 row is" if count == 1 else f"{count:,} rows are"
    which = f"a date that does not fit the rest ({reason}): {', '.join(named)}{others}"
    if rows.options.keep_wild_dates:
        rows.assume(f"{subject} kept, as chosen, with {which}.")
        return
    rows.assume(
        f"{subject} set aside for {which}. Correct such a row in the file or, if its date is "
        "right, keep wild dates (--keep-wild-dates)."
    )
    rows.drop(wild, reason)
